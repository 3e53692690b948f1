#include "support/spaces.hpp"

#include <vector>

namespace {

struct point {
  LAZULI_FN point(float across, float up) : x(across), y(up) {}
  float x;
  float y;
};

struct scaled_point {
  float scale;
  LAZULI_FN point operator()(int x, float y) const {
    return {scale * static_cast<float>(x), scale * y};
  }
};

LAZULI_FN int from_digits(int a, int b, int c, int d, int e) {
  return (((a * 10 + b) * 10 + c) * 10 + d) * 10 + e;
}

LAZULI_FN float squared_length(point p) { return p.x * p.x + p.y * p.y; }

// nvcc allows a LAZULI_FN lambda only in a function with a declared return type.
template <class Space>
lz::array<double, 1, Space> with_lambdas(const lz::array<float, 1, Space>& x, char offset,
                                         double factor) {
  const auto shifted =
      lz::map([=] LAZULI_FN(float v) { return v + static_cast<float>(offset); }, x);
  const auto scaled = lz::map([=] LAZULI_FN(float v) { return v * factor; }, x);
  const auto negated = lz::map([] LAZULI_FN(float v) { return -v; }, x);
  return (shifted + 100) * 2 + scaled + negated * 1000;
}

} // namespace

LAZULI_TEST("map calls function objects and plain functions, and carries structs") {
  const lz::array<int, 2, Space> x{{3}, {0}};
  const lz::array<point, 2, Space> points = lz::map(scaled_point{2}, x, 4.F);
  LAZULI_CHECK_VALUES(lz::map<squared_length>(points), float, 100, 64);
  CHECK(lz::to_vector(flip(points)).back().x == 6);

  lz::array<point, 1, Space> filled(2);
  filled = point(1, 2);
  CHECK(lz::item(filled(1)).y == 2);
}

LAZULI_TEST("map calls lambdas, whose captures arrive whole") {
  const lz::array<float, 1, Space> x{1, 2};
  LAZULI_CHECK_VALUES(with_lambdas(x, 3, 0.5), double, -791.5, -1789);
}

LAZULI_TEST("map takes many operands") {
  const lz::array<int, 1, Space> x{1, 2};
  LAZULI_CHECK_VALUES(lz::map<from_digits>(x, 7, flip(x), x + 3, 9)(lz::slice(1)), int, 17249);
}

TEST_CASE("on the host, map takes any callable") {
  const std::vector table{10, 20, 30};
  const lz::host_array<unsigned> at{2, 0};
  LAZULI_CHECK_VALUES(lz::map([table](unsigned i) { return table.at(i); }, at), int, 30, 10);
  LAZULI_CHECK_VALUES(lz::map(squared_length, lz::host_array<point>{{3, 4}}), float, 25);
}
