#include "support/library.hpp"

#include <tuple>

using lz::_, lz::axes, lz::ellipsis, lz::keepdims, lz::slice;
using std::get;

namespace {

constexpr auto same = lz::convolve_mode::same;
constexpr auto valid = lz::convolve_mode::valid;

struct filter {
  LAZULI_FN double operator()(double state, double x) const { return state / 2 + x; }
};

template <class Space>
auto odd_values() {
  return lz::load<double, 1, Space>(test::numpy_case("composed/odd.npy"));
}

} // namespace

LAZULI_TEST("rearrangements and repeats agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>();
  LAZULI_CASE("composed/matrix_transpose", matrix_transpose(a));
  LAZULI_CASE("composed/moveaxis", moveaxis(a, 0, -1));
  LAZULI_CASE("composed/moveaxis.2", moveaxis(a + b, axes(0, 2), axes(1, 0)));
  LAZULI_CASE("composed/expand_dims", expand_dims(n, axes(-1, 1)));
  LAZULI_CASE("composed/unstack", unstack(a, 1)[3]);
  LAZULI_CASE("composed/broadcast_arrays", get<0>(broadcast_arrays(a(0, 0), b)));
  LAZULI_CASE("composed/diagonal", diagonal(a, 2));
  LAZULI_CASE("composed/diagonal.2", diagonal(z, -1, 2, 0));
  LAZULI_CASE("composed/diagonal.3", diagonal(a, -9));
  LAZULI_CASE("composed/sliding_window_view", sliding_window_view(a, 3, 1));
  LAZULI_CASE("composed/sliding_window_view.2", sliding_window_view(a * b, 2, -1, 3));
  LAZULI_CASE("composed/meshgrid", get<0>(meshgrid(a(0, 0), b(0, _, 0), n(_, 0, 0))));
  LAZULI_CASE("composed/meshgrid.2", get<1>(meshgrid(a(0, 0), b(0, _, 0), lz::mesh_indexing::ij)));
  LAZULI_CASE("composed/tril", tril(a, -1));
  LAZULI_CASE("composed/triu", triu(n, 2));
  LAZULI_CASE("composed/tile", tile(n, 2, 1, 1, 4));
  LAZULI_CASE("composed/tile.2", tile(a, {0, 2}));
  LAZULI_CASE("composed/repeat", repeat(a, 3, 1));
  LAZULI_CASE("composed/repeat.2", repeat(transpose(i), 2));
  LAZULI_CASE("composed/repeat.3", repeat(a, abs(n(0, 0)), -1));
  LAZULI_CASE("composed/computed_index", a(1, argmax(b(0, _, 0))));
  LAZULI_CASE("composed/computed_index.2",
              a(lz::newaxis, i(0, 0, ellipsis), ellipsis, i(1, 1, ellipsis)));
}

LAZULI_TEST("searches, sets and order statistics agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>();
  const auto odd = odd_values<Space>();
  LAZULI_CASE("composed/searchsorted", searchsorted(sort(n(0, 0)), n));
  LAZULI_CASE("composed/searchsorted.2", searchsorted(sort(odd), odd, lz::search_side::right));
  LAZULI_CASE("composed/searchsorted.3", searchsorted(sort(odd), odd));
  LAZULI_CASE("composed/searchsorted.4", searchsorted(odd(slice(0)), 2.5));
  LAZULI_CASE("composed/interp", interp(a, sort(b(0, 0)), b(1, 0)), 8);
  LAZULI_CASE("composed/interp.2", interp(odd, sort(n(0, 0)), z(1, 0), 7, -7), 8);
  LAZULI_CASE("composed/isin", isin(n, i));
  LAZULI_CASE("composed/isin.2", isin(odd, odd(slice(5))));
  LAZULI_CASE("composed/unique_values", unique_values(odd));
  LAZULI_CASE("composed/unique_counts", unique_counts(transpose(n)).counts);
  LAZULI_CASE("composed/unique_inverse", unique_inverse(transpose(n)).inverse_indices);
  LAZULI_CASE("composed/unique_all", unique_all(n).indices);
  LAZULI_CASE("composed/unique_all.2", unique_all(n(slice(0))).counts);
  LAZULI_CASE("composed/sort", sort(n, 1, lz::descending));
  LAZULI_CASE("composed/argsort", argsort(n, 0, lz::descending));
  LAZULI_CASE("composed/median", median(n));
  LAZULI_CASE("composed/median.2", median(a, {0, 2}, keepdims), 2);
  LAZULI_CASE("composed/median.3", median(reshape(odd, 4, 3), 1));
  LAZULI_CASE("composed/median.4", median(a(_, slice(0)), 1));
  LAZULI_CASE("composed/quantile", quantile(a, 0.3, 1), 4);
  LAZULI_CASE("composed/quantile.2", quantile(n, lz::linspace(0, 1, 4), axes(0, 1), keepdims), 4);
  LAZULI_CASE("composed/bincount", bincount(abs(n(0, 0)), 9));
  LAZULI_CASE("composed/bincount.2", bincount(abs(n(_, 0, 0)), a(_, 0, 0)), 4);
  LAZULI_CASE("composed/histogram", histogram(a, 7));
  LAZULI_CASE("composed/histogram.2", histogram(a, 5, -1, 1, b), 8);
  LAZULI_CASE("composed/histogram.3", histogram(n, 3, a), 8);
}

LAZULI_TEST("products, calculus and signals agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>();
  const auto odd = odd_values<Space>();
  LAZULI_CASE("composed/angle", angle(z), 4);
  LAZULI_CASE("composed/angle.2", angle(n), 4);
  LAZULI_CASE("composed/abs2", abs2(z), 4);
  LAZULI_CASE("composed/abs2.2", abs2(n));
  LAZULI_CASE("composed/logsumexp", logsumexp(1000 * a, 1), 4);
  LAZULI_CASE("composed/logsumexp.2", logsumexp(n), 4);
  LAZULI_CASE("composed/logsumexp.3", logsumexp(reshape(odd, 6, 2), 1), 4);
  LAZULI_CASE("composed/softmax", softmax(100 * a, -1), 8);
  LAZULI_CASE("composed/softmax.2", softmax(n), 8);
  LAZULI_CASE("composed/vecdot", vecdot(z, z(0, _, slice(1)), -2), 8);
  LAZULI_CASE("composed/cross", cross(a(_, slice(3)), b(_, slice(2, _)), 1), 4);
  LAZULI_CASE("composed/cross.2", cross(n(ellipsis, slice(3)), i(0)));
  LAZULI_CASE("composed/outer", outer(a(0, 0), i));
  LAZULI_CASE("composed/trace", trace(n, 1));
  LAZULI_CASE("composed/cumulative_sum", cumulative_sum(n, 1));
  LAZULI_CASE("composed/cumulative_sum.2", cumulative_sum(a, 2, lz::include_initial), 8);
  LAZULI_CASE("composed/cumulative_prod", cumulative_prod(n(0, 0)));
  LAZULI_CASE("composed/cumulative_prod.2", cumulative_prod(n, 0, lz::include_initial));
  LAZULI_CASE("composed/flip", flip(cumsum(flip(n, 1), 1), 1));
  LAZULI_CASE("composed/gradient", gradient(n(0, 0)));
  LAZULI_CASE("composed/gradient.2", gradient(a, 0.3)[1], 4);
  LAZULI_CASE("composed/gradient.3", gradient(z, sort(b(0, 0)), -1), 64);
  LAZULI_CASE("composed/trapezoid", trapezoid(n));
  LAZULI_CASE("composed/trapezoid.2", trapezoid(a, 0.1, 0), 8);
  LAZULI_CASE("composed/trapezoid.3", trapezoid(a, b(0, _, 0), 1), 8);
  LAZULI_CASE("composed/hanning", lz::hanning(7), 4);
  LAZULI_CASE("composed/hamming", lz::hamming<float>(1), 4);
  LAZULI_CASE("composed/blackman", lz::blackman(6), 4);
  LAZULI_CASE("composed/blackman.2", lz::blackman(-1));
  LAZULI_CASE("composed/convolve", convolve(n(0, 0), i(0)));
  LAZULI_CASE("composed/convolve.2", convolve(i(0), n(0, 0), valid));
  LAZULI_CASE("composed/convolve.3", convolve(a(0), b(0, slice(2), slice(3)), same), 16);
  LAZULI_CASE("composed/convolve.4", convolve(a(0, slice(2), slice(3)), b(0), same), 16);
  LAZULI_CASE("composed/correlate", correlate(z(0, 0), z(1, 0, slice(4)), same), 16);
  LAZULI_CASE("composed/correlate.2", correlate(a(0), b(0, slice(4), slice(2)), same), 16);
  LAZULI_CASE("composed/correlate.3", correlate(a, b(slice(2), slice(2)), valid), 16);
  LAZULI_CASE("composed/correlate.4", correlate(a(0, slice(3)), b(0)), 16);
  LAZULI_CASE("composed/recurrence", recurrence(filter{}, 0.0, 1, a), 8);
}

LAZULI_TEST("scatter and copyto agree with NumPy") {
  auto [a, b, z, n, i] = test::library_cases<Space>();
  auto other = a;
  const lz::array<int, 1, Space> rows{0, -1};
  const lz::array<int, 2, Space> columns{{1}, {3}};
  LAZULI_CASE("composed/scatter", (scatter(a, b(0, 0), rows, columns), a));
  LAZULI_CASE("composed/copyto", (copyto(other, n(0), b > 0), other));
}
