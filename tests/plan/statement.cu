#include "support/spaces.hpp"

#include <numeric>
#include <string>

using lz::_, lz::slice;

LAZULI_TEST("an overlapping statement reads its whole right side first") {
  lz::array<int, 2, Space> x = reshape(lz::arange<int>(10000), 100, 100);
  x += transpose(x);
  const auto sums = lz::to_vector(x);
  CHECK(std::accumulate(sums.begin(), sums.end(), 0) == 99990000);

  lz::array<int, 1, Space> a{1, 2, 3, 4};
  a(slice(1, _)) = a(slice(_, -1));
  LAZULI_CHECK_VALUES(a, int, 1, 1, 2, 3);
  a = flip(a);
  LAZULI_CHECK_VALUES(a, int, 3, 2, 1, 1);
  a(lz::ellipsis) = a(1);
  LAZULI_CHECK_VALUES(a, int, 2, 2, 2, 2);

  lz::array<int, 2, Space> m{{1, 2, 3}, {4, 6, 8}};
  m -= m(0, _);
  LAZULI_CHECK_VALUES(m, int, 0, 0, 0, 3, 4, 5);
  m = transpose(m);
  CHECK(m.shape() == lz::shape{3, 2});
  LAZULI_CHECK_VALUES(m, int, 0, 3, 0, 4, 0, 5);
}

LAZULI_TEST("only a real hazard costs a temporary, and the smaller one is chosen") {
  const lz::array<int, 2, Space> other(64, 64);
  lz::array<int, 2, Space> a(64, 64);
  CHECK(explain(a, a + other).temporaries == 0);
  CHECK(explain(a(slice(_, 32)), a(slice(32, _))).temporaries == 0);
  CHECK(explain(a(_, slice(0, _, 2)), a(_, slice(1, _, 2))).temporaries == 0);

  const lz::plan row = explain(a, a - a(0, _));
  CHECK(row.kernels == 2);
  CHECK(row.temporaries == 1);
  CHECK(row.steps.front().bytes == 256);
  CHECK(explain(a, transpose(a)).steps.front().bytes == 16384);
}

LAZULI_TEST("views of different types on one block overlap safely") {
  using c64 = lz::complex<float>;
  lz::array<c64, 1, Space> z{{3, 4}, {5, 12}, {8, 15}};
  CHECK(explain(real(z), abs(z)).temporaries == 0);
  real(z) = abs(z);
  LAZULI_CHECK_VALUES(z, c64, {5, 4}, {13, 12}, {17, 15});
  z = flip(imag(z));
  LAZULI_CHECK_VALUES(z, c64, {15, 0}, {12, 0}, {4, 0});
}

LAZULI_TEST("a destination that overlaps itself is refused and left as it was") {
  lz::array<int, 1, Space> a{1, 2, 3, 4};
  const auto repeated = lz::wrap<Space>(a.data(), lz::shape{3, 4}, lz::strides{0, 1});
  const auto sliding = lz::wrap<Space>(a.data(), lz::shape{3, 2}, lz::strides{1, 1});
  LAZULI_CHECK_THROWS(repeated = 0, lz::value_error, "elements overlap");
  LAZULI_CHECK_THROWS(sliding = 0, lz::value_error, "elements overlap");
  LAZULI_CHECK_VALUES(sliding, int, 1, 2, 2, 3, 3, 4);
}

LAZULI_TEST("explain counts the work and does none of it") {
  const lz::array<int, 1, Space> a = lz::arange<int>(1000);
  lz::array<int, 1, Space> c;
  const lz::plan fused = explain(c, a + a);
  CHECK(fused.kernels == 1);
  CHECK(fused.copies == 0);
  CHECK(fused.temporaries == 0);
  CHECK(fused.bytes == 8000);
  CHECK(c.size() == 0);
  CHECK_THAT(to_string(fused),
             Catch::Matchers::StartsWith("1 kernel, 0 copies, 0 temporaries, 8000 bytes") &&
                 Catch::Matchers::ContainsSubstring("over (1000,)"));

  c = lz::arange<int>(3);
  CHECK(explain(c, flip(c)).kernels == 2);
  LAZULI_CHECK_VALUES(c, int, 0, 1, 2);
  CHECK(explain(c(slice(0, 0)), 1).kernels == 0);
  LAZULI_CHECK_THROWS(explain(c(_), a), lz::shape_error, "(1000,) to (3,)");
}
