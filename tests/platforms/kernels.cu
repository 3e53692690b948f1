// One statement for each kind of kernel. It is short, since it is compiled for every platform.
#include "support/spaces.hpp"

#include <future>

namespace {

struct doubled {
  LAZULI_FN float operator()(float x) const { return 2 * x; }
};

struct decaying {
  LAZULI_FN float operator()(float state, float x) const { return state / 2 + x; }
};

struct with_values {
  lz::host_array<float, 2> values = lz::random::uniform<float>(lz::random::key{1}, 3000, 1001);

  template <class Statement>
  [[nodiscard]] bool spaces_agree(const Statement& statement) const {
    const auto on_device = lz::eval(statement(lz::to_device(values)));
    return allclose(lz::to_host(on_device), lz::eval(statement(values)), 1e-4);
  }
};

} // namespace

#define LAZULI_CHECK_SPACES(...) CHECK(spaces_agree([](const auto& a) { return __VA_ARGS__; }))

TEST_CASE_METHOD(with_values, "each kind of kernel gives the host's result", "[device]") {
  test::need_gpu();
  LAZULI_CHECK_SPACES(lz::astype<float>(lz::astype<lz::bfloat16>(a)) + sin(a));
  LAZULI_CHECK_SPACES(a + roll(a, 1, 0) + roll(a, -1, 1));
  LAZULI_CHECK_SPACES(map(doubled{}, permute_dims(reshape(a, 30, 100, 1001), {2, 0, 1})));
  LAZULI_CHECK_SPACES(sum(map(doubled{}, a), 0));
  LAZULI_CHECK_SPACES(map(doubled{}, a) / max(a, 1, lz::keepdims));
  LAZULI_CHECK_SPACES(cumsum(map(doubled{}, a)));
  LAZULI_CHECK_SPACES(cumsum(map(doubled{}, a), 0));
  LAZULI_CHECK_SPACES(cumsum(map(doubled{}, a), 1));
  LAZULI_CHECK_SPACES(recurrence(decaying{}, 0.F, 1, a));
  LAZULI_CHECK_SPACES(histogram(a, 100, 0, 1));
  LAZULI_CHECK_SPACES(sort(a));
  LAZULI_CHECK_SPACES(sort(extract(a > 0.5, a)));
}

TEST_CASE_METHOD(with_values, "a generated kernel may be a thread's first call", "[device]") {
  test::need_gpu();
  const auto a = lz::to_device(values);
  lz::device_array<float, 2> c = a - roll(a, 1, 0);
  std::async(std::launch::async, [&] { c = a - roll(a, 2, 0); }).get();
  CHECK(array_equal(lz::to_host(c), values - roll(values, 2, 0)));
}
