// A D2Q9 lattice Boltzmann fluid with periodic edges. A step is one kernel, which reads and writes
// each population once.
#pragma once

#include <lazuli/lazuli.hpp>

#include <cuda/std/tuple>

#include <utility>

namespace lz = lazuli;

// K numbers the nine directions, by rows of a 3 x 3 square.
template <class Space, int... K>
struct lattice {
  template <int Direction>
  static constexpr int cx = Direction % 3 - 1;
  template <int Direction>
  static constexpr int cy = Direction / 3 - 1;

  template <int Direction>
  LAZULI_FN static float equilibrium(float density, float ux, float uy) {
    constexpr float weight =
        (cx<Direction> == 0 ? 4.F : 1.F) * (cy<Direction> == 0 ? 4.F : 1.F) / 36;
    const float along = 3 * (cx<Direction> * ux + cy<Direction> * uy);
    return weight * density * (1 + along + 0.5F * along * along - 1.5F * (ux * ux + uy * uy));
  }

  struct collide {
    float rate;

    template <class... Float>
    LAZULI_FN auto operator()(Float... f) const {
      const float density = (f + ...);
      const float ux = ((cx<K> * f) + ...) / density;
      const float uy = ((cy<K> * f) + ...) / density;
      return cuda::std::tuple(f + rate * (equilibrium<K>(density, ux, uy) - f)...);
    }
  };

  lz::array<float, 3, Space> f, next;
  float rate;

  lattice(const lz::array<float, 2, Space>& ux, const lz::array<float, 2, Space>& uy,
          float viscosity)
      : f(sizeof...(K), ux.shape(0), ux.shape(1)), next(f.shape()),
        rate(1 / (3 * viscosity + 0.5F)) {
    lz::tie(f(K)...) = lz::fuse(lz::map<equilibrium<K>>(1.F, ux, uy)...);
  }

  void step() {
    lz::tie(next(K)...) = lz::map(collide{rate}, roll(f(K), {cy<K>, cx<K>}, lz::axes(0, 1))...);
    swap(f, next);
  }

  [[nodiscard]] auto ux() const { return ((cx<K> * f(K)) + ...) / (f(K) + ...); }
};

template <class Space>
using d2q9 = lattice<Space, 0, 1, 2, 3, 4, 5, 6, 7, 8>;
