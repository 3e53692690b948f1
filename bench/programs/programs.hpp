// Whole programs, written statement for statement as in NumPy. Each takes its operands from
// `noise(extents...)`, and has a `step` and the `result` of its steps. One that is no
// loop would have all steps but the last dropped, and so has a scope for each.
#pragma once

#include <lazuli/lazuli.hpp>

#include <type_traits>

namespace bench {

namespace lz = lazuli;
using lz::_, lz::index_t, lz::slice;

inline constexpr slice in(1, -1), lo(_, -2), hi(2, _), after(1, _), before(_, -1);

template <class T>
struct jacobi {
  lz::device_array<T, 2> result, b;

  jacobi(const auto& noise, index_t n) : result(noise(n, n)), b(noise(n, n)) {}

  static void sweep(auto& to, const auto& a) {
    to(in, in) = T(0.25) * (a(lo, in) + a(hi, in) + a(in, lo) + a(in, hi));
  }

  void step() {
    sweep(b, result);
    sweep(result, b);
  }
};

template <class T>
struct heat_3d {
  lz::device_array<T, 3> result, b;

  heat_3d(const auto& noise, index_t n) : result(noise(n, n, n)), b(noise(n, n, n)) {}

  static void sweep(auto& to, const auto& a) {
    to(in, in, in) =
        T(0.25) * a(in, in, in) + T(0.125) * (a(lo, in, in) + a(hi, in, in) + a(in, lo, in) +
                                              a(in, hi, in) + a(in, in, lo) + a(in, in, hi));
  }

  void step() {
    sweep(b, result);
    sweep(result, b);
  }
};

// Maxwell's equations on a staggered grid, with a source on the first row.
template <class T>
struct fdtd {
  lz::device_array<T, 2> result, ex, ey;

  fdtd(const auto& noise, index_t n) : result(noise(n, n)), ex(noise(n, n)), ey(noise(n, n)) {}

  void step() {
    auto& hz = result;
    ey(0) = T(0.5);
    ey(after) -= T(0.5) * (hz(after) - hz(before));
    ex(_, after) -= T(0.5) * (hz(_, after) - hz(_, before));
    hz(before, before) -=
        T(0.7) * (ex(before, after) - ex(before, before) + ey(after, before) - ey(before, before));
  }
};

// Two substances that react and diffuse on a torus.
template <class T>
struct gray_scott {
  lz::device_array<T, 2> result, v;

  gray_scott(const auto& noise, index_t n) : result(noise(n, n)), v(noise(n, n)) {}

  static auto laplacian(const auto& a) {
    return eval(roll(a, 1, 0) + roll(a, -1, 0) + roll(a, 1, 1) + roll(a, -1, 1) - 4 * a);
  }

  void step() {
    auto& u = result;
    const auto lu = laplacian(u);
    const auto lv = laplacian(v);
    const auto reaction = eval(T(0.1) * u * v * v);
    u += T(0.16) * lu - reaction + T(0.035) * (1 - u);
    v += T(0.08) * lv + reaction - T(0.1) * v;
  }
};

// Fourth-order horizontal diffusion with limited fluxes, through named temporaries.
template <class T>
struct diffusion_chain {
  static constexpr bool is_one_step = true;

  lz::device_array<T, 3> field, coefficient, result;

  diffusion_chain(const auto& noise, index_t n)
      : field(noise(n + 4, n + 4, 160)), coefficient(noise(n, n, 160)) {}

  void step() {
    const slice core(2, -2);
    const auto laplacian =
        eval(4 * field(in, in) - (field(hi, in) + field(lo, in) + field(in, hi) + field(in, lo)));
    const auto down = eval(laplacian(after, in) - laplacian(before, in));
    const auto flux_down =
        eval(where(down * (field(slice(2, -1), core) - field(slice(1, -2), core)) > 0, 0, down));
    const auto across = eval(laplacian(in, after) - laplacian(in, before));
    const auto flux_across = eval(
        where(across * (field(core, slice(2, -1)) - field(core, slice(1, -2))) > 0, 0, across));
    result = field(core, core) - coefficient * (flux_down(after) - flux_down(before) +
                                                flux_across(_, after) - flux_across(_, before));
  }
};

// The Thomas algorithm for many systems at once, along the last axis.
template <class T>
struct tridiagonal {
  static constexpr bool is_one_step = true;
  static constexpr index_t levels = 160;

  lz::device_array<T, 3> below, middle, above, right, c, result;

  tridiagonal(const auto& noise, index_t n)
      : below(noise(n, n, levels)), middle(noise(n, n, levels) + 3), above(noise(n, n, levels)),
        right(noise(n, n, levels)), c(right.shape()), result(right.shape()) {}

  void step() {
    auto& d = result;
    c(_, _, 0) = above(_, _, 0) / middle(_, _, 0);
    d(_, _, 0) = right(_, _, 0) / middle(_, _, 0);
    for (index_t k = 1; k < levels; ++k) {
      const auto inverse = eval(1 / (middle(_, _, k) - c(_, _, k - 1) * below(_, _, k)));
      c(_, _, k) = above(_, _, k) * inverse;
      d(_, _, k) = (right(_, _, k) - d(_, _, k - 1) * below(_, _, k)) * inverse;
    }
    for (index_t k = levels - 2; k >= 0; --k) {
      d(_, _, k) -= c(_, _, k) * d(_, _, k + 1);
    }
  }
};

// The pressure in a cavity, which sets its boundary rows after each sweep and then finds its
// change.
template <class T>
struct cavity {
  lz::device_array<T, 2> result, load, old;
  lz::device_array<T, 0> change;

  cavity(const auto& noise, index_t n) : result(noise(n, n)), load(noise(n, n)) {}

  void step() {
    auto& p = result;
    for (int sweep = 0; sweep < 20; ++sweep) {
      old = p;
      p(in, in) = T(0.25) * (old(in, hi) + old(in, lo) + old(hi, in) + old(lo, in)) -
                  T(0.001) * load(in, in);
      p(_, -1) = p(_, -2);
      p(0) = p(1);
      p(_, 0) = p(_, 1);
      p(-1) = 0;
    }
    change = sum(abs(p - old));
  }
};

// A step of incompressible flow under a moving lid, by Chorin's projection.
template <class T>
struct lid_flow {
  lz::device_array<T, 2> result, v, p;

  lid_flow(const auto& noise, index_t n) : result(noise(n, n)), v(noise(n, n)), p(noise(n, n)) {}

  static auto across(const auto& a) { return T(0.5) * (a(in, hi) - a(in, lo)); }
  static auto down(const auto& a) { return T(0.5) * (a(hi, in) - a(lo, in)); }
  static auto around(const auto& a) { return a(in, hi) + a(in, lo) + a(hi, in) + a(lo, in); }

  void step() {
    auto& u = result;
    const auto u0 = eval(u);
    const auto v0 = eval(v);
    const auto moved = [&](const auto& a) {
      return a(in, in) - T(0.1) * (u0(in, in) * across(a) + v0(in, in) * down(a)) +
             T(0.1) * (around(a) - 4 * a(in, in));
    };
    u(in, in) = moved(u0);
    v(in, in) = moved(v0);
    const auto divergence = eval(across(u) + down(v));
    for (int sweep = 0; sweep < 8; ++sweep) {
      const auto old = eval(p);
      p(in, in) = T(0.25) * (around(old) - divergence);
      p(_, 0) = p(_, 1);
      p(_, -1) = p(_, -2);
      p(0) = p(1);
      p(-1) = 0;
    }
    u(in, in) -= across(p);
    v(in, in) -= down(p);
    for (auto* const each : {&u, &v}) {
      (*each)(0) = 0;
      (*each)(_, 0) = 0;
      (*each)(_, -1) = 0;
    }
    u(-1) = 1;
    v(-1) = 0;
  }
};

// Calls `add` with the type, the name and the side of each.
template <class Add>
void for_each_program(const Add& add) {
  add(std::type_identity<jacobi<float>>{}, "jacobi", 8192);
  add(std::type_identity<jacobi<double>>{}, "jacobi_f64", 8192);
  add(std::type_identity<fdtd<double>>{}, "fdtd_f64", 4096);
  add(std::type_identity<gray_scott<float>>{}, "gray_scott", 4096);
  add(std::type_identity<heat_3d<float>>{}, "heat_400", 400);
  add(std::type_identity<heat_3d<double>>{}, "heat_120_f64", 120);
  add(std::type_identity<heat_3d<float>>{}, "heat_120", 120);
  add(std::type_identity<diffusion_chain<float>>{}, "chain", 256);
  add(std::type_identity<diffusion_chain<double>>{}, "chain_f64", 256);
  add(std::type_identity<tridiagonal<float>>{}, "tridiagonal", 256);
  add(std::type_identity<tridiagonal<double>>{}, "tridiagonal_f64", 256);
  add(std::type_identity<cavity<double>>{}, "cavity_f64", 201);
  add(std::type_identity<lid_flow<float>>{}, "lid_flow", 257);
}

} // namespace bench
