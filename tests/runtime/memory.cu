#include "support/stall.hpp"

#include <cstddef>
#include <memory>
#include <thread>
#include <vector>

namespace {

// Destroyed after main returns, when the CUDA runtime may be gone. The exit status is the check.
lz::device_array<float> at_namespace_scope; // NOLINT(*-avoid-non-const-global-variables)

} // namespace

TEST_CASE("without a device, the device count is 0 and allocating says why") {
  if (lz::device_count() > 0) {
    LAZULI_CHECK_THROWS(lz::device_scope(lz::device_count()), lz::value_error,
                        "there is no device");
  } else {
    LAZULI_CHECK_THROWS(lz::device_array<float>(4), lz::cuda_error, "finding a CUDA device failed");
    CHECK_NOTHROW(lz::synchronize());
  }
}

LAZULI_TEST("threads run statements on one source at once") {
  const lz::array<int, 1, Space> shared = lz::arange<int>(3);
  std::vector<std::vector<int>> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& result : results) {
      threads.emplace_back([&] {
        lz::array<int, 1, Space> sum = lz::zeros<int>(3);
        for (int i = 0; i < 100; ++i) {
          sum = eval(sum + shared);
        }
        result = lz::to_vector(sum);
      });
    }
  }
  CHECK(results == std::vector(4, std::vector{0, 100, 200}));
}

#ifdef __CUDACC__
TEST_CASE("an array may live at namespace scope (device)", "[device]") {
  test::need_gpu();
  at_namespace_scope = lz::device_array<float>{1, 2};
  CHECK(at_namespace_scope(1).item() == 2);
}

TEST_CASE("the pool keeps its memory across synchronisation (device)", "[device]") {
  test::need_gpu();
  const auto allocate_and_free = [] {
    CHECK(lz::device_array<float>(1 << 24).data() != nullptr);
    lz::synchronize();
  };
  allocate_and_free();
  const std::size_t warm = lz::memory_info().reserved;
  CHECK(warm >= 1 << 26);
  allocate_and_free();
  CHECK(lz::memory_info().reserved == warm);
}

TEST_CASE("a wrap's owner outlives the work queued on it (device)", "[device][waits_on_host]") {
  test::need_gpu();
  const test::gate gate;
  auto owner = std::make_shared<lz::device_array<float>>(4);
  const std::weak_ptr<void> watch = owner;
  {
    const auto wrapped = lz::wrap<lz::device>(owner->data(), lz::shape{4}, owner);
    owner.reset();
    gate.block();
  }
  CHECK_FALSE(watch.expired());
  gate.open();
  lz::synchronize();
  CHECK(watch.expired());
}

TEST_CASE("host memory cannot be wrapped for the device (device)", "[device]") {
  test::need_gpu();
  float value = 0;
  LAZULI_CHECK_THROWS(lz::wrap<lz::device>(&value, lz::shape{1}), lz::value_error, "wrap<host>");
}
#endif
