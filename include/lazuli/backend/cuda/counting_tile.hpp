// A tile for a pass over nothing but random numbers. Such a pass is bound by its instructions, and
// this tile spends next to none on finding its positions: they are neighbours, and the last tile
// runs on beyond the end.
#pragma once

#include <lazuli/backend/cuda/device_tile.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/plan/fold_nest.hpp>

#include <new>

namespace lazuli::detail {

// Whether every position of a nest counts up along its one row, from a multiple of `size`.
inline bool counts_up(const fold_nest& nest, int size) {
  bool counts = nest.rank == 1;
  for (const operand& each : nest.sources()) {
    if (each.is_accessed()) {
      counts = counts && (each.in_memory() ? each.strides[0] == 0
                                           : each.strides[0] == 1 && each.first % size == 0);
    }
  }
  return counts;
}

template <class Entry, int Lanes, int Runs>
class counting_tile : public device_tile<Entry, Lanes, Runs> {
public:
  using counting_tile::device_tile::size;

  __device__ __forceinline__ counting_tile(const Entry* table, index_t number, index_t length)
      : counting_tile::device_tile(table + 1), table_(table), first_(number * size),
        room_(length - first_) {}

  __device__ __forceinline__ void go_to(int index) { this->seek(table_ + index); }
  [[nodiscard]] __device__ __forceinline__ const Entry& at(int index) const {
    return table_[index];
  }

  struct positions {
    index_t first;

    __device__ __forceinline__ index_t operator[](int k) const { return first + k; }
    [[nodiscard]] __device__ __forceinline__ static bool are_aligned_runs(int /*count*/) {
      return true;
    }
  };

  __device__ __forceinline__ positions next_positions() {
    return {(this->take()->first + first_) & ~index_t{size - 1}}; // which changes no bit
  }

  template <class State, class Op, class Values>
  [[nodiscard]] __device__ __forceinline__ State merge_row(const Op& op, const Values& values,
                                                           int /*row*/) const {
    return room_ >= size ? merge_first<State>(op, values, size)
                         : merge_first<State>(op, values, static_cast<int>(room_));
  }

private:
  template <class State, class Op, class Values>
  __device__ __forceinline__ static State merge_first(const Op& op, const Values& values,
                                                      int count) {
    uninitialized<State> total;
    ::new (&total.value) State(convert<State>(values[0]));
#pragma unroll
    for (int k = 1; k < size; ++k) {
      if (k < count) {
        ::new (&total.value)
            State(merged<device_calls>(op, total.value, convert<State>(values[k])));
      }
    }
    return total.value;
  }

  const Entry* table_;
  index_t first_;
  index_t room_;
};

} // namespace lazuli::detail
