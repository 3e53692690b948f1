// A tile for a sweep over nothing but random numbers. Such a sweep is bound by its instructions,
// and this tile spends next to none on finding its positions: they are neighbours, and the last
// tile runs on beyond the end.
#pragma once

#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <cstdint>

namespace lazuli::detail {

// Whether every position of a nest counts up along its one row, from a multiple of `size`.
inline bool counts_up(const row_nest& nest, int size) {
  bool counts = nest.rank == 1;
  for (const operand& each : nest.sources()) {
    if (each.is_accessed()) {
      counts = counts && (each.in_memory() ? each.strides[0] == 0
                                           : each.strides[0] == 1 && each.first % size == 0);
    }
  }
  return counts;
}

// Whether every position of such a nest is below `end`.
inline bool stays_below(const row_nest& nest, index_t end) {
  bool below = true;
  for (const operand& each : nest.sources()) {
    below = below && (!each.is_accessed() || each.in_memory() ||
                      (each.first >= 0 && each.first <= end - nest.size()));
  }
  return below;
}

// A Counter must hold the number of each run of Lanes positions.
template <class Entry, int Lanes, int Runs, class Counter>
class counting_tile : public device_tile<Entry, Lanes, Runs> {
public:
  using counting_tile::device_tile::size;

  __device__ __forceinline__ counting_tile(const Entry* table, index_t number, index_t length)
      : counting_tile::device_tile(table), number_(static_cast<Counter>(number)),
        room_(length - number * size) {}

  struct positions {
    Counter first_run;

    __device__ __forceinline__ index_t operator[](int k) const {
      return static_cast<index_t>(std::uint64_t{first_run | static_cast<Counter>(k / Lanes)} *
                                  Lanes) +
             k % Lanes;
    }
    [[nodiscard]] __device__ __forceinline__ static bool are_aligned_runs(int /*count*/) {
      return true;
    }
  };

  __device__ __forceinline__ positions next_positions() {
    // Counting in runs tells the compiler that the low bits of a position are known, and perhaps
    // its high ones.
    const auto first =
        static_cast<Counter>(static_cast<std::uint64_t>(this->at(this->take()).first) / Lanes);
    return {(first + number_ * Runs) & ~Counter{Runs - 1}};
  }

  template <class State, class Op, class Values>
  [[nodiscard]] __device__ __forceinline__ State merge_row(const Op& op, const Values& values,
                                                           int /*row*/) const {
    const auto merge = [&](int count) {
      return counting_tile::template merge_where<State, size>(op, values, 0,
                                                              [=](int i) { return i < count; });
    };
    return room_ >= size ? merge(size) : merge(static_cast<int>(room_));
  }

private:
  Counter number_;
  index_t room_;
};

} // namespace lazuli::detail
