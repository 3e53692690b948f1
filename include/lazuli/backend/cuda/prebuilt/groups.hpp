// The threads of a block that share a row, and how they merge their states. A group has as many
// threads as its row needs, which is known only at the launch, so this is built on CUB's warp
// primitives and not on its BlockReduce.
#pragma once

#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/row_parameters.hpp>
#include <lazuli/backend/cuda/prebuilt/shared_memory.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/expr/running.hpp>

#include <cub/util_ptx.cuh>
#include <cub/warp/warp_reduce.cuh>

#include <cstddef>
#include <cstdint>
#include <new>

namespace lazuli::detail {

// A block exchanges the states of up to 256 threads through shared memory, which has 48 KiB.
inline constexpr std::size_t max_state_bytes = 192;

inline unsigned shared_bytes_for(const row_tiling& how, index_t state_size) {
  const int warps = how.threads >> warp_bits;
  const int slots = how.low_bits > 0 ? warps << how.low_bits : warps + how.threads / how.group;
  const int rows = how.tile.square ? how.tile.runs : 1;
  return how.spans_warps() ? static_cast<unsigned>(index_t{slots} * rows * state_size) : 0;
}

template <class State, int Rows>
struct row_states {
  uninitialized<State> rows[Rows];

  __device__ __forceinline__ const State& operator[](int row) const { return rows[row].value; }

  __device__ __forceinline__ void set(int row, const State& value) {
    ::new (&rows[row].value) State(value);
  }

  template <class Op>
  __device__ __forceinline__ void merge(const Op& op, const row_states& other, bool wanted = true) {
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const State both = merged<device_calls>(op, rows[row].value, other[row]);
      set(row, wanted ? both : rows[row].value);
    }
  }
};

// A group that has nothing to merge.
struct one_thread {
  [[nodiscard]] __device__ __forceinline__ static int along() { return 0; }

  template <bool ForAll, class Op, class States>
  __device__ __forceinline__ static void merge(const Op& /*op*/, States& /*states*/) {}
};

class thread_group {
public:
  __device__ __forceinline__ explicit thread_group(const block_layout& block)
      : block_(block),
        number_(((thread() >> block.low_bits) * block.inverse) >> block_layout::inverse_bits),
        along_((thread() >> block.low_bits) - number_ * block.group) {}

  [[nodiscard]] __device__ __forceinline__ int along() const { return along_; }

  // Threads that are left over in the last warp get a cell beyond all rows.
  [[nodiscard]] __device__ __forceinline__ index_t across_cell(index_t block) const {
    const int cell = (number_ << block_.low_bits) + low();
    return cell < block_.cells ? block * block_.cells + cell : INT64_MAX;
  }

  // Leaves the group's totals with its first thread, or with all. The whole block must call it.
  template <bool ForAll, class Op, class State, int Rows>
  __device__ __forceinline__ void merge(const Op& op, row_states<State, Rows>& states) const {
    if constexpr (ForAll && Rows == 1) {
      if (block_.cells == 1) {
        merge_block(op, states);
        return;
      }
    }
    const int lane = thread() % warp_size;
    const int later = ::min((block_.group - along_) << block_.low_bits, warp_size - lane);
#pragma unroll
    for (int gap = 1; gap < warp_size; gap *= 2) {
      if ((block_.gaps & gap) != 0) {
        states.merge(op, from_lane(states, lane + gap), gap < later);
      }
    }
    if (block_.spans_warps) {
      merge_warps<ForAll>(op, states);
    } else if constexpr (ForAll) {
      states = from_lane(states, lane - (along_ << block_.low_bits));
    }
  }

private:
  __device__ __forceinline__ static int thread() { return static_cast<int>(threadIdx.x); }

  [[nodiscard]] __device__ __forceinline__ int low() const {
    return thread() & ((1 << block_.low_bits) - 1);
  }

  template <class States>
  __device__ __forceinline__ static States from_lane(const States& states, int lane) {
    return cub::ShuffleIndex<warp_size>(states, lane, ~0U);
  }

  template <class States>
  __device__ __forceinline__ static States* shared_slots() {
    static_assert(sizeof(States) <= max_state_bytes,
                  "lazuli: the device reduces elements of at most 192 bytes");
    return reinterpret_cast<States*>(shared_memory());
  }

  template <class Op, class States>
  struct merger {
    const Op& op;

    __device__ __forceinline__ States operator()(States a, const States& b) const {
      a.merge(op, b);
      return a;
    }
  };

  // For a group that is the whole block.
  template <class Op, class States>
  __device__ __forceinline__ static void merge_block(const Op& op, States& states) {
    typename cub::WarpReduce<States>::TempStorage none;
    cub::WarpReduce<States> warp(none);
    states = warp.Reduce(states, merger<Op, States>{op});
    auto* slots = shared_slots<States>();
    const int lane = thread() % warp_size;
    if (lane == 0) {
      slots[thread() >> warp_bits] = states;
    }
    __syncthreads();
    const int warps = static_cast<int>(blockDim.x) >> warp_bits;
    states =
        from_lane(warp.Reduce(slots[::min(lane, warps - 1)], merger<Op, States>{op}, warps), 0);
    __syncthreads();
  }

  // The part of a group in each warp has a slot. Groups that lie side by side fill whole warps;
  // any others may share one, and so are counted too.
  template <bool ForAll, class Op, class States>
  __device__ __forceinline__ void merge_warps(const Op& op, States& states) const {
    States* slots = shared_slots<States>() + (block_.low_bits == 0 ? number_ : low());
    if (along_ == 0 || thread() % warp_size == low()) {
      slots[thread() >> warp_bits << block_.low_bits] = states;
    }
    __syncthreads();
    if (ForAll || along_ == 0) {
      const int first = thread() - (along_ << block_.low_bits);
      const int end =
          ::min(first - low() + (block_.group << block_.low_bits), static_cast<int>(blockDim.x));
      states = slots[first >> warp_bits << block_.low_bits];
#pragma unroll 1
      for (int warp = (first >> warp_bits) + 1; warp <= (end - 1) >> warp_bits; ++warp) {
        states.merge(op, slots[warp << block_.low_bits]);
      }
    }
    __syncthreads();
  }

  const block_layout& block_;
  int number_;
  int along_;
};

} // namespace lazuli::detail
