#include "support/samples.hpp"

#include <lazuli/linalg.hpp>

#include <cmath>
#include <vector>

using lz::_, lz::slice, lz::shape, lz::index_t;

namespace {

template <class T, class Space>
void check_random_products(unsigned seed) {
  using lz::detail::computed;
  test::dice roll(seed);
  for (int trial = 0; trial < 150; ++trial) {
    INFO("trial " << trial);
    const auto extent = [&](index_t most) { return roll.one_in(4) ? 1 : roll.between(1, most); };
    const shape<4> extents{extent(3), extent(3), extent(20), extent(20)};
    const index_t k = extent(8);
    const test::sample<T, 4, Space> a(roll, {extents[0], extents[1], extents[2], k});
    const test::sample<T, 3, Space> b(roll, {extents[1], k, extents[3]});
    test::sample<T, 4, Space> c(roll, extents, false);
    const bool updates = roll.one_in(2);
    if (updates) {
      c.view = 2 * c.view - matmul(a.view, b.view);
    } else {
      c.view = matmul(a.view, b.view);
    }
    test::for_each_index(extents, [&](const shape<4>& at) {
      lz::detail::compute_t<T> sum{};
      for (index_t i = 0; i < k; ++i) {
        sum += computed(a({at[0], at[1], at[2], i})) * computed(b({at[1], i, at[3]}));
      }
      c(at) = lz::detail::convert<T>(updates ? computed(c(at)) + computed(c(at)) - sum : sum);
    });
    REQUIRE(lz::to_vector(c.storage) == c.memory);
  }
}

template <class D, class E>
bool is_one_call(const D& destination, const E& e) {
  const lz::plan steps = explain(destination, e);
  return steps.kernels == 1 && steps.temporaries == 0 && steps.steps[0].method.ends_with("BLAS");
}

} // namespace

LAZULI_TEST("products of random layouts") {
  check_random_products<float, Space>(1);
  check_random_products<lz::half, Space>(2);
  check_random_products<lz::complex<double>, Space>(3);
}

LAZULI_TEST("transposed, pitched and sliced matrices are multiplied where they lie") {
  using matrix = lz::array<double, 2, Space>;
  const matrix a(shape{5, 3}, lz::pitched);
  const matrix b(shape{5, 8}, lz::order::f);
  const lz::array<double, 3, Space> batch(4, 3, 5);
  matrix c(3, 4);
  const auto p = matmul(transpose(a), b(_, slice(_, _, 2)));
  CHECK(is_one_call(c, p));
  CHECK(is_one_call(matrix(), p));
  CHECK(is_one_call(transpose(matrix(4, 3)), p));
  CHECK(is_one_call(c, 2 * p + 3 * c));
  CHECK(is_one_call(c, c * 0.5 - p * 2));
  CHECK(is_one_call(c, c + p));
  CHECK(is_one_call(c, -p));
  CHECK(is_one_call(c(_, 0), matmul(b(_, 1), a)));
  CHECK(is_one_call(lz::array<double, 3, Space>(), matmul(batch, b)));
  CHECK(is_one_call(matrix(), matmul(reshape(batch, -1, 5), b)));
  CHECK(explain(c, matmul(flip(transpose(a)), b(_, slice(4)))).temporaries == 1);
}

LAZULI_TEST("a product is an expression like any other") {
  using matrix = lz::array<float, 2, Space>;
  matrix a{{1, 2}, {3, 4}};
  const lz::array<int, 1, Space> x{1, -1};
  const auto p = matmul(a, a);
  LAZULI_CHECK_VALUES(transpose(p) + p(0), float, 14, 25, 17, 32);
  CHECK(explain(matrix(), p * p).kernels == 2);
  LAZULI_CHECK_VALUES(matmul(a + 1, matmul(a, x)), float, -5, -9);
  CHECK(sum(matmul(lz::eye<float>(2), a)).item() == 10);
  CHECK(matmul(a(0), a(_, 1)).item() == 10);
  LAZULI_CHECK_VALUES(matmul(a(_, slice(0)), a(slice(0))), float, 0, 0, 0, 0);
  a = matmul(a, a) + a;
  LAZULI_CHECK_VALUES(a, float, 8, 12, 18, 26);
  a -= matmul(lz::ones<float>(2, 1), a(slice(1)));
  LAZULI_CHECK_VALUES(a, float, 0, 0, 10, 14);
  LAZULI_CHECK_THROWS(matmul(a, lz::ones(3, 2)), lz::shape_error, "shapes (2, 2) and (3, 2)");
  LAZULI_CHECK_THROWS(matmul(lz::ones(2, 1, 1), lz::ones(3, 1, 1)), lz::shape_error, "matmul");
}

LAZULI_TEST("a factor of 0 does not hide a NaN") {
  const lz::array<float, 2, Space> one{{1}};
  const lz::array<float, 2, Space> nan{{NAN}};
  lz::array<float, 2, Space> c = nan;
  c = 2 * matmul(one, one) + 0 * c;
  CHECK(std::isnan(lz::item(c(0, 0))));
  c = matmul(one, one);
  CHECK(lz::item(c(0, 0)) == 1);
  c = 0 * matmul(nan, one) + c;
  CHECK(std::isnan(lz::item(c(0, 0))));
}

LAZULI_TEST("a product of 16-bit floats is summed in float") {
  const lz::array<lz::bfloat16, 2, Space> ones = lz::ones<lz::bfloat16>(2, 4096);
  CHECK(array_equal(matmul(ones, transpose(ones)), lz::full(shape{2, 2}, 4096)));
}
