// The positions of one CUDA thread in a row nest, and how it reads and writes operands there.
#pragma once

#include <lazuli/backend/cuda/packet.hpp>
#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/row_parameters.hpp>
#include <lazuli/expr/running.hpp>

#include <cstddef>
#include <new>
#include <type_traits>

namespace lazuli::detail {

// A tile reads the last position of an axis in place of any beyond it, and a thread without a cell
// reads the first cell. Loads then need no predicates, and functions see only values that operands
// hold.
template <class Frame, int Lanes, int Runs, bool Square>
class row_tile : public device_tile<typename Frame::entry, Lanes, Runs> {
  using entry = typename Frame::entry;

public:
  using row_tile::device_tile::size;
  static constexpr int rows = Square ? Runs : 1;
  static constexpr int width = size / rows;
  static constexpr bool reduces = true;

  __device__ __forceinline__ row_tile(const Frame& frame, const entry* table)
      : row_tile::device_tile(table), frame_(frame) {}

  template <bool MayLack = true>
  __device__ __forceinline__ void move_across(index_t cell) {
    has_rows_ = !MayLack || cell < frame_.across.count;
    across_room_ = locate(frame_.across, has_rows_ ? cell : 0, rows, at_ + Frame::along_axes);
  }

  template <bool MayLack = true>
  __device__ __forceinline__ void move_along(index_t cell) {
    leads_ = cell == 0;
    in_row_ = !MayLack || cell < frame_.along.count;
    along_room_ = locate(frame_.along, in_row_ ? cell : 0, width, at_);
  }

  // For the states of a row that was split, which lie along it.
  __device__ __forceinline__ void move_to_part(index_t part) { at_[0] = part; }

  [[nodiscard]] __device__ __forceinline__ bool has_rows() const { return has_rows_; }
  [[nodiscard]] __device__ __forceinline__ bool in_row() const { return in_row_; }

  // Whether the tile has the i-th of its positions along a row.
  [[nodiscard]] __device__ __forceinline__ bool has_along(int i) const {
    return i == 0 || distance_along(i) < along_room_;
  }

  template <class T>
  __device__ __forceinline__ tile_values<T, Lanes, Runs> next_elements() {
    const entry& source = this->at(this->take());
    const std::byte* data = start<T>(source);
    tile_values<T, Lanes, Runs> values;
    if constexpr (packet<T, Lanes>::movable) {
      if ((source.access & packets_along) != 0 && whole_runs()) {
#pragma unroll
        for (int run = 0; run < Runs; ++run) {
          values.runs[run] = load_packet<packet<T, Lanes>>(data + run_offset<T>(source, run));
        }
        return values;
      }
      if (Square && (source.access & packets_across) != 0 && has_across(rows - 1)) {
        packet<T, Lanes> columns[Lanes];
#pragma unroll
        for (int lane = 0; lane < Lanes; ++lane) {
          columns[lane] = load_packet<packet<T, Lanes>>(data + along(lane) * source.along);
        }
#pragma unroll
        for (int k = 0; k < size; ++k) {
          values.set(k, columns[k % Lanes][k / Lanes]);
        }
        return values;
      }
    }
    if (width > 1 && (source.access & tight_along) != 0) {
      return elements<T>(data, sizeof(T), source.across);
    }
    if (width > 1 && (source.access & same_along) != 0) {
      return elements<T>(data, 0, source.across);
    }
    if (rows > 1 && (source.access & same_across) != 0) {
      return elements<T>(data, source.along, 0);
    }
    return elements<T>(data, source.along, source.across);
  }

  // The same with none of the short cuts, for what is too small to pay for compiling them.
  template <class T>
  __device__ __forceinline__ auto elements_of(const entry& source) const {
    return elements<T>(start<T>(source), source.along, source.across);
  }

  __device__ __forceinline__ auto cursor() const {
    return table_cursor<row_tile, entry>{this, &this->peek()};
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ index_t place(const entry& of, int k) const {
    const index_t within = along(k % width) * of.along + across(k / width) * of.across;
    if constexpr (std::is_void_v<T>) {
      return of.first + offset(of) + within;
    } else {
      return reinterpret_cast<index_t>(start<T>(of) + within);
    }
  }

  struct positions {
    const row_tile& tile;
    const entry& source;

    __device__ __forceinline__ index_t operator[](int k) const {
      return tile.template place<void>(source, k);
    }

    // As for a thread_tile.
    [[nodiscard]] __device__ __forceinline__ bool are_aligned_runs(int count) const {
      return source.along == 1 && tile.frame_.along.step == 1 &&
             (((*this)[0] | (Square ? source.across : 0)) & (count - 1)) == 0;
    }
  };

  __device__ __forceinline__ positions next_positions() { return {*this, this->at(this->take())}; }

  template <class T>
  __device__ __forceinline__ void store(int number,
                                        const tile_values<T, Lanes, Runs>& results) const {
    const entry& target = this->at(number);
    if (!has_rows_ || !in_row_) {
      return;
    }
    if ((target.access & same_along) != 0) {
      if (leads_) {
        packet<T, rows> firsts;
#pragma unroll
        for (int row = 0; row < rows; ++row) {
          firsts.set(row, results[row * width]);
        }
        store_rows(number, firsts);
      }
      return;
    }
    std::byte* data = start<T>(target);
    if (store_packets(target, data, results)) {
      return;
    }
    if (Lanes > 1 && (target.access & tight_along) != 0) {
      store_elements(data, sizeof(T), target.across, results);
    } else {
      store_elements(data, target.along, target.across, results);
    }
  }

  // Stores one value for each of the tile's rows.
  template <class T>
  __device__ __forceinline__ void store_rows(int number, const packet<T, rows>& results) const {
    const entry& target = this->at(number);
    std::byte* data = start<T>(target);
    if constexpr (packet<T, rows>::movable) {
      if ((target.access & packets_across) != 0 && has_across(rows - 1)) {
        store_packet(data, results);
        return;
      }
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      store_if(has_across(row), data + across(row) * target.across, results[row]);
    }
  }

  // Merges the values that the tile has on one of its rows.
  template <class State, class Op, class Values>
  [[nodiscard]] __device__ __forceinline__ State merge_row(const Op& op, const Values& values,
                                                           int row) const {
    return row_tile::template merge_where<State, width>(op, values, row * width,
                                                        [&](int i) { return has_along(i); });
  }

  // A reduction within the one that this tile is for.
  template <class Tile, class Node>
  __device__ __forceinline__ static auto reduce(Tile& tile, const Node& node) {
    if (tile.peek().use != role::per_thread) {
      return node.load_stored(tile);
    }
    using state = typename Node::state;
    running<device_calls, typename Node::op, state> totals[size];
#pragma unroll
    for (auto& total : totals) {
      total.start(node.function.identity);
    }
    const row_tile& outer = tile;
#pragma unroll 1
    for (index_t i = 0; i < outer.peek().first; ++i) {
      Tile inner(outer);
      static_cast<row_tile&>(inner)
          .at_[Frame::axes - Frame::per_thread_axes + Node::facts.depth - 1] = i;
      inner.skip(Node::own_operands);
      const auto values = node.child().load(inner);
#pragma unroll
      for (int k = 0; k < size; ++k) {
        totals[k].add(node.function.merge, convert<state>(values[k]));
      }
      if (i % settle_period == settle_period - 1) {
#pragma unroll
        for (auto& total : totals) {
          total.settle();
        }
      }
    }
    tile.skip(Node::facts.operands);
    tile_values<typename Node::value_type, Lanes, Runs> results;
#pragma unroll
    for (int k = 0; k < size; ++k) {
      results.set(k, node.template finish<device_calls>(totals[k].total()));
    }
    return results;
  }

private:
  // More than any tile spans.
  static constexpr index_t far = 1 << 20;

  // Finds the first position of a cell, and returns how far it is from the end of the tile's axis.
  template <int Rank>
  __device__ __forceinline__ static int locate(const cell_grid<Rank>& grid, index_t cell, int count,
                                               index_t* at) {
    index_t room = far;
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) {
      at[axis] = axis + 1 < Rank ? grid.cells[axis].take_from(cell) : cell;
    }
#pragma unroll
    for (int axis = 0; count > 1 && axis < 2 && axis < Rank; ++axis) {
      const auto& tiled = grid.tiled[axis];
      const int in_group = static_cast<int>(at[axis]) & tiled.spacing_mask;
      at[axis] =
          (at[axis] - in_group) * (Rank == 1 ? count : tiled.positions) + in_group * grid.packet;
      room = ::min(room, tiled.extent - at[axis]);
    }
    return static_cast<int>(room);
  }

  [[nodiscard]] __device__ __forceinline__ int distance_along(int i) const {
    return i / Lanes * Lanes * frame_.along.spacing + i % Lanes * frame_.along.step;
  }

  [[nodiscard]] __device__ __forceinline__ bool has_across(int row) const {
    return row == 0 || row * frame_.across.step < across_room_;
  }

  [[nodiscard]] __device__ __forceinline__ index_t along(int i) const {
    return i == 0 ? 0 : static_cast<unsigned>(::min(distance_along(i), along_room_ - 1));
  }

  [[nodiscard]] __device__ __forceinline__ index_t across(int row) const {
    return row == 0 ? 0 : static_cast<unsigned>(::min(row * frame_.across.step, across_room_ - 1));
  }

  // For packets: whether each run lies wholly inside the row or wholly outside it.
  [[nodiscard]] __device__ __forceinline__ bool whole_runs() const {
    return along_room_ % Lanes == 0 || has_along(width - 1);
  }

  [[nodiscard]] __device__ __forceinline__ index_t offset(const entry& of) const {
    index_t sum = 0;
#pragma unroll
    for (int axis = 0; axis < Frame::axes; ++axis) {
      sum += Frame::one_row && axis == Frame::along_axes ? 0 : at_[axis] * of.strides[axis];
    }
    return sum;
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ std::byte* start(const entry& of) const {
    return of.data + (Frame::contiguous ? at_[0] * index_t{sizeof(T)} : offset(of));
  }

  // For packets along the rows.
  template <class T>
  [[nodiscard]] __device__ __forceinline__ index_t run_offset(const entry& of, int run) const {
    if constexpr (Square) {
      return across(run) * of.across;
    } else {
      return has_along(run * Lanes)
                 ? static_cast<unsigned>(distance_along(run * Lanes)) * unsigned{sizeof(T)}
                 : 0;
    }
  }

  template <class T>
  __device__ __forceinline__ static void store_if(bool wanted, std::byte* place, const T& value) {
    if (wanted) {
      ::new (reinterpret_cast<T*>(place)) T(value);
    }
  }

  // Where a stride is a literal 0, the compiler drops the loads that repeat.
  template <class T>
  __device__ __forceinline__ tile_values<T, Lanes, Runs>
  elements(const std::byte* data, index_t along_stride, index_t across_stride) const {
    tile_values<T, Lanes, Runs> values;
#pragma unroll
    for (int k = 0; k < size; ++k) {
      values.set(k, *reinterpret_cast<const T*>(data + across(k / width) * across_stride +
                                                along(k % width) * along_stride));
    }
    return values;
  }

  template <class T>
  __device__ __forceinline__ void store_elements(std::byte* data, index_t along_stride,
                                                 index_t across_stride,
                                                 const tile_values<T, Lanes, Runs>& results) const {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (has_across(row)) {
        std::byte* first = data + across(row) * across_stride;
#pragma unroll
        for (int i = 0; i < width; ++i) {
          store_if(has_along(i),
                   first + index_t{static_cast<unsigned>(distance_along(i))} * along_stride,
                   results[row * width + i]);
        }
      }
    }
  }

  template <class T>
  __device__ __forceinline__ void store_columns(const entry& target, std::byte* data,
                                                const tile_values<T, Lanes, Runs>& results) const {
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) {
      packet<T, Lanes> column;
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        column.set(row, results[row * width + lane]);
      }
      if (has_along(lane)) {
        store_packet(data + along(lane) * target.along, column);
      }
    }
  }

  template <class T>
  __device__ __forceinline__ bool store_packets(const entry& target, std::byte* data,
                                                const tile_values<T, Lanes, Runs>& results) const {
    if constexpr (packet<T, Lanes>::movable) {
      if ((target.access & packets_along) != 0 && whole_runs()) {
#pragma unroll
        for (int run = 0; run < Runs; ++run) {
          if (Square ? has_across(run) : has_along(run * Lanes)) {
            store_packet(data + run_offset<T>(target, run), results.runs[run]);
          }
        }
        return true;
      }
      if (Square && (target.access & packets_across) != 0 && has_across(rows - 1)) {
        store_columns(target, data, results);
        return true;
      }
    }
    return false;
  }

  const Frame& frame_;
  index_t at_[Frame::axes]{};
  int along_room_ = 1;
  int across_room_ = 1;
  bool has_rows_ = true;
  bool in_row_ = true;
  bool leads_ = true;
};

} // namespace lazuli::detail
