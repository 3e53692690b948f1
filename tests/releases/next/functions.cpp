// The functions that are composed from others, and recurrences.
#include "../5b2c40a/check.hpp"

#include <lazuli/lazuli.hpp>

static_assert(std::same_as<lz::result_type<int, float>, float>);

namespace {

using vector = lz::host_array<double>;
using matrix = lz::host_array<double, 2>;

void check_shapes(const vector& v, matrix m) {
  check(has(lz::matrix_transpose(m), {1, 3, 2, 4}) && has(lz::moveaxis(m, 0, 1), {1, 3, 2, 4}));
  check(has(lz::unstack(m)[1], {3, 4}) && has(lz::diagonal(m), {1, 4}) && has(lz::trace(m), {5}));
  check(has(std::get<1>(lz::broadcast_arrays(m, m(0))), {1, 2, 1, 2}));
  check(lz::broadcast_shapes(m.shape(), lz::shape{1}) == m.shape());
  check(has(std::get<0>(lz::meshgrid(m(0), m(1), lz::mesh_indexing::ij)), {1, 1, 2, 2}));
  check(has(lz::tril(m), {1, 0, 3, 4}) && has(lz::triu(m), {1, 2, 0, 4}));
  check(has(lz::tile(m(0), 2), {1, 2, 1, 2}) && has(lz::repeat(m(0), 2), {1, 1, 2, 2}));
  check(has(lz::sliding_window_view(v, 2, 0), {1, 2, 2, 4}) && has(v(lz::argmax(v)), {4}));
  lz::scatter(m, 9, 0, 1);
  lz::copyto(m, 0, m < 2);
  check(has(m, {0, 9, 3, 4}));
}

void check_orders(const vector& v) {
  const lz::host_array<int> n{2, 0, 2};
  const lz::descending_t down = lz::descending;
  check(has(lz::sort(v, 0, down), {4, 2, 1}) &&
        has(lz::searchsorted(v, 2, lz::search_side::right), {2}));
  check(has(lz::interp(3, v, 2 * v), {6}) && has(lz::isin(v, n), {0, 1, 0}));
  check(has(lz::median(v), {2}) && has(lz::quantile(v, 0.75), {3}));
  const auto [values, indices, inverse, counts] = lz::unique_all(n);
  check(has(values, {0, 2}) && has(indices, {1, 0}) && has(inverse, {1, 0, 1}) &&
        has(counts, {1, 2}));
  check(has(lz::unique_values(n), {0, 2}) && has(lz::unique_counts(n).counts, {1, 2}) &&
        has(lz::unique_inverse(n).inverse_indices, {1, 0, 1}));
  check(has(lz::bincount(n, v), {2, 0, 5}) && has(lz::histogram(n, 2, v), {2, 5}));
}

void check_numerics(const vector& v) {
  const lz::include_initial_t start = lz::include_initial;
  check(has(lz::angle(v), {0, 0, 0}) && has(lz::abs2(v), {1, 4, 16}));
  check(has(lz::softmax(lz::zeros(2), 0), {0.5, 0.5}) && has(lz::logsumexp(v(lz::slice(1))), {1}));
  check(has(lz::vecdot(v, v), {21}) && has(lz::cross(v, v), {0, 0, 0}) &&
        lz::outer(v, v).size() == 9);
  check(has(lz::cumulative_sum(v, 0, start), {0, 1, 3, 7}) &&
        has(lz::cumulative_prod(v), {1, 2, 8}));
  check(has(lz::gradient(v), {1, 1.5, 2}) && has(lz::trapezoid(v), {4.5}));
  check(has(lz::convolve(v, v), {1, 4, 12, 16, 16}) &&
        has(lz::correlate(v, v, lz::convolve_mode::valid), {21}));
  check(lz::allclose(lz::hanning(1) + lz::hamming(1) + lz::blackman(1), vector{3}));
  check(has(lz::recurrence([](double s, double x) { return 2 * s + x; }, 1.0, 0, v), {3, 8, 20}));
}

} // namespace

int main() {
  const vector v{1, 2, 4};
  check_shapes(v, matrix{{1, 2}, {3, 4}});
  check_orders(v);
  check_numerics(v);
}
