// The next few positions of a thread's walk through a block tile.
#pragma once

#include <lazuli/backend/cuda/prebuilt/block_tile_place.hpp>
#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>

namespace lazuli::detail {

template <class Place, int Runs>
class walk_tile : public device_tile<typename Place::entry, 1, Runs> {
public:
  static constexpr bool reduces = false;

  __device__ __forceinline__ explicit walk_tile(const Place& place)
      : walk_tile::device_tile(place.table), place_(place) {}

  [[nodiscard]] __device__ __forceinline__ static bool owns(int /*k*/) { return true; }

  template <class T>
  __device__ __forceinline__ tile_values<T, 1, Runs> next_elements() {
    const int source = this->take();
    tile_values<T, 1, Runs> values;
    if constexpr (sizeof(T) == 1 && Runs % 4 == 0) {
      if (this->at(source).walk_step == 1) {
        const auto bytes = place_.template neighbours<T, Runs>(source);
#pragma unroll
        for (int k = 0; k < Runs; ++k) {
          values.set(k, bytes[k]);
        }
        return values;
      }
    }
#pragma unroll
    for (int k = 0; k < Runs; ++k) {
      values.set(k, *reinterpret_cast<const T*>(place_.staged(source, k)));
    }
    return values;
  }

  struct positions {
    const Place& place;
    int source;

    __device__ __forceinline__ index_t operator[](int k) const { return place.position(source, k); }
  };

  __device__ __forceinline__ positions next_positions() { return {place_, this->take()}; }

  template <class T>
  __device__ __forceinline__ void store(int target, const tile_values<T, 1, Runs>& results) const {
    if (place_.stages_results()) {
#pragma unroll
      for (int k = 0; k < Runs; ++k) {
        ::new (reinterpret_cast<T*>(place_.staged(target, k))) T(results[k]);
      }
    } else {
#pragma unroll
      for (int k = 0; k < Runs; ++k) {
        ::new (reinterpret_cast<T*>(place_.target(target, k))) T(results[k]);
      }
    }
  }

private:
  const Place& place_;
};

} // namespace lazuli::detail
