// Many slices of one array, shifts and padding, and heavy shared subexpressions.
#include "statement.hpp"

#include <cstdint>

namespace bench {
namespace {

float weight(int k) { return 1.F / static_cast<float>(k + 2); }

template <int Width>
auto filtered(const auto& a) {
  return sum_of<Width * Width>(
      [&](int k) { return weight(k) * a(tap(k / Width, Width), tap(k % Width, Width)); });
}

auto laplacian(const auto& a) {
  const auto at = [&](int y, int x) { return a(tap(y, 3), tap(x, 3)); };
  return at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2) - 4 * at(1, 1);
}

auto periodic_laplacian(const auto& a) {
  return roll(a, 1, 0) + roll(a, -1, 0) + roll(a, 1, 1) + roll(a, -1, 1) - 4 * a;
}

auto stencil27() {
  const auto a = noise_of(400, 400, 400);
  return sum_of<27>(
      [&](int k) { return weight(k) * a(tap(k / 9, 3), tap(k / 3 % 3, 3), tap(k % 3, 3)); });
}

auto star25() {
  const auto a = noise_of(400, 400, 400);
  const auto at = [&](int z, int y, int x) {
    return a(tap(4 + z, 9), tap(4 + y, 9), tap(4 + x, 9));
  };
  return at(0, 0, 0) + sum_of<4>([&](int k) {
           const int r = k + 1;
           return weight(k) * (at(r, 0, 0) + at(-r, 0, 0) + at(0, r, 0) + at(0, -r, 0) +
                               at(0, 0, r) + at(0, 0, -r));
         });
}

auto fir16() {
  const auto a = noise_of(many);
  return sum_of<16>([&](int k) { return weight(k) * a(tap(k, 16)); });
}

auto sobel() {
  const auto a = lz::astype<float>(random<std::uint8_t>(shape{8192, 8192}, 256));
  const auto at = [&](int y, int x) { return a(tap(y, 3), tap(x, 3)); };
  const auto gx = at(0, 2) + 2 * at(1, 2) + at(2, 2) - at(0, 0) - 2 * at(1, 0) - at(2, 0);
  const auto gy = at(2, 0) + 2 * at(2, 1) + at(2, 2) - at(0, 0) - 2 * at(0, 1) - at(0, 2);
  return sqrt(gx * gx + gy * gy);
}

auto life() {
  const auto cells = random<std::uint8_t>(shape{16384, 16384}, 2);
  const auto column = cells + roll(cells, 1, 0) + roll(cells, -1, 0);
  const auto around = column + roll(column, 1, 1) + roll(column, -1, 1) - cells;
  return lz::astype<std::uint8_t>(around == 3 || (around == 2 && cells == 1));
}

auto weno5() {
  const auto u = noise_of<double>(many / 2);
  const auto v = [&](int k) { return u(tap(k, 5)); };
  const auto share = [](double ideal, const auto& curve, const auto& slope) {
    return ideal / square(1e-6 + 13. / 12 * square(curve) + 0.25 * square(slope));
  };
  const auto a = share(0.1, v(0) - 2 * v(1) + v(2), v(0) - 4 * v(1) + 3 * v(2));
  const auto b = share(0.6, v(1) - 2 * v(2) + v(3), v(1) - v(3));
  const auto c = share(0.3, v(2) - 2 * v(3) + v(4), 3 * v(2) - 4 * v(3) + v(4));
  return (a * (2 * v(0) - 7 * v(1) + 11 * v(2)) + b * (5 * v(2) - v(1) + 2 * v(3)) +
          c * (2 * v(2) + 5 * v(3) - v(4))) /
         (6 * (a + b + c));
}

auto runge_kutta() {
  const auto y = noise_of(many);
  const auto growth = noise_of(many);
  const auto slope = [&](const auto& at) { return growth * at * (1 - at); };
  const auto k1 = slope(y);
  const auto k2 = slope(y + 0.05 * k1);
  const auto k3 = slope(y + 0.05 * k2);
  return y + 0.1 / 6 * (k1 + 2 * k2 + 2 * k3 + slope(y + 0.1 * k3));
}

auto upwind() {
  const auto u = noise_of<double>(4096, 8192);
  const auto left = roll(u, 1, 1);
  const auto flux = 0.25 * (u * u + left * left) - 0.5 * maximum(abs(u), abs(left)) * (u - left);
  return u - 0.1 * (roll(flux, -1, 1) - flux);
}

const bool added =
    add_statement("filter5x5", [] { return filtered<5>(noise_of(8192, 8192)); }) &&
    add_statement("filter3x3_f64", [] { return filtered<3>(noise_of<double>(4097, 8191)); }) &&
    add_statement("stencil27", stencil27) && add_statement("star25", star25) &&
    add_statement("fir16", fir16) && add_statement("sobel", sobel) && add_statement("life", life) &&
    add_statement("padded", [] { return laplacian(pad(noise_of(8192, 8192), 1)); }) &&
    add_statement("edge_blur",
                  [] { return filtered<3>(pad(noise_of(8192, 8192), 1, lz::pad_mode::edge)); }) &&
    add_statement("biharmonic", [] { return laplacian(laplacian(noise_of(8192, 8192))); }) &&
    add_statement("biharmonic_rolls",
                  [] { return periodic_laplacian(periodic_laplacian(noise_of(8192, 8192))); }) &&
    add_statement("weno5", weno5) && add_statement("runge_kutta", runge_kutta) &&
    add_statement("upwind", upwind);

} // namespace
} // namespace bench
