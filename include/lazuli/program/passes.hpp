// The passes, in their order.
#pragma once

#include <lazuli/program/fold_quotients.hpp>
#include <lazuli/program/lower.hpp>
#include <lazuli/program/number_values.hpp>
#include <lazuli/program/resolve_bounds.hpp>
#include <lazuli/program/share_constants.hpp>
#include <lazuli/program/simplify_loops.hpp>
#include <lazuli/program/split_rows.hpp>

namespace lazuli::detail {

// Only here do the values of constants matter, and only which of them are equal.
inline program program_of(const tape& statement) {
  program made = lowering::run(statement);
  fold_quotients(made);
  resolve_bounds(made);
  share_constants(made);
  number_values(made);
  for (value& each : made.values) {
    each.extent = each.op == operation::constant ? 0 : each.extent;
  }
  return made;
}

inline program optimised(program in) {
  fold_quotients(in);
  resolve_bounds(in);
  number_values(in);
  const bool reduces = in.reduced_axes != 0;
  simplify_loops(in);
  if (reduces && in.reduced_axes == 0) { // each row has one element
    number_values(in);
  }
  split_rows(in);
  return in;
}

// An optimised program on the part of its loops that is away from the edges of pads and rolls.
inline program interior_of(const program& whole) {
  program part = whole;
  resolve_bounds(part, whole.extents);
  resolve_bounds(part); // a later margin may have decided an earlier bound
  number_values(part);
  return part;
}

} // namespace lazuli::detail
