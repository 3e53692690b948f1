#include "support/numpy.hpp"

#include <string>

using lz::index_t;

namespace {

template <class T, int Rank, class Space>
auto loaded(const std::string& name) {
  return lz::load<T, Rank, Space>(test::numpy_case("histograms/" + name + ".npy"));
}

} // namespace

LAZULI_TEST("histograms agree with NumPy, on the very edges too") {
  const auto points = loaded<float, 2, Space>("points");
  for (const int bins : {1, 10, 1000, 20000}) {
    CHECK(lz::to_vector(histogram(points, bins, -0.3, 0.7)) ==
          lz::to_vector(loaded<index_t, 1, lz::host>(std::to_string(bins))));
  }
  const auto grid = histogramdd(points, lz::shape{10, 4}, {-0.3, 0}, {0.7, 1});
  CHECK(grid.shape() == lz::shape{10, 4});
  CHECK(lz::to_vector(grid) == lz::to_vector(loaded<index_t, 2, lz::host>("grid")));
}

LAZULI_TEST("a histogram checks its bins") {
  const lz::array<float, 2, Space> a{{1, 2}};
  LAZULI_CHECK_VALUES(histogram(a, 2, 1, 1), index_t, 0, 1);
  LAZULI_CHECK_VALUES(histogram(a(lz::slice(0)), 2, 0, 1), index_t, 0, 0);
  LAZULI_CHECK_THROWS(histogram(a, 0, 0, 1), lz::value_error, "bins must be from 1");
  LAZULI_CHECK_THROWS(histogram(a, 4, 1, 0), lz::value_error, "not finite and ascending");
  LAZULI_CHECK_THROWS(histogram(a, 4, 0, INFINITY), lz::value_error, "not finite and ascending");
  LAZULI_CHECK_THROWS(histogram(a, 100, 1e8, 1e8 + 8), lz::value_error,
                      "float32 cannot tell apart");
  LAZULI_CHECK_THROWS(histogramdd(a, lz::shape{2}, {0}, {1}), lz::shape_error, "(1, 2)");
}
