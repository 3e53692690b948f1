#include "support/library.hpp"

#include <cstdint>

using lz::_, lz::slice, lz::shape, lz::axes, lz::pad_mode;

namespace {

struct positive_or {
  LAZULI_FN double operator()(double x, double y) const { return x > 0 ? x : y; }
};

} // namespace

LAZULI_TEST("generators agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("zeros", lz::zeros(2, 3) + zeros_like(i));
  LAZULI_CASE("ones", lz::ones<float>(2, 3));
  LAZULI_CASE("like", ones_like(n) + full_like(n, 3) + lz::full(shape{6}, 2));
  LAZULI_CASE("eye", lz::eye(3, 5, 1));
  LAZULI_CASE("arange", lz::arange(0.5, -3, -0.3), 2);
  LAZULI_CASE("linspace", lz::linspace(-1, 2, 7, false), 1);
  LAZULI_CASE("indices", lz::indices(shape{3, 4}, 1));
}

LAZULI_TEST("rearrangements and copies agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("index", a(1, slice(_, _, -2), lz::newaxis, slice(1, -1)));
  LAZULI_CASE("transpose", lz::copy(lz::to_host(transpose(a))));
  LAZULI_CASE("permute_dims", permute_dims(a, axes(1, 2, 0)));
  LAZULI_CASE("squeeze", expand_dims(squeeze(a(_, slice(1)), 1), 2));
  LAZULI_CASE("broadcast_to", broadcast_to(a(slice(1)), shape{2, 5, 6}));
  LAZULI_CASE("reshape", reshape(transpose(a) + transpose(b)(0), 10, -1));
  LAZULI_CASE("view_as", lz::view_as<int>(a));
  LAZULI_CASE("parts", real(z) - 2 * imag(z));
  lz::array<double, 3, Space> flipped;
  LAZULI_CASE("flip", (copy_async(flipped, flip(a, axes(0, 2))).synchronize(), flipped));
  LAZULI_CASE("flip", lz::copy(lz::wrap(lz::to_vector(flip(a, axes(0, 2))), a.shape())));
  if constexpr (std::same_as<Space, lz::device>) {
    LAZULI_CASE("flip", to_device(flip(lz::to_host(a), axes(0, 2))));
  }
}

LAZULI_TEST("conversions, comparisons and pairs agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("astype", lz::astype<std::int16_t>(a * 10));
  LAZULI_CASE("checked_astype", lz::checked_astype<std::int8_t>(lz::eval(n)));
  LAZULI_CASE("map", lz::map(positive_or{}, a, b));
  LAZULI_CASE("isclose", isclose(z, z + a / 100, 1e-3, 2e-3));
  LAZULI_CASE("agreement",
              lz::array<bool, 1, Space>{allclose(a, b), allclose(a, b, 0, 9), array_equal(a, a)});
  lz::array<double, 3, Space> first;
  lz::array<double, 3, Space> second;
  lz::array<int, 3, Space> exponent;
  LAZULI_CASE("frexp.0", (lz::tie(first, exponent) = frexp(a), first));
  LAZULI_CASE("frexp.1", exponent);
  LAZULI_CASE("modf.0", (lz::tie(first, second) = modf(a), first));
  LAZULI_CASE("modf.1", second);
  LAZULI_CASE("sin", (lz::tie(first, second) = sincos(a), first), 2);
  LAZULI_CASE("cos", (lz::tie(first, second) = lz::fuse(second, first), first), 2);
  LAZULI_CASE("sin", second, 2);
}

LAZULI_TEST("shifts and joins agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("roll", roll(a, -7, 1));
  LAZULI_CASE("roll.flat", roll(a, 11));
  LAZULI_CASE("roll.axes", roll(a, {1, 4}, axes(2, 0)));
  LAZULI_CASE("pad", pad(a, {{0, 0}, {7, 1}, {2, 13}}, 1.5));
  LAZULI_CASE("pad.edge", pad(a, {{0, 0}, {7, 1}, {2, 13}}, pad_mode::edge));
  LAZULI_CASE("pad.wrap", pad(a, {{0, 0}, {7, 1}, {2, 13}}, pad_mode::wrap));
  LAZULI_CASE("pad.reflect", pad(a, {{0, 0}, {7, 1}, {2, 13}}, pad_mode::reflect));
  LAZULI_CASE("concat", concat(1, a, b(_, slice(2)), n));
  LAZULI_CASE("stack", stack(-2, a, b));
  LAZULI_CASE("diff", lz::diff<2>(a, 1));
}

LAZULI_TEST("indexing by arrays agrees with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("take", take(transpose(a), i * 20));
  LAZULI_CASE("take.axis", take(a, i, 1));
  LAZULI_CASE("take_along_axis", take_along_axis(a, n(slice(1)), 1));
  LAZULI_CASE("gather", gather(a, i, i(0)));
  auto out = a;
  LAZULI_CASE("put", (put(out, reshape(lz::arange(-30, 30, 2), 5, 6), b(0)), out));
  out = a;
  LAZULI_CASE("scatter_add", (scatter_add(out, i, b(0, 0), 1), out), 2);
}
