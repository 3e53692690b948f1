// The positions of one CUDA thread, and how it reads and writes operands there.
#pragma once

#include <lazuli/backend/cuda/packet.hpp>
#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/parameters.hpp>

#include <cstdint>
#include <type_traits>

namespace lazuli::detail {

// Where a tile hangs over an edge it reads the nearest position inside again. Loads then need no
// predicates, and functions see only values that the operands hold. All offsets fit in an int.
template <int Rank, int Lanes, int Runs>
class thread_tile : public device_tile<kernel_operand<Rank>, Lanes, Runs> {
public:
  __device__ __forceinline__ thread_tile(const thread_grid<Rank>& grid,
                                         const kernel_operand<Rank>* operands, std::uint32_t thread)
      : thread_tile::device_tile(operands) {
    locate(grid, thread);
    clip(grid);
  }

  using thread_tile::device_tile::size;
  static constexpr bool reduces = false;

  [[nodiscard]] __device__ __forceinline__ bool empty() const { return empty_; }

  // Whether a position is the tile's own, and does not only repeat another.
  [[nodiscard]] __device__ __forceinline__ bool owns(int k) const {
    return k / Lanes <= last_run_ && lane_at(k) == k % Lanes;
  }

  __device__ __forceinline__ auto cursor() const {
    return table_cursor<thread_tile, kernel_operand<Rank>>{this, &this->peek()};
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ index_t place(const kernel_operand<Rank>& of,
                                                         int k) const {
    if constexpr (std::is_void_v<T>) {
      return of.first + offset<index_t>(of, k);
    } else {
      return reinterpret_cast<index_t>(reinterpret_cast<const T*>(of.data) + offset<int>(of, k));
    }
  }

  template <class T>
  __device__ __forceinline__ tile_values<T, Lanes, Runs> next_elements() {
    const kernel_operand<Rank>& source = this->at(this->take());
    const T* data = reinterpret_cast<const T*>(source.data);
    tile_values<T, Lanes, Runs> values;
    if constexpr (packet<T, Lanes>::movable) {
      if (whole_ && source.access == access::packet) {
#pragma unroll
        for (int run = 0; run < Runs; ++run) {
          values.runs[run] = load_packet<packet<T, Lanes>>(data + run_offset<int>(source, run));
        }
        return values;
      }
    }
    if (Lanes > 1 && source.access == access::one) {
#pragma unroll
      for (int run = 0; run < Runs; ++run) {
        const T value = data[run_offset<int>(source, run)];
#pragma unroll
        for (int lane = 0; lane < Lanes; ++lane) {
          values.runs[run].set(lane, value);
        }
      }
      return values;
    }
#pragma unroll
    for (int k = 0; k < size; ++k) {
      values.runs[k / Lanes].set(k % Lanes, data[offset<int>(source, k)]);
    }
    return values;
  }

  struct positions {
    const thread_tile& tile;
    const kernel_operand<Rank>& source;

    __device__ __forceinline__ index_t operator[](int k) const {
      return tile.template place<void>(source, k);
    }

    // Whether they come in runs of `count` that count up from a multiple of it. Those that the tile
    // does not own may be taken to continue their run.
    [[nodiscard]] __device__ __forceinline__ bool are_aligned_runs(int count) const {
      return tile.first_lane_ <= 0 && source.strides[0] == 1 &&
             (((*this)[0] | (Runs > 1 ? source.step : 0)) & (count - 1)) == 0;
    }
  };

  __device__ __forceinline__ positions next_positions() { return {*this, this->at(this->take())}; }

  template <class T>
  __device__ __forceinline__ void store(int number,
                                        const tile_values<T, Lanes, Runs>& results) const {
    const kernel_operand<Rank>& target = this->at(number);
    T* data = reinterpret_cast<T*>(target.data);
    if constexpr (packet<T, Lanes>::movable) {
      if (whole_ && target.access == access::packet) {
#pragma unroll
        for (int run = 0; run < Runs; ++run) {
          if (run <= last_run_) {
            store_packet(data + run_offset<int>(target, run), results.runs[run]);
          }
        }
        return;
      }
    }
#pragma unroll
    for (int k = 0; k < size; ++k) {
      if (owns(k)) {
        ::new (data + offset<int>(target, k)) T(results[k]);
      }
    }
  }

private:
  // Splits the thread's number into a coordinate on each axis.
  __device__ __forceinline__ void locate(const thread_grid<Rank>& grid, std::uint32_t thread) {
    std::uint32_t in_supertile[2] = {0, 0};
#pragma unroll
    for (int axis = 0; axis < 2 && Rank > 1; ++axis) {
      in_supertile[axis] = thread & ((1U << grid.supertile_bits[axis]) - 1);
      thread >>= grid.supertile_bits[axis];
    }
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      std::uint32_t cell = axis + 1 < Rank ? grid.cells[axis].take_from(thread) : thread;
      if (axis < 2 && Rank > 1) {
        cell = (cell << grid.supertile_bits[axis]) | in_supertile[axis];
      }
      if (Runs > 1 && has_runs_along(grid, axis)) {
        cell += (cell >> grid.spacing_bits << grid.spacing_bits) * (Runs - 1);
      }
      first_[axis] = static_cast<int>(cell);
    }
    first_[0] = first_[0] * Lanes - grid.lead;
  }

  // Finds the part of the tile that lies inside the extents.
  __device__ __forceinline__ void clip(const thread_grid<Rank>& grid) {
    empty_ = first_[0] <= -Lanes;
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      const int beyond = grid.extents[axis] - 1 - first_[axis];
      empty_ = empty_ || beyond < 0;
      if (Runs > 1 && has_runs_along(grid, axis)) {
        last_run_ = (axis == 0 ? beyond / Lanes : beyond) >> grid.spacing_bits;
      }
    }
    first_lane_ = -first_[0];
    last_lane_ = grid.extents[0] - 1 - first_[0];
    whole_ = first_lane_ <= 0 && last_lane_ >= Lanes - 1;
  }

  // Packets repeat across rows only, so that all runs of a tile are clipped alike.
  __device__ __forceinline__ static bool has_runs_along(const thread_grid<Rank>& grid, int axis) {
    return (axis != 0 || Lanes == 1) && (Rank == 1 || axis == grid.run_axis);
  }

  [[nodiscard]] __device__ __forceinline__ int lane_at(int k) const {
    return Lanes == 1 ? 0 : ::min(::max(k % Lanes, first_lane_), last_lane_);
  }

  // Wraps around, because a run may start outside the operand, where offsets need not fit.
  template <class Offset>
  __device__ __forceinline__ static Offset moved(Offset from, int steps, index_t stride) {
    using bits = std::make_unsigned_t<Offset>;
    return static_cast<Offset>(static_cast<bits>(from) +
                               static_cast<bits>(steps) * static_cast<bits>(stride));
  }

  template <class Offset>
  [[nodiscard]] __device__ __forceinline__ Offset run_offset(const kernel_operand<Rank>& of,
                                                             int run) const {
    Offset sum = 0;
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      sum = moved(sum, first_[axis], of.strides[axis]);
    }
    return run == 0 ? sum : moved(sum, ::min(run, last_run_), of.step);
  }

  template <class Offset>
  [[nodiscard]] __device__ __forceinline__ Offset offset(const kernel_operand<Rank>& of,
                                                         int k) const {
    return moved(run_offset<Offset>(of, k / Lanes), lane_at(k), of.strides[0]);
  }

  int first_[Rank]{};
  int first_lane_ = 0;
  int last_lane_ = 0;
  int last_run_ = 0;
  bool whole_ = false;
  bool empty_ = false;
};

} // namespace lazuli::detail
