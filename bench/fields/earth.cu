// Statements from weather, ocean and seismic codes. ../ladder/fields.py has them for the peers.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

namespace bench {
namespace {

constexpr slice inner(1, -1);
constexpr slice earlier(_, -2);
constexpr slice later(2, _);

// By level, latitude and longitude.
auto globe() { return noise_of(60, 721, 1440); }

auto potential_temperature() {
  const auto t = globe();
  const auto p = globe();
  return (250 + 50 * t) * pow(1000 / (200 + 800 * p), 0.286);
}

auto relative_humidity() {
  const auto t = globe();
  const auto q = globe();
  const auto p = noise_of(60, 1, 1);
  const auto saturated = 6.112 * exp(17.67 * (30 * t) / (30 * t + 243.5));
  return clip(0.02 * q * (500 + 500 * p) / (0.622 + 0.00756 * q) / saturated, 0, 1);
}

auto sea_density() {
  const auto t = 30 * globe();
  const auto s = 40 * globe();
  const auto depth = noise_of(60, 1, 1);
  const auto pure = -0.157 + t * (6.79e-2 + t * (-9.1e-3 + t * 1e-4));
  return pure + s * (0.824 + t * (-4.09e-3 + t * 7.6e-5)) - 5.7e-3 * s * sqrt(s) + 20 * depth;
}

auto hydrostatic() {
  const auto density = globe();
  const auto thickness = noise_of(60, 1, 1);
  return cumsum(9.81 * density * thickness, 0);
}

auto vorticity() {
  const auto u = globe();
  const auto v = globe();
  const auto width = cos(noise_of(721, 1));
  const auto flow = u * width;
  return ((roll(v, -1, 2) - roll(v, 1, 2))(_, inner) - (flow(_, later) - flow(_, earlier))) /
         (2 * width(inner));
}

auto arakawa() {
  const auto p = noise_of(6000, 6000);
  const auto q = noise_of(6000, 6000);
  const auto across = [](const auto& a) { return a(_, later) - a(_, earlier); };
  const auto down = [](const auto& a) { return a(later) - a(earlier); };
  const auto plain = across(p)(inner) * down(q)(_, inner) - down(p)(_, inner) * across(q)(inner);
  const auto flux = [&](const auto& a, const auto& b) {
    return across(a(inner) * down(b)) - down(a(_, inner) * across(b));
  };
  return (plain + flux(p, q) - flux(q, p)) / 12;
}

auto zonal_anomaly() {
  const auto t = globe();
  return t - mean(t, 2, lz::keepdims);
}

auto eddy_flux() {
  const auto v = globe();
  const auto t = globe();
  return mean((v - mean(v, 2, lz::keepdims)) * (t - mean(t, 2, lz::keepdims)), 2);
}

auto richardson() {
  const auto theta = globe();
  const auto u = globe();
  const auto v = globe();
  const auto between = 300 + 0.5 * (theta(slice(1, _)) + theta(slice(-1)));
  return 9.81 / between * diff(theta, 0) / (square(diff(u, 0)) + square(diff(v, 0)) + 0.01);
}

auto semi_lagrangian() {
  constexpr index_t n = 6000;
  const auto q = noise_of(n + 4, n + 4);
  const auto dy = 3 * noise_of(n, n);
  const auto dx = 3 * noise_of(n, n);
  const auto i = lz::arange(n)(_, newaxis) + lz::astype<int>(dy);
  const auto j = lz::arange(n) + lz::astype<int>(dx);
  const auto y = dy - floor(dy);
  const auto x = dx - floor(dx);
  return (1 - y) * ((1 - x) * gather(q, i, j) + x * gather(q, i, j + 1)) +
         y * ((1 - x) * gather(q, i + 1, j) + x * gather(q, i + 1, j + 1));
}

auto ocean_mean() {
  const auto t = globe();
  const auto floor_depth = noise_of(721, 1440);
  const auto depth = noise_of(60, 1, 1);
  const auto area = where(depth < floor_depth, cos(noise_of(721, 1)), 0);
  return sum(t * area, {1, 2}) / (sum(area, {1, 2}) + 1);
}

auto acoustic() {
  const auto p = noise_of(6008, 6008);
  const auto old = noise_of(6000, 6000);
  const auto speed = noise_of(6000, 6000);
  const auto at = [&](int y, int x) { return p(tap(4 + y, 9), tap(4 + x, 9)); };
  const auto ring = [&](int r) { return at(r, 0) + at(-r, 0) + at(0, r) + at(0, -r); };
  const auto laplacian =
      -5.694 * at(0, 0) + 1.6 * ring(1) - 0.2 * ring(2) + 0.0254 * ring(3) - 0.00179 * ring(4);
  return 2 * at(0, 0) - old + square(speed) * laplacian;
}

auto staggered_force() {
  const auto xx = noise_of(303, 303, 303);
  const auto xy = noise_of(303, 303, 303);
  const auto xz = noise_of(303, 303, 303);
  const auto density = noise_of(300, 300, 300);
  const auto slope = [](const auto& at) { return 1.125 * (at(2) - at(1)) - (at(3) - at(0)) / 24; };
  const slice here = tap(1, 4);
  return (slope([&](int k) { return xx(here, here, tap(k, 4)); }) +
          slope([&](int k) { return xy(here, tap(k, 4), here); }) +
          slope([&](int k) { return xz(tap(k, 4), here, here); })) /
         (1 + density);
}

auto imaging() {
  const auto source = noise_of(150, 401, 1001);
  const auto receiver = noise_of(150, 401, 1001);
  return sum(source * receiver, 0) / (sum(square(source), 0) + 0.001);
}

auto moveout() {
  const auto traces = noise_of(30000, 2001);
  const auto offset = noise_of(30000, 1);
  const auto speed = noise_of(1500);
  const auto time = sqrt(square(lz::arange<float>(1500)) + square(1000 * offset / (1 + speed)));
  const auto sample = lz::astype<int>(time);
  const auto share = time - floor(time);
  return (1 - share) * take_along_axis(traces, sample) +
         share * take_along_axis(traces, sample + 1);
}

auto semblance() {
  const auto gathers = noise_of(500, 60, 2001);
  return square(sum(gathers, 1)) / (60 * sum(square(gathers), 1));
}

const bool added =
    add_statement("potential_temperature", potential_temperature) &&
    add_statement("relative_humidity", relative_humidity) &&
    add_statement("sea_density", sea_density) && add_statement("hydrostatic", hydrostatic) &&
    add_statement("vorticity", vorticity) && add_statement("arakawa", arakawa) &&
    add_statement("zonal_anomaly", zonal_anomaly) && add_statement("eddy_flux", eddy_flux) &&
    add_statement("richardson", richardson) && add_statement("semi_lagrangian", semi_lagrangian) &&
    add_statement("ocean_mean", ocean_mean) && add_statement("acoustic", acoustic) &&
    add_statement("staggered_force", staggered_force) && add_statement("imaging", imaging) &&
    add_statement("moveout", moveout) && add_statement("semblance", semblance);

} // namespace
} // namespace bench
