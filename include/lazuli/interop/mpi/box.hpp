// A rectangular part of a distributed array, in the indices of the whole.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/traverse.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/fill.hpp>

namespace lazuli {
namespace mpi {

/// One index for each axis.
template <int Rank>
struct point : detail::index_list<Rank> {
  using detail::index_list<Rank>::index_list;
};

template <integer... I>
point(I...) -> point<sizeof...(I)>;

/// Indices do not count from the end: -1 is the ghost before the first element.
template <int Rank>
struct box {
  point<Rank> start;
  lazuli::shape<Rank> shape;

  [[nodiscard]] index_t size() const { return detail::size_of(shape); }

  /// The box moved along each axis, as a stencil's neighbours are.
  template <integer... I>
    requires(sizeof...(I) == Rank)
  [[nodiscard]] box shifted(I... distances) const {
    box moved = *this;
    int axis = 0;
    ((moved.start[axis++] += detail::to_index(distances)), ...);
    return moved;
  }

  /// An expression of the box's shape: each element's index along an axis.
  [[nodiscard]] array_like auto indices(index_t axis) const {
    return lazuli::indices(shape, axis) + start[detail::check_axis("indices", axis, Rank)];
  }

  /// What two boxes have in common, which may be empty.
  friend box operator&(const box& a, const box& b) {
    box both;
    for (int axis = 0; axis < Rank; ++axis) {
      both.start[axis] = detail::larger(a.start[axis], b.start[axis]);
      const index_t end =
          detail::smaller(a.start[axis] + a.shape[axis], b.start[axis] + b.shape[axis]);
      both.shape[axis] = detail::larger(end - both.start[axis], 0);
    }
    return both;
  }

  friend bool operator==(const box&, const box&) = default;
};

} // namespace mpi

namespace detail {

// A box of a layout whose first element has the indices `origin`. An empty one may lie anywhere.
template <int Rank>
layout<Rank> box_layout(const layout<Rank>& whole, const mpi::box<Rank>& part,
                        const mpi::point<Rank>& origin) {
  layout<Rank> result{part.shape, whole.strides, whole.offset};
  for (int axis = 0; axis < Rank && part.size() > 0; ++axis) {
    result.offset += (part.start[axis] - origin[axis]) * whole.strides[axis];
  }
  return result;
}

template <class E, int Rank>
auto part_of(E& e, const mpi::box<Rank>& part) {
  return detail::rewrap<E>(detail::relayout(
      detail::node_of(e), [&](const layout<Rank>& whole) { return box_layout(whole, part, {}); }));
}

} // namespace detail
} // namespace lazuli
