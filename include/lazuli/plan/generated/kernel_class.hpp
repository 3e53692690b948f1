// All that the source of a generated kernel depends on. It is a program in which every number is
// either a small literal or one of the kernel's parameters, of which only the alignment is known.
#pragma once

#include <lazuli/program/program.hpp>

#include <string>

namespace lazuli::detail {

struct kernel_number {
  index_t known = 0; // the literal, or a power of two that divides the parameter
  index_t parameter = no_value;

  [[nodiscard]] bool is_literal() const { return parameter == no_value; }
  [[nodiscard]] bool is_zero() const { return is_literal() && known == 0; }
};

struct kernel_term {
  int value;
  kernel_number factor;
};

// A value of a program, with the same meaning of `op`, `type`, `arguments` and `guard`.
//
// Loads of one array at small offsets from each other, the taps of a stencil, form a group. Its
// members have the same map, from which each lies a few steps and a few bytes away.
struct instruction {
  operation op;
  const symbol* type;
  list_of<int> arguments;
  int guard;
  kernel_number offset; // for a constant, its parameter
  kernel_number strides[max_rank];
  list_of<kernel_term> terms;
  kernel_number extent;

  int group;            // the first member
  int shifts[max_rank]; // along the axes whose strides are parameters
  index_t displacement;
  index_t alignment; // apart from literal strides and the displacement, a power of two...
  index_t residue;   // ...and the remainder that the address, or a draw's position, leaves by it
  bool rereads;      // what another group loads at about the same time, so that it is in the cache

  unsigned axes;       // those along which its value may change
  unsigned input_axes; // and those along which its terms or its guard may
  int granule;         // along axis 0 it does not change within aligned runs of this length
  int input_granule;

  int original;           // the first instruction that has the same values at other positions...
  int moved[max_rank];    // ...which lie this far from those of their loads' groups
  unsigned unrolled_axes; // the short ones on which it has one place of its original

  [[nodiscard]] bool is_access() const { return op == operation::load || op == operation::store; }

  template <class Visit>
  void for_each_input(const Visit& visit) const {
    detail::visit_inputs(arguments, terms, guard, visit);
  }
};

using kernel_body = list_of<instruction>;

struct axis_class {
  int extent;   // if it is a literal, and otherwise 0
  int at_least; // the extent, rounded down
  int multiple; // a power of two that divides it
};

inline constexpr int max_small_tile = 4;
inline constexpr int max_large_tile = 64;

struct kernel_class {
  int rank = 0;
  unsigned reduced_axes = 0;
  bool wide = false; // whether coordinates and threads are counted in 64 bits
  bool is_fused = false;
  bool splits_sectors = false; // see gaps.hpp
  int max_tile = 0;            // the most positions that one thread may take
  axis_class axes[max_rank]{};
  kernel_body interior; // for whole tiles; empty for a statement that is too small to have any
  kernel_body border;   // for any single position; empty with reductions
  list_of<const symbol*> parameters;
};

// Equal keys mean equal source, given equal threads for reductions.
inline std::string key_of(const kernel_class& kernel) {
  std::string key;
  add_to_key(key, kernel.rank, kernel.reduced_axes, kernel.wide, kernel.is_fused,
             kernel.splits_sectors, kernel.max_tile, kernel.axes, kernel.interior.count(),
             kernel.border.count());
  for (const kernel_body* body : {&kernel.interior, &kernel.border}) {
    for (const instruction& each : *body) {
      add_to_key(key, each.op, each.type, each.guard, each.offset, each.extent, each.group,
                 each.displacement, each.alignment, each.residue, each.rereads, each.granule,
                 each.arguments.count(), each.terms.count());
      for (int axis = 0; axis < kernel.rank; ++axis) {
        add_to_key(key, each.strides[axis], each.shifts[axis]);
      }
      for (const int argument : each.arguments) {
        add_to_key(key, argument);
      }
      for (const kernel_term& term : each.terms) {
        add_to_key(key, term.value, term.factor);
      }
    }
  }
  for (const symbol* type : kernel.parameters) {
    add_to_key(key, type);
  }
  return key;
}

// The greatest power of two, up to `most`, that divides a number.
constexpr index_t alignment_of(index_t number, index_t most) {
  return (number | most) & -(number | most);
}

} // namespace lazuli::detail
