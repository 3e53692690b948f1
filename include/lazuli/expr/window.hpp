// The node through which a tree is read at other positions than the statement's. Each coordinate of
// the source is a strided function of the statement's position, and along the free axes the node's
// parent adds what it computes. The value at a position is a reader, which takes those moves.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/point.hpp>

#include <cstdint>
#include <utility>

namespace lazuli::detail {

// The coordinates of a Bounded window may lie outside its source. They are its first operands.
template <class Source, int Free, bool Bounded>
struct window_evaluator {
  static constexpr int bounds = Bounded ? Free : 0;
  // A reduction within it runs first, as a scan does.
  static constexpr tree_facts facts{.sizes = Source::facts.sizes,
                                    .operands = bounds + Source::facts.operands,
                                    .cost = 1 + Source::facts.cost,
                                    .staged = Source::facts.staged + Source::facts.reductions,
                                    .copies = Source::facts.copies,
                                    .reshapes = Source::facts.reshapes,
                                    .windows = 1,
                                    .unportable = Source::facts.unportable};

  Source source;
  per_axis<Free> extents;
  per_axis<Free> steps[larger(Source::facts.operands, 1)];

  template <class Cursor>
  struct reader {
    const window_evaluator* window;
    Cursor cursor;
    int entry;
    int k;

    LAZULI_INLINE reader operator[](int position) const {
      return {window, cursor, entry, position};
    }

    LAZULI_EITHER_SPACE
    [[nodiscard]] LAZULI_INLINE index_t coordinate(int axis) const {
      return cursor.template place<void>(entry + axis, k);
    }

    [[nodiscard]] LAZULI_INLINE bool is_inside() const {
      bool inside = true;
      for (int axis = 0; axis < bounds; ++axis) {
        inside &= static_cast<std::uint64_t>(coordinate(axis)) <
                  static_cast<std::uint64_t>(window->extents.along[axis]);
      }
      return inside;
    }

    [[nodiscard]] LAZULI_INLINE auto value(const per_axis<Free>& moves) const {
      point_tile<Cursor, Free> point(cursor, entry + bounds, k, moves, window->steps);
      return window->source.load(point)[0];
    }
  };

  template <class Cursor>
  [[nodiscard]] LAZULI_INLINE reader<Cursor> read_from(const Cursor& cursor, int entry = 0) const {
    return {this, cursor, entry, 0};
  }

  LAZULI_EITHER_SPACE
  template <class Tile>
  LAZULI_INLINE auto load(Tile& tile) const {
    const auto readers = read_from(tile.cursor());
    tile.skip(facts.operands);
    return readers;
  }
};

// Takes an operand from the loops of a window's source to those around the window. `coordinates`
// has a position for each axis of the source.
LAZULI_OUT_OF_LINE void reframe(operand& each, const index_t* extents, int rank,
                                const operand* coordinates) {
  const operand before = each;
  reach read;
  bool empty = false;
  for (index_t& stride : each.strides) {
    stride = 0;
  }
  for (int axis = 0; axis < rank; ++axis) {
    const index_t stride = before.strides[rank - 1 - axis];
    read.add_axis(extents[axis], stride);
    empty = empty || extents[axis] == 0;
    each.advance(coordinates[axis].first * stride);
    for (int outer = 0; outer < max_rank; ++outer) {
      each.strides[outer] += coordinates[axis].strides[outer] * stride;
    }
  }
  if (each.in_memory() && each.use == role::read && !each.is_windowed()) {
    each.lowest = before.data == nullptr || empty ? nullptr : before.data + read.low * each.size;
    each.span = (read.high - read.low + 1) * each.size;
  }
}

template <class Source, int Free, bool Bounded, int Rank>
struct window_node {
  using value_type = typename Source::value_type;
  using space = typename Source::space;
  using evaluator = window_evaluator<typename Source::evaluator, Free, Bounded>;
  static constexpr int rank = Rank;
  static constexpr int from = Source::rank;

  Source source;
  axes<Free> free;
  detail::layout<Rank> coordinates[larger(from, 1)];

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return coordinates[0].shape; }

  // Makes an axis of the source move with one of the window's, starting at `first`.
  void follow(int axis, int outer, index_t first = 0) {
    coordinates[axis].strides[outer] = 1;
    coordinates[axis].offset = first;
  }

  template <class Change>
  [[nodiscard]] auto with_layouts(const Change& change) const {
    constexpr int to = decltype(change(coordinates[0]).shape)::rank;
    window_node<Source, Free, Bounded, to> changed{source, free, {}};
    for (int axis = 0; axis < larger(from, 1); ++axis) {
      changed.coordinates[axis] = change(coordinates[axis]);
    }
    return changed;
  }

  template <class Other>
  [[nodiscard]] auto with_source(Other other) const {
    window_node<Other, Free, Bounded, Rank> changed{std::move(other), free, {}};
    for (int axis = 0; axis < larger(from, 1); ++axis) {
      changed.coordinates[axis] = coordinates[axis];
    }
    return changed;
  }

  evaluator lower(operand*& next) const {
    operand positions[larger(from, 1)];
    for (operand* each = positions; const auto& coordinate : coordinates) {
      add_operand(each, coordinate);
    }
    for (int i = 0; i < evaluator::bounds; ++i) {
      *next = positions[free[i]];
      next++->in_interior = source.shape()[static_cast<int>(free[i])] + 1;
    }
    operand* const first = next;
    evaluator made{source.lower(next), {}, {}};
    for (int i = 0; i < Free; ++i) {
      made.extents.along[i] = source.shape()[static_cast<int>(free[i])];
      for (const operand* each = first; each != next; ++each) {
        made.steps[each - first].along[i] =
            each->strides[from - 1 - free[i]] * larger(each->size, 1);
      }
    }
    for (operand* each = first; each != next; ++each) {
      reframe(*each, source.shape().begin(), from, positions);
      each->in_interior = Bounded ? each->in_interior : operand::read_at_indices;
    }
    return made;
  }
};

// A window in which every coordinate is 0 so far.
template <bool Bounded, class Source, int Free, int Rank>
auto make_window(Source source, const axes<Free>& free, const shape<Rank>& extents) {
  check_shape(extents, sizeof(typename Source::value_type));
  window_node<Source, Free, Bounded, Rank> made{std::move(source), free, {}};
  for (layout<Rank>& coordinate : made.coordinates) {
    coordinate.shape = extents;
  }
  return made;
}

template <int Count>
constexpr axes<Count> leading_axes() {
  axes<Count> list;
  for (int axis = 0; axis < Count; ++axis) {
    list[axis] = axis;
  }
  return list;
}

} // namespace lazuli::detail
