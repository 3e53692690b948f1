#include "support/spaces.hpp"

#include <cstdint>
#include <thread>

using lz::_, lz::slice, lz::shape, lz::index_t;

LAZULI_TEST("take reads at any integer type of index, from either end") {
  const lz::array<int, 1, Space> a{10, 11, 12, 13};
  LAZULI_CHECK_VALUES(take(a, lz::array<std::int8_t, 1, Space>{3, -4, -1}), int, 13, 10, 13);
  LAZULI_CHECK_VALUES(take(a, lz::array<std::uint64_t, 1, Space>{2, 2}), int, 12, 12);
  CHECK(take(a, -2).item() == 12);
  CHECK(lz::eval(take(a, lz::arange(0))).shape() == shape{0});
  CHECK(lz::eval(take(a(slice(0)), lz::arange(0))).shape() == shape{0});
}

LAZULI_TEST("take fuses with its source, its indices and what uses it") {
  const lz::array<int, 2, Space> a = reshape(lz::arange<int>(12), 3, 4);
  const lz::array<int, 1, Space> i{2, 0};
  lz::array<int, 2, Space> out;
  const auto e = take(a * 10 + lz::arange<int>(4), i + 1, 1) - 1;
  const lz::plan steps = explain(out, e);
  CHECK(steps.kernels == 1);
  CHECK(steps.temporaries == 0);
  LAZULI_CHECK_VALUES(e, int, 32, 10, 72, 50, 112, 90);
  LAZULI_CHECK_VALUES(transpose(e)(_, slice(_, _, -2)), int, 112, 32, 90, 10);
  LAZULI_CHECK_VALUES(take(take(a, i, 0), i, 1), int, 10, 8, 2, 0);
  LAZULI_CHECK_VALUES(take(transpose(a), i), int, 8, 0);

  lz::array<index_t, 1, Space> totals;
  CHECK(explain(totals, sum(take(a, i, 0), 1)).kernels == 1);
  LAZULI_CHECK_VALUES(sum(take(a, i, 0), 1), index_t, 38, 6);
}

LAZULI_TEST("take reads reductions, scans and copies, and is indexed by them") {
  const lz::array<int, 2, Space> a{{1, 9, 2}, {7, 3, 4}};
  const lz::array<int, 1, Space> i{2, 0};
  LAZULI_CHECK_VALUES(take(sum(a, 0), i), index_t, 6, 8);
  LAZULI_CHECK_VALUES(take(cumsum(a(0)), i), index_t, 12, 1);
  LAZULI_CHECK_VALUES(take(lz::copy(std::vector{5, 6, 7}), i), int, 7, 5);
  LAZULI_CHECK_VALUES(take_along_axis(a, argmax(a, 1, lz::keepdims), 1), int, 9, 7);
}

LAZULI_TEST("equal takes are shared, and different ones are not") {
  const lz::array<float, 1, Space> a{0, 1, 2};
  const lz::array<float, 1, Space> b{3, 4, 5};
  const lz::array<int, 1, Space> i{2, 0};
  const lz::array<int, 1, Space> j{1, 1};
  const auto f = [](const auto& from, const auto& at) { return take(exp2(from), at); };
  LAZULI_CHECK_VALUES(f(a, i) + f(a, i) + f(b, i) + f(b, j) + f(flip(b), j), float, 72, 42);
}

LAZULI_TEST("a take of its own destination reads it first") {
  lz::array<int, 1, Space> a = lz::arange<int>(5000);
  a = take(a, 4999 - a);
  CHECK(array_equal(a, flip(lz::arange<int>(5000))));
  const auto front = a(slice(2500));
  const auto back = a(slice(2500, _));
  CHECK(explain(front, take(back, lz::arange(2500))).temporaries == 0);
  CHECK(explain(front, take(a(slice(2499, _)), lz::arange(2500))).temporaries == 1);
}

LAZULI_TEST("an index out of range is an error, once") {
  const lz::array<int, 2, Space> a = lz::ones<int>(3, 4);
  const lz::array<int, 1, Space> i{0, 4, 1};
  LAZULI_CHECK_THROWS(lz::to_vector(take(a, i, 1)), lz::index_error,
                      "index 4 is out of range for an axis with extent 4");
  LAZULI_CHECK_VALUES(take(a(0), i % 4), int, 1, 1, 1);
  LAZULI_CHECK_THROWS(sum(take(a, -i, 0)).item(), lz::index_error,
                      "index -4 is out of range for an axis with extent 3");
  LAZULI_CHECK_THROWS(take(a, UINT64_MAX).item(), lz::index_error, "index 18446744073709551615");
  LAZULI_CHECK_THROWS(take(a, INT64_MIN).item(), lz::index_error, "index -9223372036854775808");
  LAZULI_CHECK_THROWS(lz::to_vector(take(take(a(0), i), i % 3)), lz::index_error, "index 4");
  LAZULI_CHECK_THROWS(take(a(slice(0)), i, 0), lz::index_error, "extent 0");
  LAZULI_CHECK_THROWS(take(a, i, 2), lz::index_error, "take: axis 2");
  LAZULI_CHECK_THROWS(gather(a, i, i(slice(2))), lz::shape_error, "(3,) and (2,)");
  LAZULI_CHECK_THROWS(take_along_axis(a, lz::zeros<int>(2, 1), 1), lz::shape_error, "broadcast");
}

#ifdef __CUDACC__
TEST_CASE("a bad index is reported at the next wait of its own thread (device)", "[device]") {
  test::need_gpu();
  const lz::device_array<int> a{1, 2};
  lz::device_array<int> i{5};
  lz::device_array<int> out(1);
  out = take(a, i);
  bool other_threw = false;
  std::thread([&] {
    try {
      lz::synchronize();
    } catch (const lz::index_error&) {
      other_threw = true;
    }
  }).join();
  CHECK(!other_threw);
  LAZULI_CHECK_THROWS(lz::synchronize(), lz::index_error, "index 5");
  CHECK_NOTHROW(lz::synchronize());

  lz::host_array<int> here(shape{1}, lz::pinned);
  copy_async(here, take(a, i));
  LAZULI_CHECK_THROWS(here(0), lz::index_error, "index 5");

  lz::graph steps;
  std::thread([&] { steps = lz::graph::capture([&] { out = take(a, i); }); }).join();
  steps.launch();
  LAZULI_CHECK_THROWS(lz::synchronize(), lz::index_error, "index 5");
  i = 1;
  steps.launch();
  LAZULI_CHECK_VALUES(out, int, 2);
}

TEST_CASE("indices and shifts reach past 2^32 (device)", "[device][huge]") {
  test::need_gpu();
  constexpr index_t size = (index_t{1} << 32) + 7;
  lz::device_array<std::uint8_t> a = lz::arange(size) % 251;
  const lz::device_array<index_t> i{size - 1, -size, size - 3};
  LAZULI_CHECK_VALUES(take(a, i), std::uint8_t, (size - 1) % 251, 0, (size - 3) % 251);
  const lz::device_array<std::uint8_t> rolled = roll(a, -5);
  CHECK(array_equal(rolled, (lz::arange(size) + 5) % size % 251));
  put(a, i, 255);
  CHECK(count_nonzero(a == 255).item() == 3);
  CHECK(a(-3).item() == 255);
}
#endif
