// A pass that removes the divisions by which a reshape or a reduction finds its coordinates. Where
// the loops do not yet end at a multiple of the divisor, it splits one so that they do.
#pragma once

#include <lazuli/program/program.hpp>
#include <lazuli/program/simplify.hpp>

namespace lazuli::detail {

// Succeeds if the part of the dividend that the divisor does not divide never carries.
inline bool try_to_fold(const program& in, value& quotient) {
  const index_t by = quotient.extent;
  index_map whole;
  index_map rest = quotient.map;
  for (int axis = 0; axis < in.rank; ++axis) {
    if (rest.strides[axis] % by == 0) {
      whole.strides[axis] = std::exchange(rest.strides[axis], 0) / by;
    }
  }
  for (const index_term& term : rest.terms) {
    if (term.factor % by != 0) {
      return false;
    }
    whole.add_term(term.value, term.factor / by);
  }
  const reach range = rest.range(in.extents);
  whole.offset = divide_down(range.low, by);
  if (whole.offset != divide_down(range.high, by)) {
    return false;
  }
  quotient = {operation::position, nullptr, {}, whole};
  return true;
}

inline bool try_to_split(program& in, const value& quotient) {
  for (int axis = 0; axis < in.rank && in.rank < max_rank && quotient.map.terms.empty(); ++axis) {
    const index_t stride = magnitude(quotient.map.strides[axis]);
    const index_t inner =
        stride != 0 && quotient.extent % stride == 0 ? quotient.extent / stride : 1;
    if (inner > 1 && inner < in.extents[axis] && in.extents[axis] % inner == 0) {
      in.split(axis, inner);
      return true;
    }
  }
  return false;
}

inline void fold_quotients(program& in) {
  for (value& each : in.values) {
    simplify(in, each);
    while (each.op == operation::quotient && !try_to_fold(in, each) && try_to_split(in, each)) {
    }
  }
}

} // namespace lazuli::detail
