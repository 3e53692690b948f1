// Reductions and scans whose size is what could go wrong.
#include "support/close.hpp"

#include <cstdint>
#include <vector>

using lz::_, lz::slice, lz::index_t;

LAZULI_TEST("the float sum of 2^25 ones is exact along either axis") {
  constexpr index_t n = index_t{1} << 25;
  constexpr float exact = 0x1p25F;
  const lz::array<float, 2, Space> wide = lz::ones<float>(2, n);
  const auto tall = reshape(wide, n, 2);
  LAZULI_CHECK_VALUES(sum(wide, 1), float, exact, exact);
  LAZULI_CHECK_VALUES(sum(tall, 0), float, exact, exact);
  CHECK(sum(wide(0)).item() == exact);
}

LAZULI_TEST("float sums are as accurate as pairwise ones, and repeat bit for bit") {
  constexpr index_t n = 3'000'000;
  const lz::array<float, 2, Space> tenths = lz::full(lz::shape{n, 3}, 0.1F);
  const double exact = n * double{0.1F};
  const std::vector<double> thrice(3, exact);
  CHECK(test::worst_error(lz::to_vector(sum(tenths, 0)), thrice) < 5e-7);
  CHECK(test::worst_error(lz::to_vector(sum(reshape(tenths, 3, n), 1)), thrice) < 5e-7);
  CHECK(test::worst_error(lz::to_vector(sum(reshape(tenths, -1))), {3 * exact}) < 5e-7);

  const lz::array<float, 2, Space> waves = sin(reshape(lz::arange<float>(n), -1, 30));
  const auto columns = lz::to_vector(sum(waves, 0));
  const float whole = sum(reshape(waves, -1)).item();
  for (int again = 0; again < 3; ++again) {
    CHECK(lz::to_vector(sum(waves, 0)) == columns);
    CHECK(sum(reshape(waves, -1)).item() == whole);
  }
}

// The sanitizers' build, which is plain C++ and not optimised, would take minutes over these.
#ifdef __CUDACC__

namespace {

constexpr index_t past = (index_t{1} << 32) + 1;

struct wrapping_sum {
  LAZULI_FN std::uint8_t operator()(std::uint8_t a, std::uint8_t b) const {
    return static_cast<std::uint8_t>(a + b);
  }
};

} // namespace

LAZULI_TEST("argmax counts past 2^32") {
  CHECK(lz::eval<Space>(argmax(lz::arange(index_t{1} << 32))).item() == 4294967295);
}

TEST_CASE("reductions reach past 2^32 elements (device)", "[device][huge]") {
  test::need_gpu();
  constexpr index_t side = 65537;
  lz::device_array<std::uint8_t, 2> a = lz::ones<std::uint8_t>(side, side);
  a(-1, -1) = 3;
  const auto flat = reshape(a, -1);
  CHECK(sum(flat).item() == side * side + 2);
  for (const int axis : {0, 1}) {
    const auto totals = lz::to_vector(sum(a, axis));
    CHECK(totals.front() == side);
    CHECK(totals.back() == side + 2);
  }
  // More than 2^31 rows, and rows more than 2^31 bytes apart.
  constexpr index_t rows = side * side / 2;
  lz::device_array<std::uint8_t> pairs = sum(reshape(flat(slice(1, _)), rows, 2), 1);
  CHECK(sum(pairs(_)).item() == 2 * rows + 2);
  CHECK(pairs(-1).item() == 4);
  pairs = sum(reshape(flat(slice(1, _)), 2, rows), 0);
  CHECK(sum(pairs(_)).item() == 2 * rows + 2);
  CHECK(pairs(-1).item() == 4);
}

TEST_CASE("scans, masks and histograms reach past 2^32 elements (device)", "[device][huge]") {
  test::need_gpu();
  lz::device_array<std::uint8_t> a = lz::zeros<std::uint8_t>(past);
  a(1) = 1;
  a(-1) = 1;
  LAZULI_CHECK_VALUES(nonzero(a)[0], index_t, 1, past - 1);
  LAZULI_CHECK_VALUES(histogram(a, 2, 0, 1), index_t, past - 2, 2);
  CHECK(cumsum(a)(-1).item() == 2);
  a = inclusive_scan(a, wrapping_sum{});
  LAZULI_CHECK_VALUES(a(slice(-2, _)), std::uint8_t, 1, 2);
}

#endif
