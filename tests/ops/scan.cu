#include "support/close.hpp"
#include "support/rows.hpp"

#include <cstdint>
#include <vector>

using lz::_, lz::slice, lz::index_t;

namespace {

// x -> scale * x + shift, modulo 2^32. Composing these is associative, but not commutative.
struct affine {
  std::uint32_t scale;
  std::uint32_t shift;

  bool operator==(const affine&) const = default;
};

struct then {
  LAZULI_FN affine operator()(affine f, affine g) const {
    return {f.scale * g.scale, f.shift * g.scale + g.shift};
  }
};

struct affine_of {
  LAZULI_FN affine operator()(int x) const {
    return {static_cast<std::uint32_t>(2 * x + 1), static_cast<std::uint32_t>(x)};
  }
};

} // namespace

LAZULI_TEST("scans run along an axis, or over everything in C order") {
  const lz::array<std::int8_t, 2, Space> a{{100, 2, 3}, {100, 5, 6}};
  LAZULI_CHECK_VALUES(cumsum(transpose(a)), std::int64_t, 100, 200, 202, 207, 210, 216);
  LAZULI_CHECK_VALUES(cumprod(a, 0), std::int64_t, 100, 2, 3, 10000, 10, 18);
  LAZULI_CHECK_VALUES(flip(cumprod(a, -1), 0), std::int64_t, 100, 500, 3000, 100, 200, 600);
  CHECK(eval(cumprod(a(slice(0)), 1)).shape() == lz::shape{0, 3});
}

LAZULI_TEST("an exclusive scan works in the type of its elements, also in place") {
  lz::array<std::int64_t, 1, Space> a{INT64_MAX - 1, 1, 0};
  a = exclusive_scan(a, 0);
  LAZULI_CHECK_VALUES(a, std::int64_t, 0, INT64_MAX - 1, INT64_MAX);
  a = lz::ones<std::int64_t>(100000);
  a = exclusive_scan(a, 5);
  CHECK(lz::to_vector(a) == lz::to_vector(lz::arange(5, 100005)));
}

LAZULI_TEST("a scan stands in an expression, takes one, and runs once") {
  lz::array<float, 1, Space> p{1, 1, 2, 4};
  const auto running = cumsum(p);
  const lz::plan steps = explain(p, running / running(slice(-1, _)));
  CHECK(steps.temporaries == 1);
  LAZULI_CHECK_VALUES(running / running(slice(-1, _)), float, 0.125, 0.25, 0.5, 1);
  LAZULI_CHECK_VALUES(cumsum(p / sum(p)), float, 0.125, 0.25, 0.5, 1);
  CHECK(sum(cumsum(running)).item() == 26);
  p = cumsum(flip(p));
  LAZULI_CHECK_VALUES(p, float, 4, 6, 7, 8);
}

LAZULI_TEST("a float scan does not stall at 2^24") {
  lz::array<float, 1, Space> a = lz::ones<float>(1000);
  a(slice(1)) = 0x1p24F;
  a = cumsum(a);
  CHECK(test::worst_error(lz::to_vector(a(slice(-1, _))), {0x1p24 + 999}) < 3e-6);
}

LAZULI_TEST("scans keep their order along random axes of random layouts") {
  test::dice roll(1);
  for (int number = 0; number < 120; ++number) {
    const auto extents = test::shape_to_reduce<3>(roll);
    const auto axis = test::random_axes<1>(roll, 3);
    const test::random_view<int, 3, Space> a(roll, extents);
    const test::random_view<float, 3, Space> out(roll, extents, false);
    CAPTURE(number, extents, axis, a.layout.strides, out.layout.strides);
    const affine initial{3, 7};
    out.view = cumsum(lz::astype<float>(a.view), axis[0]);
    const auto got =
        lz::to_vector(exclusive_scan(lz::map(affine_of{}, a.view), initial, then{}, axis[0]));

    std::vector<double> sums = a.values();
    std::vector<affine> wanted(sums.size());
    for (const auto& row : test::rows_of(extents, axis)) {
      double total = 0;
      affine so_far = initial;
      for (const std::size_t i : row) {
        wanted[i] = so_far;
        so_far = then{}(so_far, affine_of{}(static_cast<int>(sums[i])));
        sums[i] = total += sums[i];
      }
    }
    REQUIRE((got == wanted));
    REQUIRE(test::worst_error(lz::to_vector(out.view), sums) == 0);
    REQUIRE(out.surroundings_intact());
  }
}
