// Lets CUB read and write the elements of a row nest one at a time, in the order of its axes.
#pragma once

#include <lazuli/backend/cuda/prebuilt/row_tile.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/plan/common_subtrees.hpp>

namespace lazuli::detail {

// Entry 1 of the table is a destination, and the operands of the tree follow it.
template <class Frame, class Evaluator>
struct element_access {
  Frame frame{};
  typename Frame::entry operands[2 + Evaluator::facts.operands]{};
  Evaluator evaluator;

  element_access(const row_nest& nest, const row_tiling& how, const Evaluator& tree)
      : evaluator(tree) {
    detail::mark_common_subtrees(tree, nest.operands.first + 2);
    detail::describe(nest, how, frame, operands);
  }

  // A tile of `Count` neighbours in a row.
  template <int Count>
  __device__ __forceinline__ auto tile_at(index_t row, index_t cell) const {
    row_tile<Frame, 1, Count, false> tile(frame, operands);
    tile.template move_across<false>(row);
    tile.template move_along<false>(cell);
    return tile;
  }

  template <class T, class Tile>
  __device__ __forceinline__ auto read(const Tile& place) const {
    tile_for<Tile, Evaluator> tile(place);
    tile.skip(1);
    return tile.template compute<T>(evaluator.load(tile));
  }

  template <class T>
  [[nodiscard]] __device__ __forceinline__ T read(index_t row, index_t i) const {
    return read<T>(tile_at<1>(row, i))[0];
  }

  template <class T>
  __device__ __forceinline__ void write(index_t row, index_t i, const T& value) const {
    packet<T, 1> one;
    one.set(0, value);
    tile_at<1>(row, i).store_rows(1, one);
  }
};

// Reads element i of a nest that is all one row.
template <class T, class Access>
struct read_flat {
  Access elements;

  __device__ __forceinline__ T operator()(index_t i) const {
    return elements.template read<T>(0, i);
  }
};

inline row_tiling single_elements(const row_nest& nest) { return tile_with(nest, {1, 1, false}); }

} // namespace lazuli::detail
