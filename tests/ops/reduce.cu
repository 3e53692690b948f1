#include "support/close.hpp"

#include <cuda/functional>

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <sstream>
#include <vector>

using lz::_, lz::slice, lz::index_t, lz::keepdims;

namespace {

// It has no default constructor.
struct interval {
  LAZULI_FN interval(short from, short to) : low(from), high(to) {}

  short low;
  short high;
};

struct hull {
  LAZULI_FN interval operator()(interval a, interval b) const {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  }
};

struct point {
  LAZULI_FN interval operator()(short x) const { return {x, x}; }
};

template <class Space>
int bits_in(const lz::array<int, 1, Space>& a) {
  return lz::reduce(a, [] LAZULI_FN(int x, int y) { return x | y; }, 0).item();
}

} // namespace

LAZULI_TEST("a reduction takes an axis, several or all, and may keep them") {
  const lz::array<int, 3, Space> a = reshape(lz::arange<int>(12), 2, 3, 2);
  CHECK(sum(a).item() == 66);
  LAZULI_CHECK_VALUES(sum(a, 1), std::int64_t, 6, 9, 24, 27);
  LAZULI_CHECK_VALUES(sum(a, -1), std::int64_t, 1, 5, 9, 13, 17, 21);
  CHECK(sum(a, lz::axes(0, 2)).shape() == lz::shape{3});
  CHECK(sum(a, lz::axes(0, -1), keepdims).shape() == lz::shape{1, 3, 1});
  CHECK(sum(a, keepdims).shape() == lz::shape{1, 1, 1});

  // Its results can be indexed, rearranged and broadcast as an array's can.
  LAZULI_CHECK_VALUES(transpose(sum(a, 1)), std::int64_t, 6, 24, 9, 27);
  LAZULI_CHECK_VALUES(sum(a, -1)(slice(_, _, -1), slice(1, _)), std::int64_t, 17, 21, 5, 9);
  LAZULI_CHECK_VALUES(reshape(sum(a, 0), 2, 3), std::int64_t, 6, 8, 10, 12, 14, 16);
  LAZULI_CHECK_VALUES(broadcast_to(sum(a(_, slice(1), slice(1)), 0), lz::shape{1, 2}), std::int64_t,
                      6, 6);
}

LAZULI_TEST("a bad or repeated axis is named with the rank") {
  const lz::array<int, 2, Space> a(2, 3);
  LAZULI_CHECK_THROWS(sum(a, 2), lz::index_error, "sum: axis 2 is out of range for rank 2");
  LAZULI_CHECK_THROWS(argmin(a, -3), lz::index_error, "argmin: axis -3 is out of range for rank 2");
  LAZULI_CHECK_THROWS(mean(a, lz::axes(1, -1)), lz::value_error,
                      "mean: axis -1 is repeated in (1, -1) for rank 2");
  LAZULI_CHECK_THROWS(var(a, lz::axes(0, 1, 0)), lz::value_error, "axis 0 is repeated");
  LAZULI_CHECK_THROWS(cumsum(a, 2), lz::index_error, "cumsum: axis 2 is out of range for rank 2");
  LAZULI_CHECK_THROWS(dot(a(0), a(0, slice(1))), lz::shape_error,
                      "dot: shapes (3,) and (1,) differ");
}

LAZULI_TEST("totals are wide enough") {
  const lz::array<std::uint8_t, 1, Space> bytes{200, 100, 0};
  lz::array<std::uint64_t, 1, Space> wide(3);
  lz::array<index_t, 0, Space> count;
  lz::array<bool, 1, Space> truths(2);
  const auto at = [](auto& v, int i) { return squeeze(v(slice(i, i + 1)), 0); };
  lz::tie(at(wide, 0), at(wide, 1), at(wide, 2), count, at(truths, 0), at(truths, 1)) =
      lz::fuse(sum(bytes), prod(bytes(slice(2))), dot(bytes, bytes), count_nonzero(bytes),
               lz::any(bytes), all(bytes));
  LAZULI_CHECK_VALUES(wide, std::uint64_t, 300, 20000, 50000);
  CHECK(count.item() == 2);
  LAZULI_CHECK_VALUES(truths, bool, true, false);

  const lz::array<lz::half, 1, Space> halves = lz::full<lz::half>(lz::shape{3}, 40000);
  CHECK(mean(halves).item() == 40000);
  STATIC_CHECK(test::holds<decltype(sum(bytes)), std::uint64_t>);
  STATIC_CHECK(test::holds<decltype(sum(truths)), std::int64_t>);
  STATIC_CHECK(test::holds<decltype(sum(halves)), float>);
  STATIC_CHECK(test::holds<decltype(max(halves)), lz::half>);
  STATIC_CHECK(test::holds<decltype(stddev(bytes)), double>);
}

LAZULI_TEST("special values reduce as in NumPy") {
  constexpr float inf = std::numeric_limits<float>::infinity();
  const auto reduced = [](const std::vector<float>& values) {
    const lz::array<float, 1, Space> a = lz::copy(values);
    lz::array<float, 0, Space> least;
    lz::array<float, 0, Space> greatest;
    lz::array<float, 0, Space> total;
    lz::array<float, 0, Space> spread;
    lz::array<index_t, 0, Space> first;
    lz::array<index_t, 0, Space> last;
    lz::tie(least, greatest, total, spread, first, last) =
        lz::fuse(min(a), max(a), sum(a), var(a), argmin(a), argmax(a));
    const lz::host_array<float> all{least.item(),
                                    greatest.item(),
                                    total.item(),
                                    spread.item(),
                                    static_cast<float>(first.item()),
                                    static_cast<float>(last.item())};
    std::ostringstream text;
    text << all;
    return text.str();
  };
  CHECK(reduced(std::vector(10, inf)) == "[inf inf inf nan  0.  0.]");
  CHECK(reduced({-inf}) == "[-inf -inf -inf  nan   0.   0.]");
  CHECK(reduced({-3, -1, -1, -3}) == "[-3. -1. -8.  1.  0.  1.]");
  CHECK(reduced({0, 0.1F, 0.7F, NAN, 0.5F, NAN}) == "[nan nan nan nan  3.  3.]");
  CHECK(reduced({1, inf, -inf}) == "[-inf  inf  nan  nan   2.   1.]");
}

LAZULI_TEST("empty input reduces as in NumPy") {
  const lz::array<float, 2, Space> none(0, 2);
  CHECK(eval(min(none, 1)).shape() == lz::shape{0});
  LAZULI_CHECK_THROWS(min(none, 0), lz::value_error, "min: there are no elements");
  LAZULI_CHECK_THROWS(argmax(none), lz::value_error, "shape (0, 2)");
  LAZULI_CHECK_VALUES(sum(none, 0), float, 0, 0);
  CHECK(sum(none(_, 0)).item() == 0);
  CHECK(std::isnan(mean(none(_, 0)).item()));
  LAZULI_CHECK_VALUES(sum(lz::array<float, 2, Space>(0, 1), 0), float, 0);
  LAZULI_CHECK_VALUES(sum(lz::array<float, 2, Space>(3, 0), 1), float, 0, 0, 0);
}

LAZULI_TEST("a variance is not lost in a large mean") {
  const lz::array<float, 1, Space> a = 1e7F + lz::arange(30000) % 3;
  CHECK(test::worst_error(lz::to_vector(var(a)), {2.0 / 3}) < 1e-6);
  CHECK(var(a(slice(3)), lz::ddof{1}).item() == 1);
  CHECK(std::isnan(var(a(slice(1)), lz::ddof{1}).item()));
}

LAZULI_TEST("complex numbers reduce") {
  using c64 = lz::complex<float>;
  const lz::array<c64, 1, Space> z{{3, 4}, {0, 12}};
  lz::array<c64, 0, Space> middle;
  lz::array<c64, 0, Space> product;
  lz::array<c64, 0, Space> inner;
  lz::array<float, 0, Space> norm;
  lz::array<float, 0, Space> spread;
  lz::tie(middle, product, inner, norm, spread) =
      lz::fuse(mean(z), dot(z, z), vdot(z, z), vector_norm(z), var(z));
  CHECK(middle.item() == c64(1.5, 8));
  CHECK(product.item() == c64(-151, 24));
  CHECK(inner.item() == c64(169, 0));
  CHECK(norm.item() == 13);
  CHECK(spread.item() == 18.25);
}

LAZULI_TEST("a user's operator reduces numbers and structs") {
  CHECK(bits_in(lz::array<int, 1, Space>{1, 8, 2}) == 11);
  const lz::array<int, 1, Space> few{1, 2};
  const auto at_least = [&](int floor) { return reduce(few, cuda::maximum<>{}, floor); };
  CHECK((at_least(0) + at_least(5)).item() == 7);
  const lz::array<short, 2, Space> a = reshape(lz::arange<short>(30000), 3, -1);
  const auto hulls = [&](int axis) {
    return lz::to_vector(reduce(lz::map(point{}, a), hull{}, interval(INT16_MAX, INT16_MIN), axis));
  };
  CHECK(hulls(0).back().low == 9999);
  CHECK(hulls(0).back().high == 29999);
  CHECK(hulls(1)[1].low == 10000);
  CHECK(hulls(1)[1].high == 19999);
}

LAZULI_TEST("a reduction is refused once what it reads has been written") {
  lz::array<float, 1, Space> r{1, 2};
  lz::array<float, 0, Space> beta = lz::full(lz::shape<0>{}, 7.0F);
  const auto kept = eval(sum(r));
  const auto rr = sum(r);
  CHECK(explain(r, r - 1).kernels == 1);
  CHECK(rr.item() == 3);
  r -= 1;
  LAZULI_CHECK_THROWS(beta = sum(r) / rr, lz::value_error, "lz::eval");
  CHECK(beta.item() == 7);
  CHECK(kept.item() == 3);

  const auto before_copy = sum(r);
  r = lz::copy(std::vector<float>{5, 6});
  LAZULI_CHECK_THROWS(before_copy.item(), lz::value_error, "stale");
  const auto before_tie = sum(r);
  lz::tie(r(slice(1)), r(slice(1, _))) = lz::fuse(1, 2);
  LAZULI_CHECK_THROWS(before_tie.item(), lz::value_error, "stale");

  // New storage leaves the old as it was, and wrapped memory is not watched.
  const auto before_resize = sum(r);
  r = lz::ones<float>(3);
  CHECK(before_resize.item() == 3);
  const auto wrapped = lz::wrap<Space>(r.data(), r.shape());
  const auto live = sum(wrapped);
  wrapped = 2;
  CHECK(live.item() == 6);
}

TEST_CASE("reductions need no qualifying beside the standard library") {
  using namespace std; // NOLINT(google-build-using-namespace)
  const lz::host_array<int> a{3, 1, 2};
  CHECK(max(a).item() + min(a, 0).item() + reduce(a, plus<>{}, 0).item() == 10);
  LAZULI_CHECK_VALUES(exclusive_scan(a, 1, multiplies<>{}), int, 1, 3, 3);
  LAZULI_CHECK_VALUES(unique(sort(a)), int, 1, 2, 3);
}
