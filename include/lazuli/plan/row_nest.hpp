// Loops that are divided in two: those along which values are combined, and those across.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

#include <cstdint>

namespace lazuli::detail {

// Axes below `reduced` run along the rows that are combined, and the others across them. In place
// of a destination, entry 0 is an unused copy of the operand that matters most.
struct row_nest : loop_nest {
  int reduced;

  [[nodiscard]] const operand& largest_operand() const { return destination(); }
  [[nodiscard]] index_t length() const { return product(0, reduced); }
  [[nodiscard]] index_t rows() const { return product(reduced, rank); }

  // How far apart the largest operand's elements are on an axis.
  [[nodiscard]] index_t spacing(int axis) const {
    const index_t stride = axis < rank ? largest_operand().strides[axis] : 0;
    return stride == 0 ? INT64_MAX : magnitude(stride);
  }

  // The same along the rows. A short inner axis does not count: it cannot occupy a warp.
  [[nodiscard]] index_t spacing_along() const {
    return spacing(reduced > 1 && extents[0] < 32 ? 1 : 0);
  }

  // Whether neighbours in memory belong to one row.
  [[nodiscard]] bool rows_are_tight() const {
    return reduced > 0 && spacing_along() <= spacing(reduced);
  }

  // An operand that is as large as the nest, but runs along another axis than the first.
  [[nodiscard]] const operand* transposed_source() const {
    for (const operand& each : sources()) {
      if (each.is_accessed() && each.in_memory() && size(each) == size() &&
          tightest_axis(*this, each) != 0) {
        return &each;
      }
    }
    return nullptr;
  }

private:
  [[nodiscard]] index_t product(int first, int last) const {
    index_t size = 1;
    for (; first < last; ++first) {
      size *= extents[first];
    }
    return size;
  }
};

inline void find_largest_operand(const loop_nest& nest) {
  operand largest{};
  index_t most = -1;
  for (const operand& each : nest.sources()) {
    // A position counts as half a byte.
    const index_t weight = nest.size(each) / (each.in_memory() ? 1 : 2) * larger(each.size, 1);
    if (each.is_accessed() && weight > most) {
      most = weight;
      largest = each;
    }
  }
  largest.use = role::unused;
  nest.destination() = largest;
}

// Moves a set of axes to the front and drops those of extent 1. The order is otherwise kept.
inline row_nest divide_axes(const loop_nest& loops, unsigned reduced_axes) {
  row_nest nest{loops, 0};
  find_largest_operand(nest);
  for (int axis = 0; axis < nest.rank; ++axis) {
    if (has_axis(reduced_axes, axis)) {
      nest.move_axis(axis, nest.reduced++);
    }
  }
  for (int axis = nest.rank - 1; axis >= 0; --axis) {
    if (nest.extents[axis] == 1) {
      nest.remove_axis(axis);
      nest.reduced -= axis < nest.reduced ? 1 : 0;
    }
  }
  return nest;
}

// Makes axes [first, last) walk the largest operand upward through memory.
inline void follow_largest_operand(row_nest& nest, int first, int last) {
  for (int axis = first; axis < last; ++axis) {
    if (nest.largest_operand().strides[axis] < 0 && nest.size() > 0) {
      nest.reverse_axis(axis);
    }
  }
  nest.sort_axes(first, last, [&](int axis) { return nest.spacing(axis); });
}

inline void merge_like_axes(row_nest& nest) {
  for (int axis = nest.rank - 2; axis >= 0; --axis) {
    if (axis + 1 != nest.reduced && merge_axes(nest, axis) && axis < nest.reduced) {
      --nest.reduced;
    }
  }
}

// For a reduction, whose elements may come in any order.
inline row_nest arrange(const loop_nest& loops, unsigned reduced_axes) {
  row_nest nest = divide_axes(loops, reduced_axes);
  follow_largest_operand(nest, 0, nest.reduced);
  follow_largest_operand(nest, nest.reduced, nest.rank);
  merge_like_axes(nest);
  if (const operand* other = nest.transposed_source();
      other != nullptr && tightest_axis(nest, *other) < nest.reduced) {
    nest.move_axis(tightest_axis(nest, *other), 1);
  }
  return nest;
}

// For a scan, whose rows keep their order.
inline row_nest arrange_in_order(const loop_nest& loops, unsigned scanned_axes) {
  row_nest nest = divide_axes(loops, scanned_axes);
  follow_largest_operand(nest, nest.reduced, nest.rank);
  merge_like_axes(nest);
  return nest;
}

// Gives an operand dense strides on axes [first, last), and returns the next stride.
inline index_t fill_strides(operand& of, const loop_nest& nest, int first, int last,
                            index_t stride = 1) {
  for (; first < last; ++first) {
    of.strides[first] = nest.extents[first] == 1 ? 0 : stride;
    stride *= nest.extents[first];
  }
  return stride;
}

} // namespace lazuli::detail
