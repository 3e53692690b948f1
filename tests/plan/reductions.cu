// Which statements with reductions fuse, and that they are right when they do and when they do not.
#include "support/close.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

using lz::_, lz::slice, lz::index_t, lz::keepdims, lz::newaxis;

namespace {

std::vector<double> waves(index_t count) {
  std::vector<double> values;
  values.reserve(static_cast<std::size_t>(count));
  for (index_t i = 0; i < count; ++i) {
    values.push_back(static_cast<float>(std::sin(static_cast<double>(i * i % 1009))));
  }
  return values;
}

template <class Space>
lz::array<float, 2, Space> matrix_of(const std::vector<double>& values, index_t columns) {
  lz::array<float, 2, Space> result(std::ssize(values) / columns, columns);
  result = lz::copy(std::vector<float>(values.begin(), values.end()));
  return result;
}

bool is_one_kernel(const lz::plan& steps) {
  UNSCOPED_INFO(steps);
  return steps.kernels == 1 && steps.temporaries == 0 && steps.copies == 0;
}

} // namespace

LAZULI_TEST("softmax is one kernel while its rows fit, and right when they do not") {
  for (const index_t width : {8, 100, 4096, 16384, 300001}) {
    CAPTURE(width);
    std::vector<double> values = waves(2 * width);
    const auto x = matrix_of<Space>(values, width);
    const auto e = exp(x - max(x, -1, keepdims));
    lz::array<float, 2, Space> y = e / sum(e, -1, keepdims);
    const lz::plan steps = explain(y, e / sum(e, -1, keepdims));
    if (std::same_as<Space, lz::host>) {
      CHECK(is_one_kernel(steps) == (width <= 16384));
      CHECK(steps.temporaries == (width <= 16384 ? 0 : 2)); // the maximum is found only once
    } else if (test::fuses_rows<Space>()) {
      CHECK(steps.kernels == (width <= 16384 ? 1 : 2));
      CHECK(steps.temporaries == steps.kernels - 1);
    }
    for (auto row = values.begin(); row != values.end(); row += width) {
      const double total = std::accumulate(row, row + width, 0.0,
                                           [](double s, double v) { return s + std::exp(v); });
      std::for_each(row, row + width, [&](double& v) { v = std::exp(v) / total; });
    }
    CHECK(test::worst_error(lz::to_vector(y), values, 0) < 1e-6);
  }
}

LAZULI_TEST("layer norm is one kernel, also when it hands out its statistics") {
  for (const index_t width : {7, 1000}) {
    std::vector<double> values = waves(3 * width);
    auto x = matrix_of<Space>(values, width);
    const lz::array<float, 1, Space> gain = lz::arange<float>(width) / 1024;
    const lz::array<float, 1, Space> bias = 1 - gain;
    lz::array<float, 1, Space> means;
    const auto d = x - mean(x, -1, keepdims);
    const auto normal = d / sqrt(mean(d * d, -1, keepdims) + 1e-5F) * gain + bias;
    CHECK(is_one_kernel(explain(lz::tie(x, means), lz::fuse(normal, mean(x, 1)))) ==
          test::fuses_rows<Space>());
    lz::tie(x, means) = lz::fuse(normal, mean(x, 1));

    std::vector<double> wanted_means;
    for (auto row = values.begin(); row != values.end(); row += width) {
      const auto count = static_cast<double>(width);
      const double middle =
          wanted_means.emplace_back(std::accumulate(row, row + width, 0.0) / count);
      const double spread =
          std::inner_product(row, row + width, row, 0.0) / count - middle * middle;
      for (index_t i = 0; i < width; ++i) {
        const double g = static_cast<double>(i) / 1024;
        row[i] = (row[i] - middle) / std::sqrt(spread + 1e-5) * g + 1 - g;
      }
    }
    CHECK(test::worst_error(lz::to_vector(x), values) < 1e-6);
    CHECK(test::worst_error(lz::to_vector(means), wanted_means) < 1e-6);
  }
}

LAZULI_TEST("an n-body step needs no n x n temporary") {
  constexpr std::size_t n = 203;
  const std::vector<double> at = waves(3 * n);
  const auto x = matrix_of<Space>(at, 3);
  const auto d = x(newaxis, _, _) - x(_, newaxis, _);
  const auto r2 = sum(d * d, -1, keepdims) + 0.25F;
  const auto pull = sum(d / (r2 * sqrt(r2)), 1);
  const lz::array<float, 2, Space> got = pull;
  CHECK(explain(got, pull).temporaries == 0);

  std::vector<double> wanted(3 * n);
  for (std::size_t i = 0; i < 3 * n; i += 3) {
    for (std::size_t j = 0; j < 3 * n; j += 3) {
      const double apart = std::hypot(at[j] - at[i], at[j + 1] - at[i + 1], at[j + 2] - at[i + 2]);
      for (std::size_t c = 0; c < 3; ++c) {
        wanted[i + c] += (at[j + c] - at[i + c]) / std::pow(apart * apart + 0.25, 1.5);
      }
    }
  }
  CHECK(test::worst_error(lz::to_vector(got), wanted, 10) < 1e-5);
}

LAZULI_TEST("a nearest-centre search needs no n x k temporary") {
  for (const index_t width : {2, 50}) {
    const lz::array<int, 2, Space> centres = 10 * lz::indices(lz::shape{7, width}, 0);
    const lz::array<int, 2, Space> points = lz::indices(lz::shape{66, width}, 0);
    const auto distances = sum(square(points(_, newaxis) - centres), 2);
    lz::array<int, 1, Space> nearest;
    lz::array<index_t, 0, Space> inertia;
    const auto both = lz::fuse(argmin(distances, 1), sum(min(distances, 1)));
    lz::tie(nearest, inertia) = both;
    for (const lz::plan::step& step : explain(lz::tie(nearest, inertia), both).steps) {
      CHECK((step.action != lz::plan::action::temporary ||
             step.bytes <= 66 * index_t{sizeof(index_t)}));
    }
    std::vector<int> wanted;
    index_t squares = 0;
    for (int i = 0; i < 66; ++i) {
      const index_t gap = i - 10 * wanted.emplace_back((i + 4) / 10); // a tie goes to the first
      squares += gap * gap * width;
    }
    CHECK(lz::to_vector(nearest) == wanted);
    CHECK(inertia.item() == squares);
  }
}

LAZULI_TEST("an update and a reduction of it are one pass") {
  constexpr index_t n = 100000;
  lz::array<float, 1, Space> r = lz::full(lz::shape{n}, 3.0F);
  const lz::array<float, 1, Space> q = lz::ones<float>(n);
  lz::array<float, 0, Space> squares;
  const auto step = [&](const auto& from) {
    const auto next = from - q;
    const auto both = lz::fuse(next, dot(next, next));
    lz::plan steps = explain(lz::tie(r, squares), both);
    lz::tie(r, squares) = both;
    return steps;
  };
  CHECK(is_one_kernel(step(r(_))));
  CHECK(squares.item() == 4 * n);

  // Out of step with its source, the update must wait.
  r(slice(1)) = 5;
  CHECK(step(flip(r)).temporaries == 1);
  CHECK(squares.item() == n + 15);
  LAZULI_CHECK_VALUES(r(slice(_, _, n - 1)), float, 1, 4);
}

LAZULI_TEST("a reduction may overlap its destination") {
  lz::array<float, 2, Space> a{{1, 2}, {3, 4}};
  a(_, 0) = sum(a, 0);
  LAZULI_CHECK_VALUES(a, float, 4, 2, 6, 4);
  const auto centre = [&](const auto& to, int axis) { to(_) = a - sum(a, axis, keepdims); };
  centre(transpose(a), 1);
  LAZULI_CHECK_VALUES(a, float, -2, -4, -4, -6);
  centre(a(_), 0);
  LAZULI_CHECK_VALUES(a, float, 4, 6, 2, 4);
}

LAZULI_TEST("reductions that differ only in their axes are kept apart") {
  const lz::array<float, 2, Space> a{{1, 2}, {3, 5}};
  const auto both = [&](int first, int second) {
    return eval(sum(a, first) - 10 * sum(a, second));
  };
  LAZULI_CHECK_VALUES(both(0, 1), float, -26, -73);
  LAZULI_CHECK_VALUES(both(1, 1), float, -27, -72);
}

TEST_CASE("a reduction of rank 8 leaves no room for a per-thread one in its sweep") {
  const lz::host_array<int, 3> a = reshape(lz::arange<int>(12), 2, 3, 2);
  const lz::host_array<int, 8> b = lz::ones<int>(1, 1, 1, 1, 1, 1, 2, 3);
  lz::host_array<int, 7> counts;
  lz::host_array<int> greatest;
  lz::tie(counts, greatest) = lz::fuse(sum(b, -1), max(sum(a, 2), 1));
  LAZULI_CHECK_VALUES(counts, int, 3, 3);
  LAZULI_CHECK_VALUES(greatest, int, 9, 21);
}
