// What queues the statements of a lazy_scope, and what it does with memory, threads and graphs.
#include "support/stall.hpp"

#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#ifdef __CUDACC__
using lz::_, lz::index_t, lz::slice;
using ints = lz::device_array<int>;

#define LAZULI_LAZY(kind) TEST_CASE("lazy_scope: " kind " (device)", "[device]")

namespace {

struct twice {
  LAZULI_FN int operator()(int x) const { return 2 * x; }
};

} // namespace

LAZULI_LAZY("all that could see a statement queues it") {
  test::need_generated_kernels();
  ints a{0};
  ints other{1};
  lz::device_array<std::int64_t> totals(1);
  const lz::stream side;
  const lz::graph empty = lz::graph::capture([] {});
  const std::vector<std::function<void()>> observers{
      [] { lz::synchronize(); },
      [&] { side.synchronize(); },
      [&] { static_cast<void>(a.data()); },
      [&] { static_cast<void>(other.mdspan()); },
      [&] { static_cast<void>(lz::to_vector(a)); },
      [] { static_cast<void>(lz::current_stream()); },
      [] { lz::event().record(cudaStreamLegacy); },
      [&] { const lz::stream_scope scope(side); },
      [&] { empty.launch(); },
      [] { static_cast<void>(lz::graph::capture([] {})); },
      [] { const lz::lazy_scope inner; },
      [&] { other = lz::map(twice{}, other); },
      [&] { totals = cumsum(a); }};
  const lz::lazy_scope lazy;
  for (std::size_t i = 0; i < observers.size(); ++i) {
    CAPTURE(i);
    a += 1;
    CHECK(explain(lazy).kernels == 1);
    observers[i]();
    CHECK(explain(lazy).kernels == 0);
  }
  LAZULI_CHECK_VALUES(totals + other, std::int64_t, 15);

  a += 1;
  lz::host_array<int> here{1};
  here += 1;
  static_cast<void>(ints(1));
  CHECK(here(0) == 2);
  CHECK(explain(lazy).kernels == 1);
}

LAZULI_LAZY("statements that cannot be recorded see those that were") {
  test::need_gpu();
  const lz::lazy_scope lazy;
  const ints a = lz::arange<int>(5) * 3;
  const ints b = lz::map(twice{}, a + 1);
  const ints order = lz::astype<int>(argsort(eval(-b)));
  ints c = lz::zeros<int>(5);
  scatter_add(c, order, a);
  LAZULI_CHECK_VALUES(c + b, int, 14, 17, 20, 23, 26);

  using bytes = lz::device_array<std::uint8_t, 3>;
  const bytes image = lz::astype<std::uint8_t>(lz::indices(lz::shape{301, 257, 131}, 1));
  const bytes turned = transpose(image);
  CHECK(sum(turned(_, 5)).item() == std::uint64_t{5} * 301 * 131);
}

LAZULI_LAZY("statements run on the stream that was current") {
  test::need_generated_kernels();
  ints a{1};
  ints b{0};
  const lz::stream side;
  const lz::lazy_scope lazy;
  {
    const lz::stream_scope scope(side);
    test::stall();
    a += 1;
    b = a * 10;
  }
  a += b;
  LAZULI_CHECK_VALUES(a, int, 22);
}

LAZULI_LAZY("a temporary that is never seen takes no memory") {
  test::need_generated_kernels();
  constexpr index_t n = 1 << 15;
  const ints x = lz::arange<int>(n) % 2;
  lz::device_array<std::int64_t, 0> total = sum(x);
  lz::trim_pool();
  const std::size_t before = lz::memory_info().reserved;
  {
    const lz::lazy_scope lazy;
    const lz::array products = x(_, lz::newaxis) * x;
    const lz::array shifted = products + 1;
    total = sum(shifted);
  }
  CHECK(total.item() == n * n / 4 + n * n);
  CHECK(lz::memory_info().reserved < before + (std::size_t{256} << 20));
}

LAZULI_LAZY("what cannot be allocated fails at once, and loses nothing") {
  test::need_gpu();
  ints a{1};
  const lz::lazy_scope lazy;
  a += 1;
  CHECK_THROWS_AS(ints(index_t{1} << 40), lz::out_of_memory);
  LAZULI_CHECK_VALUES(a, int, 2);
}

TEST_CASE("lazy_scope: it lets go of its operands before memory runs out (device)",
          "[device][huge]") {
  test::need_gpu();
  lz::trim_pool();
  const auto size = static_cast<index_t>(lz::memory_info().free / sizeof(int) * 3 / 5);
  ints out(1);
  ints large(size);
  const lz::lazy_scope lazy;
  for (int round = 0; round < 3; ++round) {
    large(slice(1)) = round;
    out = large(slice(1));
    large = ints();
    large = ints(size);
    static_cast<void>(large.data());
  }
  LAZULI_CHECK_VALUES(out, int, 2);
}

LAZULI_LAZY("another thread is refused until the flush") {
  test::need_generated_kernels();
  ints written{1};
  const ints read{2};
  const auto elsewhere = [](const auto& work) {
    std::string message;
    std::thread([&] {
      try {
        work();
      } catch (const lz::value_error& failure) {
        message = failure.what();
      }
    }).join();
    return message;
  };
  int seen = 0;
  const lz::lazy_scope lazy;
  written += read;
  using Catch::Matchers::ContainsSubstring;
  CHECK_THAT(elsewhere([&] { seen = lz::to_vector(written)[0]; }), ContainsSubstring("flush"));
  CHECK_THAT(elsewhere([&] {
               const lz::lazy_scope own;
               written += 1;
             }),
             ContainsSubstring("flush"));
  CHECK_THAT(elsewhere([&] { lazy.flush(); }), ContainsSubstring("thread"));
  CHECK(elsewhere([&] { seen = lz::to_vector(read)[0]; }).empty());
  lazy.flush();
  CHECK(elsewhere([&] { seen += lz::to_vector(written)[0]; }).empty());
  CHECK(seen == 5);
}

LAZULI_LAZY("a graph may hold one, or be captured in one") {
  test::need_gpu();
  ints a = lz::arange<int>(5000);
  const auto steps = [&] {
    for (int step = 0; step < 4; ++step) {
      const lz::array moved = roll(a, 1);
      a = moved + 1;
    }
  };
  const lz::graph inner = lz::graph::capture([&] {
    const lz::lazy_scope lazy;
    steps();
  });
  const lz::lazy_scope lazy;
  a += 100;
  const lz::graph outer = lz::graph::capture(steps);
  inner.launch();
  outer.launch();
  outer.launch();
  LAZULI_CHECK_VALUES(a(slice(11, 14)), int, 5111, 112, 113);
}
#endif
