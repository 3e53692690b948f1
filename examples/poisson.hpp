// Conjugate gradients for Poisson's equation on a square grid whose edges are held at 0.
#pragma once

#include <lazuli/lazuli.hpp>

namespace lz = lazuli;

template <class T, class Space>
struct conjugate_gradient {
  using grid = lz::array<T, 2, Space>;
  using scalar = lz::array<T, 0, Space>;

  static constexpr lz::slice inner{1, -1}, before{lz::_, -2}, after{2, lz::_};

  grid x, r, p, q;
  scalar rr, pq, next_rr; // they stay in the grids' space, so a step never waits

  // `load` is the right side times the square of the spacing.
  explicit conjugate_gradient(const grid& load) : x(zeros_like(load)), r(x), q(x) {
    r(inner, inner) = load(inner, inner);
    p = r;
    pq = next_rr = rr = sum(r * r);
  }

  // A graph must hold an even number of steps, since two arrays take turns.
  void step() {
    const auto ap = 4 * p(inner, inner) - p(before, inner) - p(after, inner) - p(inner, before) -
                    p(inner, after);
    lz::tie(q(inner, inner), pq) = lz::fuse(ap, sum(p(inner, inner) * ap));
    const auto alpha = rr / pq;
    const auto residual = r - alpha * q;
    lz::tie(r, next_rr) = lz::fuse(residual, sum(square(residual)));
    lz::tie(x, p) = lz::fuse(x + alpha * p, r + next_rr / rr * p);
    swap(rr, next_rr);
  }
};
