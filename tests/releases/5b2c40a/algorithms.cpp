// Shifts, joins, gathers, reductions, scans and the functions that run at once, on the host.

// clang reports what the std::stable_sort of g++ 12 calls.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "check.hpp"

#include <lazuli/lazuli.hpp>

#include <functional>

namespace {

using matrix = lz::host_array<double, 2>;
using reals = lz::host_array<double>;
using integers = lz::host_array<int>;

void shifts() {
  const matrix a{{1, 2}, {3, 4}};
  const reals v{1, 4, 9};
  check(has(lz::roll(a, 1), {4, 1, 2, 3}) && has(lz::roll(a, 1, 0), {3, 4, 1, 2}));
  check(has(lz::roll(a, {1, 1}, lz::axes(0, 1)), {4, 3, 2, 1}));
  const lz::pad_width width{1, 0};
  check(width.before == 1 && width.after == 0 && has(lz::pad(v, {width}), {0, 1, 4, 9}));
  check(has(lz::pad(a, {{0, 1}, {0, 0}}, 7), {1, 2, 3, 4, 7, 7}));
  check(has(lz::pad(v, {width}, lz::pad_mode::edge), {1, 1, 4, 9}));
  check(has(lz::pad(v, {width}, lz::pad_mode::wrap), {9, 1, 4, 9}));
  check(has(lz::pad(v, {width}, lz::pad_mode::reflect), {4, 1, 4, 9}));
  check(has(lz::concat(0, v, a[0]), {1, 4, 9, 1, 2}) &&
        has(lz::stack(1, a[0], a[1]), {1, 3, 2, 4}));
  check(has(lz::diff(v), {3, 5}) && has(lz::diff(a, 0), {2, 2}) && has(lz::diff<2>(v), {2}));
}

void gathers() {
  matrix a{{1, 2}, {3, 4}};
  const integers at{1, -2};
  check(has(lz::take(a, at), {2, 3}) && has(lz::take(a, at, 1), {2, 1, 4, 3}));
  check(has(lz::take_along_axis(a, at(lz::_, lz::newaxis)), {2, 3}) &&
        has(lz::gather(a, at, at), {4, 1}));
  lz::put(a, at, 0);
  lz::scatter_add(a, at, 10, 0);
  check(has(a, {11, 10, 10, 14}));
}

void reductions() {
  const matrix a{{1, 2}, {3, 0}};
  check(has(lz::sum(a), {6}) && has(lz::sum(a, 0), {4, 2}) && has(lz::prod(a, -1), {2, 0}));
  check(lz::sum(a, lz::axes(0, 1), lz::keepdims).shape() == lz::shape{1, 1});
  check(has(lz::mean(a), {1.5}) && has(lz::var(a), {1.25}) && has(lz::stddev(a, 0), {1, 1}));
  const lz::ddof sample{1};
  check(sample.value == 1 && has(lz::var(a, sample, 0), {2, 2}) &&
        has(lz::vector_norm(a), {std::sqrt(14)}));
  check(has(lz::min(a), {0}) && has(lz::max(a), {3}) && has(lz::argmin(a), {3}) &&
        has(lz::argmax(a, 1), {1, 0}));
  check(has(lz::any(a > 2), {1}) && has(lz::all(a > 2), {0}) && has(lz::count_nonzero(a), {3}));
  check(has(lz::dot(a[0], a[1]), {3}) && has(lz::vdot(a, a), {14}));
  check(has(lz::reduce(a, std::plus{}, 0, 1), {3, 3}));
  static_assert(std::is_same_v<decltype(sum(integers()))::value_type, std::int64_t>);
}

void scans() {
  const matrix a{{1, 2}, {3, 4}};
  check(has(lz::cumsum(a), {1, 3, 6, 10}) && has(lz::cumprod(a, 0), {1, 2, 3, 8}));
  check(has(lz::inclusive_scan(a, std::multiplies{}, 1), {1, 2, 3, 12}));
  check(has(lz::exclusive_scan(a, 5), {5, 6, 8, 11}));
  check(has(lz::exclusive_scan(a, 1, std::multiplies{}, 1), {1, 1, 1, 3}));
}

void at_once() {
  const matrix a{{3, 0}, {1, 3}};
  check(has(lz::sort(a), {0, 3, 1, 3}) && has(lz::argsort(a, 0), {1, 0, 0, 1}) &&
        has(lz::unique(a), {0, 1, 3}));
  const auto [rows, columns] = lz::nonzero(a);
  check(has(rows, {0, 1, 1}) && has(columns, {0, 0, 1}) && has(lz::extract(a < 2, a), {0, 1}));
  check(has(lz::histogram(a, 3, 0, 3), {1, 1, 2}));
  check(has(lz::histogramdd(a, lz::shape{2, 2}, {0, 0}, {4, 4}), {0, 1, 1, 0}));
  check(has(lz::checked_astype<short>(a), {3, 0, 1, 3}));
  check(has(lz::isclose(a, 3.1, 0.0, 0.2, false), {1, 0, 0, 1}));
  check(lz::allclose(a, a + 1e-9) && !lz::allclose(a, a + 1e-9, 0.0, 0.0, true));
  check(lz::array_equal(a, a) && lz::array_equal(0 / a, 0 / a, true));
}

} // namespace

int main() {
  shifts();
  gathers();
  reductions();
  scans();
  at_once();
}
