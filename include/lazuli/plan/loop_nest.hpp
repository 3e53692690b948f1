// A statement as the planner sees it: nested loops over a table of operands.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/operand.hpp>

#include <utility>

namespace lazuli::detail {

// std::span would do, at a tenth of a second for each file that is compiled.
template <class T>
struct range {
  T* first;
  T* last;

  [[nodiscard]] T* begin() const { return first; }
  [[nodiscard]] T* end() const { return last; }
  [[nodiscard]] index_t size() const { return last - first; }
};

using operand_range = range<operand>;

// Axis 0 is the innermost loop. Axes from `rank` on have extent 1 and stride 0.
struct loop_nest {
  int rank;
  index_t extents[max_rank];
  operand_range operands; // the destination, then what is read

  [[nodiscard]] operand& destination() const { return *operands.first; }
  [[nodiscard]] operand_range sources() const { return {operands.first + 1, operands.last}; }

  [[nodiscard, gnu::noinline]] index_t size() const {
    index_t size = 1;
    for (int axis = 0; axis < rank; ++axis) {
      size *= extents[axis];
    }
    return size;
  }

  // How many elements an operand has, apart from its broadcast axes.
  [[nodiscard, gnu::noinline]] index_t size(const operand& of) const {
    index_t size = 1;
    for (int axis = 0; axis < rank; ++axis) {
      size *= of.strides[axis] == 0 ? 1 : extents[axis];
    }
    return size;
  }

  [[nodiscard, gnu::noinline]] detail::reach reach(const operand& of) const {
    detail::reach result;
    for (int axis = 0; axis < rank; ++axis) {
      result.add_axis(extents[axis], of.strides[axis]);
    }
    return result;
  }

  // An operand like this one, but dense and with no memory yet.
  [[nodiscard, gnu::cold, gnu::noinline]] operand dense_like(const operand& like) const {
    operand result{nullptr, 0, like.size, like.type, {}, like.use, 0, 0, nullptr, nullptr, 0, 0};
    index_t stride = 1;
    for (int axis = 0; axis < rank; ++axis) {
      if (like.strides[axis] != 0) {
        result.strides[axis] = stride;
        stride *= extents[axis];
      }
    }
    return result;
  }

  [[gnu::noinline]] void swap_axes(int a, int b) {
    std::swap(extents[a], extents[b]);
    for (operand& each : operands) {
      std::swap(each.strides[a], each.strides[b]);
    }
  }

  // Moves an axis to another place, keeping the order of the rest.
  void move_axis(int from, int to) {
    for (const int step = from < to ? 1 : -1; from != to; from += step) {
      swap_axes(from, from + step);
    }
  }

  void narrow(int axis, index_t first, index_t count) {
    extents[axis] = count;
    for (operand& each : operands) {
      each.advance(first * each.strides[axis]);
    }
  }

  // Orders axes [first, last) by `key(axis)`, and keeps the order of those that are equal.
  template <class Key>
  void sort_axes(int first, int last, const Key& key) {
    for (int sorted = first + 1; sorted < last; ++sorted) {
      for (int axis = sorted; axis > first && key(axis) < key(axis - 1); --axis) {
        swap_axes(axis, axis - 1);
      }
    }
  }

  void reverse_axis(int axis) const {
    for (operand& each : operands) {
      each.advance((extents[axis] - 1) * each.strides[axis]);
      each.strides[axis] = -each.strides[axis];
    }
  }

  void remove_axis(int axis) {
    move_axis(axis, --rank);
    extents[rank] = 1;
    for (operand& each : operands) {
      each.strides[rank] = 0;
    }
  }
};

template <int Rank>
[[gnu::noinline]] loop_nest make_nest(const shape<Rank>& extents, operand_range operands) {
  loop_nest nest{Rank, {}, operands};
  for (int axis = 0; axis < max_rank; ++axis) {
    nest.extents[axis] = axis < Rank ? extents[Rank - 1 - axis] : 1;
  }
  return nest;
}

// The offset of a position that is counted through the axes from `inner` up to `end`.
inline index_t offset_in(const loop_nest& nest, const operand& of, int inner, int end,
                         index_t position) {
  index_t offset = 0;
  for (int axis = inner; axis < end; position /= nest.extents[axis++]) {
    offset += position % nest.extents[axis] * of.strides[axis];
  }
  return offset;
}

// Makes one loop of an axis and the next, if every operand allows.
inline bool merge_axes(loop_nest& nest, int axis) {
  for (const operand& each : nest.operands) {
    if (each.strides[axis + 1] != each.strides[axis] * nest.extents[axis]) {
      return false;
    }
  }
  nest.extents[axis] *= nest.extents[axis + 1];
  nest.remove_axis(axis + 1);
  return true;
}

// Rewrites a nest that is not empty to walk the destination upward through memory, in as few loops
// as every operand allows. At least one loop remains.
LAZULI_OUT_OF_LINE void simplify(loop_nest& nest) {
  const index_t* written = nest.destination().strides;
  for (int axis = nest.rank - 1; axis >= 0; --axis) {
    if (nest.extents[axis] == 1) {
      nest.remove_axis(axis);
    } else if (written[axis] < 0) {
      nest.reverse_axis(axis);
    }
  }
  nest.sort_axes(0, nest.rank, [&](int axis) { return written[axis]; });
  for (int axis = nest.rank - 2; axis >= 0; --axis) {
    merge_axes(nest, axis);
  }
  nest.rank = nest.rank == 0 ? 1 : nest.rank;
}

// The axis after `first` along which an operand is most tightly packed, if that is tighter than
// along `first`; otherwise `first`.
inline int tightest_axis(const loop_nest& nest, const operand& of, int first = 0) {
  int best = first;
  for (int axis = first + 1; axis < nest.rank; ++axis) {
    if (of.strides[axis] != 0 && magnitude(of.strides[axis]) < magnitude(of.strides[best])) {
      best = axis;
    }
  }
  return best;
}

// The axis along which the largest transposed source runs, or 0 if none is transposed.
inline int transposed_axis(const loop_nest& nest) {
  int best = 0;
  index_t most_bytes = 0;
  for (const operand& source : nest.sources()) {
    const int axis = tightest_axis(nest, source);
    if (axis != 0 && nest.size(source) * source.size > most_bytes) {
      best = axis;
      most_bytes = nest.size(source) * source.size;
    }
  }
  return best;
}

} // namespace lazuli::detail
