#include "support/library.hpp"

#include <string>

using lz::index_t;

LAZULI_TEST("histograms agree with NumPy, on the very edges too") {
  const auto points = lz::load<float, 2, Space>(test::numpy_case("histograms/points.npy"));
  for (const int bins : {1, 10, 1000, 20000}) {
    LAZULI_CASE("histograms/" + std::to_string(bins), histogram(points, bins, -0.3, 0.7));
  }
  LAZULI_CASE("histograms/grid", histogramdd(points, lz::shape{10, 4}, {-0.3, 0}, {0.7, 1}));
}

LAZULI_TEST("a histogram checks its bins") {
  const lz::array<float, 2, Space> a{{1, 2}};
  LAZULI_CHECK_VALUES(histogram(a, 2, 1, 1), index_t, 0, 1);
  LAZULI_CHECK_VALUES(histogram(a(lz::slice(0)), 2, 0, 1), index_t, 0, 0);
  LAZULI_CHECK_THROWS(histogram(a, 0, 0, 1), lz::value_error, "bins must be from 1");
  LAZULI_CHECK_THROWS(histogram(a, 4, 1, 0), lz::value_error, "not finite and ascending");
  LAZULI_CHECK_THROWS(histogram(a, 3, 2e-9, 1e-9), lz::value_error, "from 2e-09 to 1e-09");
  LAZULI_CHECK_THROWS(histogram(a, 4, 0, INFINITY), lz::value_error, "not finite and ascending");
  LAZULI_CHECK_THROWS(histogram(a, 100, 1e8, 1e8 + 8), lz::value_error,
                      "float32 cannot tell apart");
  LAZULI_CHECK_THROWS(histogramdd(a, lz::shape{2}, {0}, {1}), lz::shape_error, "(1, 2)");
}
