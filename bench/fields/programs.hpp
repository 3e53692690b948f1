// Whole programs from the same fields, in the form of ../programs/programs.hpp.
// ../ladder/field_programs.py has them for the peers.
#pragma once

#include "../programs/programs.hpp"

#include <type_traits>

namespace bench {

using plane = lz::device_array<float, 2>;

// On a periodic, staggered grid that rotates.
struct shallow_water {
  plane result, u, v;

  shallow_water(const auto& noise, index_t n)
      : result(noise(n, n)), u(noise(n, n)), v(noise(n, n)) {}

  void step() {
    auto& h = result;
    const auto east = eval(u * (1 + 0.5 * (h + roll(h, -1, 1))));
    const auto north = eval(v * (1 + 0.5 * (h + roll(h, -1, 0))));
    h -= 0.05 * (east - roll(east, 1, 1) + north - roll(north, 1, 0));
    u += 0.01 * v - 0.05 * (roll(h, -1, 1) - h);
    v -= 0.01 * u + 0.05 * (roll(h, -1, 0) - h);
  }
};

// Of the fourth order in space, with a sponge and a point source.
struct acoustic_waves {
  plane result, old, speed, sponge;

  acoustic_waves(const auto& noise, index_t n)
      : result(noise(n, n)), old(noise(n, n)), speed(noise(n - 4, n - 4)),
        sponge(noise(n - 4, n - 4)) {}

  void step() {
    const slice core(2, -2);
    const auto& p = result;
    const auto ring = [&](int r) {
      const slice back(2 - r, -2 - r);
      const slice ahead(2 + r, p.shape(0) - 2 + r);
      return p(back, core) + p(ahead, core) + p(core, back) + p(core, ahead);
    };
    const auto laplacian = eval(4.0 / 3 * ring(1) - ring(2) / 12 - 5 * p(core, core));
    old(core, core) =
        (2 * p(core, core) - old(core, core) + 0.2 * speed * laplacian) * (1 - 0.01 * sponge);
    old(100, 100) += 0.5;
    swap(result, old);
  }
};

// Velocities and stresses on a staggered grid.
struct elastic_waves {
  plane result, vz, xx, zz, xz, stiffness;

  elastic_waves(const auto& noise, index_t n)
      : result(noise(n, n)), vz(noise(n, n)), xx(noise(n, n)), zz(noise(n, n)), xz(noise(n, n)),
        stiffness(noise(n - 2, n - 2)) {}

  void step() {
    auto& vx = result;
    vx(in, in) += 0.3 * (xx(in, hi) - xx(in, in) + xz(in, in) - xz(lo, in));
    vz(in, in) += 0.3 * (xz(in, in) - xz(in, lo) + zz(hi, in) - zz(in, in));
    const auto across = eval(vx(in, in) - vx(in, lo));
    const auto down = eval(vz(in, in) - vz(lo, in));
    xx(in, in) += 0.3 * stiffness * (3 * across + down);
    zz(in, in) += 0.3 * stiffness * (across + 3 * down);
    xz(in, in) += 0.3 * stiffness * (vx(hi, in) - vx(in, in) + vz(in, hi) - vz(in, in));
  }
};

// Beads on springs, by velocity Verlet with a thermostat that rescales.
struct polymer {
  plane result, velocity, force;

  polymer(const auto& noise, index_t n)
      : result(noise(n, 3)), velocity(noise(n, 3)), force(noise(n, 3)) {}

  void step() {
    auto& x = result;
    velocity += 0.01 * force;
    x += 0.02 * velocity;
    const auto bond = eval(roll(x, -1, 0) - x);
    const auto pull = eval(bond * (1 - 0.5 / sqrt(sum(bond * bond, 1, lz::keepdims) + 0.01)));
    force = pull - roll(pull, 1, 0);
    velocity += 0.01 * force;
    const auto temperature = eval(mean(velocity * velocity));
    velocity *= sqrt(0.9 + 0.03 / temperature);
  }
};

// Total variation, by projecting the dual field.
struct denoise {
  plane result, noisy, px, py;

  denoise(const auto& noise, index_t n)
      : result(noise(n, n)), noisy(noise(n, n)), px(noise(n, n)), py(noise(n, n)) {}

  void step() {
    auto& u = result;
    const auto gx = eval(roll(u, -1, 1) - u);
    const auto gy = eval(roll(u, -1, 0) - u);
    const auto norm = eval(1 + 1.25 * sqrt(gx * gx + gy * gy));
    px = (px + 1.25 * gx) / norm;
    py = (py + 1.25 * gy) / norm;
    u = noisy + 0.1 * (px - roll(px, 1, 1) + py - roll(py, 1, 0));
  }
};

// A row for each option, by explicit differences in the logarithm of the price.
struct american_puts {
  static constexpr index_t prices = 401;

  plane result, strike, variance, price;

  american_puts(const auto& noise, index_t n)
      : result(noise(n, prices)), strike(noise(n, 1)), variance(noise(n, 1)),
        price(noise(1, prices)) {}

  void step() {
    auto& v = result;
    const auto held =
        eval(0.999 * v(_, in) + 0.4 * variance * (v(_, hi) - 2 * v(_, in) + v(_, lo)) +
             0.01 * (v(_, hi) - v(_, lo)));
    v(_, in) = maximum(held, strike - price(_, in));
    v(_, 0) = strike(_, 0);
    v(_, -1) = 0;
  }
};

// Expectation and maximisation, for five Gaussians on a line.
struct mixture {
  plane result, variance, weight, x;

  mixture(const auto& noise, index_t n)
      : result(noise(1, 5)), variance(noise(1, 5)), weight(noise(1, 5)), x(noise(n, 1)) {}

  void step() {
    auto& centre = result;
    const auto density =
        eval(weight * exp(-0.5 * square(x - centre) / (variance + 0.01)) / sqrt(variance + 0.01));
    const auto share = eval(density / sum(density, 1, lz::keepdims));
    weight = mean(share, 0, lz::keepdims);
    centre = mean(share * x, 0, lz::keepdims) / weight;
    variance = mean(share * square(x - centre), 0, lz::keepdims) / weight;
  }
};

// With weight decay and a clipped gradient, on a quadratic loss.
struct adam {
  lz::device_array<float> result, first, second, target;

  adam(const auto& noise, index_t n)
      : result(noise(n)), first(noise(n)), second(noise(n)), target(noise(n)) {}

  void step() {
    auto& w = result;
    auto gradient = eval(2 * (w - target));
    const auto norm = eval(sqrt(sum(gradient * gradient)));
    gradient *= minimum(1000 / norm, 1);
    first = 0.9 * first + 0.1 * gradient;
    second = 0.999 * second + 0.001 * gradient * gradient;
    w -= 0.01 * (first / (sqrt(second) + 0.001) + 0.01 * w);
  }
};

template <class Visit>
void for_each_field_program(const Visit& visit) {
  visit(std::type_identity<shallow_water>{}, "shallow_water", 4000);
  visit(std::type_identity<acoustic_waves>{}, "acoustic_waves", 5000);
  visit(std::type_identity<elastic_waves>{}, "elastic_waves", 3000);
  visit(std::type_identity<polymer>{}, "polymer", 4000000);
  visit(std::type_identity<denoise>{}, "denoise", 3000);
  visit(std::type_identity<american_puts>{}, "american_puts", 50000);
  visit(std::type_identity<mixture>{}, "mixture", 5000000);
  visit(std::type_identity<adam>{}, "adam", 25000000);
}

} // namespace bench
