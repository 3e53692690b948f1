// Batches of matrices in plain loops, by which the results of solvers are checked.
#pragma once

#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <vector>

namespace test {

struct plain_matrices {
  using value = std::complex<double>;

  plain_matrices(index_t how_many, index_t height, index_t width)
      : count(how_many), rows(height), columns(width),
        values(static_cast<std::size_t>(count * rows * columns)) {}

  // A matrix is a batch of vectors, which become diagonal matrices.
  template <class E>
  plain_matrices(const E& e) : plain_matrices(e.shape(0), e.shape(1), e.shape(-1)) {
    const auto given = lz::to_vector(e);
    auto next = given.begin();
    fill([&](index_t /*k*/, index_t i, index_t j) {
      return E::rank == 3 || i == j ? lz::detail::convert<value>(*next++) : 0;
    });
  }

  [[nodiscard]] value operator()(index_t k, index_t i, index_t j) const {
    return values[static_cast<std::size_t>((k * rows + i) * columns + j)];
  }

  template <class Element>
  plain_matrices& fill(const Element& element) {
    auto next = values.begin();
    for_each_index(lz::shape{count, rows, columns},
                   [&](const lz::shape<3>& at) { *next++ = element(at[0], at[1], at[2]); });
    return *this;
  }

  // With zeros outside the diagonals from `lowest` to `highest`, cut or filled up to this size.
  [[nodiscard]] plain_matrices band(index_t lowest, index_t highest, index_t height,
                                    index_t width) const {
    return plain_matrices(count, height, width).fill([&, this](index_t k, index_t i, index_t j) {
      return j - i >= lowest && j - i <= highest && i < rows && j < columns ? (*this)(k, i, j) : 0;
    });
  }

  [[nodiscard]] plain_matrices lower() const { return band(-rows, 0, rows, columns); }
  [[nodiscard]] plain_matrices upper() const { return band(0, columns, rows, columns); }

  [[nodiscard]] plain_matrices adjoint() const {
    return plain_matrices(count, columns, rows).fill([this](index_t k, index_t i, index_t j) {
      return std::conj((*this)(k, j, i));
    });
  }

  [[nodiscard]] double largest() const {
    double most = 0;
    for (const value& each : values) {
      most = std::isnan(std::abs(each)) ? INFINITY : std::max(most, std::abs(each));
    }
    return most;
  }

  index_t count;
  index_t rows;
  index_t columns;
  std::vector<value> values;
};

inline plain_matrices identities(index_t count, index_t n) {
  return plain_matrices(count, n, n).fill([](index_t /*k*/, index_t i, index_t j) {
    return i == j ? 1.0 : 0.0;
  });
}

inline plain_matrices product(const plain_matrices& a, const plain_matrices& b) {
  REQUIRE((a.count == b.count && a.columns == b.rows));
  plain_matrices c(a.count, a.rows, b.columns);
  for_each_index(lz::shape{a.count, a.rows, a.columns}, [&](const lz::shape<3>& at) {
    const auto [k, i, inner] = at;
    const plain_matrices::value x = a(k, i, inner);
    const auto* const from = b.values.data() + (k * b.rows + inner) * b.columns;
    auto* const to = c.values.data() + (k * c.rows + i) * c.columns;
    for (index_t j = 0; j < b.columns; ++j) {
      to[j] += x * from[j];
    }
  });
  return c;
}

// The largest difference, over the largest element that is wanted.
inline double distance(const plain_matrices& got, const plain_matrices& wanted) {
  REQUIRE(lz::shape{got.count, got.rows, got.columns} ==
          lz::shape{wanted.count, wanted.rows, wanted.columns});
  const double gap =
      plain_matrices(got)
          .fill([&](index_t k, index_t i, index_t j) { return got(k, i, j) - wanted(k, i, j); })
          .largest();
  return gap == 0 ? 0 : gap / wanted.largest();
}

inline double distance_from_orthonormal(const plain_matrices& columns) {
  return distance(product(columns.adjoint(), columns), identities(columns.count, columns.columns));
}

} // namespace test
