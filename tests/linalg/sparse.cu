#include "support/library.hpp"
#include "support/samples.hpp"

#include <lazuli/sparse.hpp>

#include <cstdint>
#include <vector>

using lz::_, lz::index_t, lz::shape;

namespace {

template <class T, class Index, class Space>
void check_random_matrices(unsigned seed) {
  test::dice roll(seed);
  for (int trial = 0; trial < 40; ++trial) {
    INFO("trial " << trial);
    const index_t most = trial == 0 ? 30000 : 40;
    const shape<2> extents{roll.between(1, most), roll.between(1, most)};
    const test::sample<T, 1, Space> values(roll, shape{roll.between(1, 5 * most)});
    std::vector<int> rows;
    std::vector<int> columns;
    for (index_t k = 0; k < values.view.size(); ++k) {
      rows.push_back(static_cast<int>(roll.between(0, extents[0] - 1) / 2));
      columns.push_back(static_cast<int>(roll.between(0, extents[1] - 1)));
    }
    const lz::csr_matrix<T, Space, Index> a(extents, lz::copy(rows), lz::copy(columns),
                                            values.view);
    const index_t width = roll.between(1, 6);
    const test::sample<T, 2, Space> x(roll, {extents[1], width});
    test::sample<T, 2, Space> y(roll, {extents[0], width}, false);
    y.view = matmul(a, x.view);
    test::for_each_index(y.view.shape(), [&](const shape<2>& at) { y(at) = 0; });
    test::for_each_index(shape{rows.size(), width}, [&](const shape<2>& at) {
      const auto k = static_cast<std::size_t>(at[0]);
      y({rows[k], at[1]}) += values(shape{at[0]}) * x({columns[k], at[1]});
    });
    REQUIRE((lz::to_vector(y.storage) == y.memory));
  }
}

} // namespace

LAZULI_TEST("sparse products of random triplets and layouts") {
  check_random_matrices<double, std::int32_t, Space>(1);
  check_random_matrices<lz::complex<float>, std::int64_t, Space>(2);
}

LAZULI_TEST("a sparse matrix agrees with SciPy and NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  const auto rows = eval(reshape(n(0), -1) + 4);
  const auto columns = eval(abs(reshape(n(1), -1)));
  const lz::csr_matrix<double, Space> m({9, 5}, rows, columns, eval(reshape(a(0), -1)));
  LAZULI_CASE("linalg/sparse.indptr", m.indptr());
  LAZULI_CASE("linalg/sparse.indices", m.indices());
  LAZULI_CASE("linalg/sparse.values", m.values(), 4);
  LAZULI_CASE("linalg/sparse.vector", matmul(m, z(0, _, 0)), 8);
}

LAZULI_TEST("a sparse product is an expression, and bad triplets are named") {
  using matrix = lz::csr_matrix<double, Space>;
  using places = lz::array<int, 1, Space>;
  using vector = lz::array<double, 1, Space>;
  const places rows{1, 0, 1};
  const places columns{0, 1, 0};
  const vector values{1, 2, 3};
  matrix a({2, 2}, rows, columns, values);
  vector x{1, 10};
  CHECK((a.nnz() == 2 && a.shape() == shape{2, 2} &&
         explain(vector(2), matmul(a, x)).temporaries == 0));
  x = matmul(a, x);
  LAZULI_CHECK_VALUES(x, double, 20, 4);
  a.values() *= -1;
  LAZULI_CHECK_VALUES(x - matmul(a, x), double, 28, 84);
  LAZULI_CHECK_VALUES(matmul(matrix({3, 2}, places(0), places(0), vector(0)), x), double, 0, 0, 0);
  CHECK(matrix({0, 0}, places(0), places(0), vector(0)).nnz() == 0);

  LAZULI_CHECK_THROWS(matrix({2, 1}, rows, columns, values), lz::index_error,
                      "triplet 1, at row 0 and column 1, is out of range for shape (2, 1)");
  LAZULI_CHECK_THROWS(matrix({2, 2}, places{0, 0, -1}, columns, values), lz::index_error,
                      "at row -1");
  LAZULI_CHECK_THROWS(matrix({2, 2}, rows, places{0}, values), lz::shape_error,
                      "1 columns for 3 values");
  LAZULI_CHECK_THROWS(matrix({2, -1}, rows, columns, values), lz::shape_error, "negative");
  LAZULI_CHECK_THROWS(matrix({2, 3000000000}, rows, columns, values), lz::value_error,
                      "std::int64_t");
  LAZULI_CHECK_THROWS(matmul(a, values), lz::shape_error, "shapes (2, 2) and (3,)");
}
