#include "support/library.hpp"

using lz::axes;

namespace {

struct either_bit {
  LAZULI_FN int operator()(int x, int y) const { return x ^ y; }
};

} // namespace

LAZULI_TEST("reductions agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("sum", sum(n, axes(0, 2)));
  LAZULI_CASE("prod", prod(a, 1), 4);
  LAZULI_CASE("min", min(a, 0));
  LAZULI_CASE("max", max(a, -1, lz::keepdims));
  LAZULI_CASE("mean", mean(z, 1), 4);
  LAZULI_CASE("var", var(a, lz::ddof{1}, 1), 4);
  LAZULI_CASE("stddev", stddev(a), 4);
  LAZULI_CASE("any", lz::any(n > 2, 0));
  LAZULI_CASE("all", all(n, 1));
  LAZULI_CASE("count_nonzero", count_nonzero(n, 2));
  LAZULI_CASE("argmin", argmin(n, 1));
  LAZULI_CASE("argmax", lz::full(lz::shape<0>{}, lz::item(argmax(n))));
  LAZULI_CASE("vector_norm", vector_norm(z, 2), 4);
  LAZULI_CASE("dot", dot(a(0, 0), b(1, 1)), 16);
  LAZULI_CASE("vdot", vdot(z, a), 16);
  LAZULI_CASE("reduce", reduce(n, either_bit{}, 0, 0));
}

LAZULI_TEST("scans, sorts and selections agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("cumsum", cumsum(a, 1), 4);
  LAZULI_CASE("cumprod", cumprod(a(0)), 8);
  LAZULI_CASE("inclusive_scan", inclusive_scan(n, either_bit{}, 2));
  LAZULI_CASE("exclusive_scan", exclusive_scan(n, 5, 0));
  LAZULI_CASE("sort", sort(a, 1));
  LAZULI_CASE("argsort", argsort(n, 0));
  LAZULI_CASE("unique", unique(n));
  LAZULI_CASE("extract", extract(n > 0, a));
  LAZULI_CASE("nonzero", nonzero(n)[1]);
}
