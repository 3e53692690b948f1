// Where a block and a thread are among the block tiles of a statement.
#pragma once

#include <lazuli/backend/cuda/packet.hpp>
#include <lazuli/backend/cuda/prebuilt/block_tile_parameters.hpp>
#include <lazuli/backend/cuda/prebuilt/shared_memory.hpp>

namespace lazuli::detail {

// The block tile of this block, and a thread's cell in it. It keeps each operand's place, since the
// compiler would find it again at every step.
template <int Rank, int Count, bool MayStage = false>
class block_tile_place {
public:
  using entry = block_tile_operand<Rank>;

  __device__ __forceinline__ block_tile_place(const block_tile_grid<Rank>& grid,
                                              const entry* operands)
      : table(operands), grid_(grid) {}

  __device__ __forceinline__ void move_to_block_tile() {
    walk_taken_ = 0;
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      const auto& of = grid_.axes[axis];
      std::uint32_t block = blockIdx.x;
      of.spacing.take_from(block);
      const index_t first = index_t{of.block_tiles.take_from(block)} * of.extent;
      const index_t corner = ::min(first, of.last_corner);
      const int taken = stages_results() ? 0 : static_cast<int>(first - corner);
      walk_taken_ += taken * of.walks;
      taken_[axis] = taken - taken * of.walks;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        corners_[i] = (axis == 0 ? table[i].first : corners_[i]) + corner * table[i].strides[axis];
      }
    }
  }

  // Copies the sources to shared memory. The whole block must call this and the next.
  __device__ __forceinline__ void stage() const {
#pragma unroll
    for (int i = 1; i < Count; ++i) {
      if (table[i].use == role::read) {
        for_each_packet(i, [end = table[i].end](std::byte* here, std::byte* there, int /*first*/,
                                                int /*last*/) { start_staging(here, there, end); });
      }
    }
    finish_staging();
  }

  // Copies the results out of it.
  __device__ __forceinline__ void unstage() const {
    __syncthreads();
    for_each_packet(0, [this](std::byte* here, std::byte* there, int first, int last) {
      if (grid_.splits_sectors != 0 && last - first < packet) {
        prefetch(there);
      }
      copy_part(there, here, first, last);
    });
  }

  [[nodiscard]] __device__ __forceinline__ bool stages_results() const {
    return MayStage && grid_.stages_results != 0;
  }

  // Returns false if the cell lies outside the block tile, or belongs to the one before it.
  __device__ __forceinline__ bool move_to_cell(int number) {
    auto rest = static_cast<std::uint32_t>(number);
    bool own = number < grid_.cells;
    int on_walk = 0;
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      at_[axis] = static_cast<int>(axis + 1 < Rank ? grid_.axes[axis].cells.take_from(rest) : rest);
      on_walk += at_[axis] * grid_.axes[axis].walks;
      own &= at_[axis] >= taken_[axis];
    }
    const int up = (1 << grid_.walk_bits) - 1 - on_walk;
    walked_ = (walk_taken_ + up) >> grid_.walk_bits;
    end_ = (grid_.walk_extent + up) >> grid_.walk_bits;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      offsets_[i] = table[i].origin + walked_ * table[i].walk_step;
#pragma unroll
      for (int axis = 0; axis < Rank; ++axis) {
        offsets_[i] += at_[axis] * table[i].steps[axis];
      }
    }
    return own;
  }

  // Calls `take` with a size, as a type, for each `Runs` steps of the walk and then for each
  // step that is left.
  template <int Runs, class Take>
  __device__ __forceinline__ void walk(const Take& take) {
#pragma unroll 1
    while (walked_ + Runs <= end_) {
      take(std::integral_constant<int, Runs>{});
      walked_ += Runs;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        offsets_[i] += Runs * table[i].walk_step;
      }
    }
    if constexpr (Runs > 1) {
      walk<1>(take);
    }
  }

  // These are for entry i, k steps on from where the walk has got to.
  [[nodiscard]] __device__ __forceinline__ std::byte* staged(int i, int k) const {
    return shared_memory() + (misalignment(i) + offsets_[i] + k * table[i].walk_step);
  }

  // The next bytes of a walk that is contiguous. Reading the words around them takes fewer turns at
  // the banks of shared memory.
  template <class T, int Length>
  __device__ __forceinline__ auto neighbours(int i) const {
    const int offset = misalignment(i) + offsets_[i];
    const auto* around = reinterpret_cast<const std::uint32_t*>(shared_memory() + (offset & ~3));
    struct {
      std::uint32_t words[Length / 4];
    } bytes;
#pragma unroll
    for (int k = 0; k < Length / 4; ++k) {
      bytes.words[k] = __funnelshift_r(around[k], around[k + 1], 8 * static_cast<unsigned>(offset));
    }
    return same_bits<detail::packet<T, Length>>(bytes);
  }

  [[nodiscard]] __device__ __forceinline__ std::byte* target(int i, int k) const {
    return lowest(i) + static_cast<unsigned>(offsets_[i] + k * table[i].walk_step);
  }

  [[nodiscard]] __device__ __forceinline__ index_t position(int i, int k) const {
    index_t sum = corners_[i];
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      sum += (at_[axis] + (grid_.axes[axis].walks * (walked_ + k) << grid_.walk_bits)) *
             table[i].strides[axis];
    }
    return sum;
  }

  const entry* const table;

private:
  static constexpr int packet = packet_bytes;

  [[nodiscard]] __device__ __forceinline__ std::byte* lowest(int i) const {
    auto* address = reinterpret_cast<std::byte*>(corners_[i]); // NOLINT(performance-no-int-to-ptr)
    __builtin_assume(__isGlobal(address) != 0);
    return address;
  }

  [[nodiscard]] __device__ __forceinline__ int misalignment(int i) const {
    return static_cast<int>(corners_[i]) & (packet - 1);
  }

  // Calls `copy` with each packet's two places, and the range of its bytes that the block tile has.
  template <class Copy>
  __device__ __forceinline__ void for_each_packet(int i, const Copy& copy) const {
    const entry& of = table[i];
#pragma unroll 1
    for (auto number = static_cast<int>(threadIdx.x); number < of.packets;
         number += block_threads) {
      auto rest = static_cast<std::uint32_t>(number);
      const auto in_run = static_cast<int>(of.packets_in_run.take_from(rest));
      int from = 0;
      int to = of.start + misalignment(i);
#pragma unroll
      for (int level = 0; level < Rank; ++level) {
        if (level >= of.depth) {
          break;
        }
        const auto index = static_cast<int>(of.outer[level].extent.take_from(rest));
        from += index * of.outer[level].stride;
        to += index * of.outer[level].pitch;
      }
      const int offset = in_run * packet - (to & (packet - 1));
      if (offset < of.run) {
        copy(shared_memory() + (to + offset), lowest(i) + (from + offset), ::max(-offset, 0),
             ::min(of.run - offset, packet));
      }
    }
  }

  const block_tile_grid<Rank>& grid_;
  index_t corners_[Count]{};
  int offsets_[Count]{};
  int taken_[Rank]{}; // how many positions on each axis belong to the block tile before
  int walk_taken_ = 0;
  int at_[Rank]{};
  int walked_ = 0;
  int end_ = 0;
};

} // namespace lazuli::detail
