// The threads of a block that share a row, and how they merge their states. The size of a group is
// known only at the launch, so this is built on CUB's warp shuffles and not on its BlockReduce.
#pragma once

#include <lazuli/backend/cuda/device_tile.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/plan/fold_tiling.hpp>

#include <cub/util_ptx.cuh>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

namespace lazuli::detail {

// Each warp of a block leaves a state for each of up to 32 rows in shared memory, which has 48 KiB.
inline constexpr std::size_t max_state_bytes = 192;

inline unsigned shared_bytes_for(const fold_tiling& how, index_t state_size) {
  const bool one_warp = how.low_bits + how.group_bits <= warp_bits;
  return one_warp ? 0 : static_cast<unsigned>((how.threads >> warp_bits << how.low_bits) * state_size);
}

// A thread's number is its bits across the rows, then along them, then across again.
class thread_group {
public:
  __device__ __forceinline__ thread_group(int low_bits, int group_bits)
      : low_bits_(low_bits), top_bits_(low_bits + group_bits) {}

  [[nodiscard]] __device__ __forceinline__ int along() const {
    return (thread() & ((1 << top_bits_) - 1)) >> low_bits_;
  }

  [[nodiscard]] __device__ __forceinline__ index_t across_cell(index_t block) const {
    const int each = ::max(static_cast<int>(blockDim.x) >> (top_bits_ - low_bits_), 1);
    return block * each + (thread() >> top_bits_ << low_bits_) + low();
  }

  // Leaves the group's totals with its first thread, or with all. The whole block must call it.
  template <bool ForAll, class Reducer, class State, int Rows>
  __device__ __forceinline__ void merge(const Reducer& with,
                                        uninitialized<State> (&states)[Rows]) const {
    merge_in_warp(with, states);
    if (top_bits_ > warp_bits) {
#pragma unroll
      for (auto& state : states) {
        gather_from_warps(with, state.value);
      }
      merge_in_warp(with, states);
    }
    if constexpr (ForAll) {
      const int leader = (thread() % warp_size >> top_bits_ << top_bits_) + low();
#pragma unroll
      for (auto& state : states) {
        ::new (&state.value) State(from_lane(state.value, leader));
      }
    }
  }

private:
  static constexpr int warp_size = 1 << warp_bits;

  template <class State>
  struct words {
    std::uint32_t items[(sizeof(State) + 3) / 4];
  };

  __device__ __forceinline__ static int thread() { return static_cast<int>(threadIdx.x); }

  [[nodiscard]] __device__ __forceinline__ int low() const {
    return thread() & ((1 << low_bits_) - 1);
  }

  // CUB needs a default constructor, which a user's type may lack.
  template <class State>
  __device__ __forceinline__ static State from_lane(const State& mine, int lane) {
    words<State> plain{};
    std::memcpy(&plain, &mine, sizeof(State));
    plain = cub::ShuffleIndex<warp_size>(plain, lane, ~0U);
    uninitialized<State> theirs;
    std::memcpy(static_cast<void*>(&theirs), &plain, sizeof(State));
    return theirs.value;
  }

  template <class Reducer, class State, int Rows>
  __device__ __forceinline__ void merge_in_warp(const Reducer& with,
                                                uninitialized<State> (&states)[Rows]) const {
#pragma unroll 1
    for (int gap = 1 << low_bits_; gap < 1 << ::min(top_bits_, warp_bits); gap *= 2) {
#pragma unroll
      for (auto& state : states) {
        const State other = from_lane(state.value, thread() % warp_size ^ gap);
        ::new (&state.value) State(merged<device_calls>(with.merge, state.value, other));
      }
    }
  }

  // Deals the totals of the group's warps to the lanes of each.
  template <class Reducer, class State>
  __device__ __forceinline__ void gather_from_warps(const Reducer& with, State& state) const {
    static_assert(sizeof(State) <= max_state_bytes,
                  "lazuli: the device reduces elements of at most 192 bytes");
    alignas(max_alignment) extern __shared__ std::byte exchange[];
    auto* totals = reinterpret_cast<State*>(exchange);
    const int place = thread() % warp_size >> low_bits_;
    if (place == 0) {
      ::new (totals + (thread() >> warp_bits << low_bits_) + low()) State(state);
    }
    __syncthreads();
    const int first = thread() >> top_bits_ << (top_bits_ - warp_bits);
    const int warps = ::min(1 << top_bits_, static_cast<int>(blockDim.x)) >> warp_bits;
    ::new (&state) State(with.identity);
#pragma unroll 1
    for (int warp = place; warp < warps; warp += warp_size >> low_bits_) {
      const State other = totals[((first + warp) << low_bits_) + low()];
      ::new (&state) State(merged<device_calls>(with.merge, state, other));
    }
    __syncthreads();
  }

  int low_bits_;
  int top_bits_;
};

} // namespace lazuli::detail
