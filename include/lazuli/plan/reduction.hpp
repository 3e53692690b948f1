// A reduction as the planner sees it, and the questions that it asks about one.
#pragma once

#include <lazuli/base/rearrange.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/plan/common_subtrees.hpp>
#include <lazuli/plan/compound.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <cstdint>
#include <utility>

namespace lazuli::detail {

struct reduction {
  enum class way : std::uint8_t {
    skipped,    // nothing needs it
    per_thread, // inside the loop of its parent
    pending,    // in a sweep that is still to run
    stored,
    duplicate // its results are those of `original`
  };

  loop_nest nest; // its results, its states, and then the operands of its source
  unsigned reduced_axes;
  int inside; // how many of the next reductions lie within it
  int height; // the most that lie within it one inside another
  int cost;   // of its source
  const void* evaluator;
  const void* type;
  bool (*same_functions)(const void*, const void*);
  const reduction* parent; // the one that it lies within, if any

  const reduction* first_equal = nullptr; // itself, if none before it gives the same results
  reduction* original = nullptr;
  way how = way::skipped;
  scratch memory;

  [[nodiscard]] operand& result() const { return nest.operands.first[0]; }
  [[nodiscard]] operand& states() const { return nest.operands.first[1]; }
  [[nodiscard]] operand_range sources() const {
    return {nest.operands.first + 2, nest.operands.last};
  }

  [[nodiscard]] bool is_stored() const {
    return (original == nullptr ? how : original->how) == way::stored;
  }

  // Whether neither it nor one that it lies within has been stored.
  [[nodiscard]] bool is_needed() const {
    const reduction* outer = this;
    while (outer != nullptr && !outer->is_stored()) {
      outer = outer->parent;
    }
    return outer == nullptr;
  }

  [[nodiscard]] index_t length() const {
    return product_over(reduced_axes, nest.extents, nest.rank);
  }
  [[nodiscard]] index_t rows() const {
    return product_over(~reduced_axes, nest.extents, nest.rank);
  }

  // The dense array of results, by the axes of `nest`.
  [[nodiscard]] operand dense_results() const {
    operand dense = result();
    dense.first = 0;
    index_t stride = 1;
    for (int axis = 0; axis < max_rank; ++axis) {
      const bool kept = !has_axis(reduced_axes, axis) && nest.extents[axis] != 1;
      dense.strides[axis] = kept ? stride : 0;
      stride *= kept ? nest.extents[axis] : 1;
    }
    return dense;
  }

  // Whether the two differ only by axes of extent 1.
  [[nodiscard]] bool has_loops_of(const reduction& other) const {
    axis_map map;
    bool same = pair_axes(nest, every_axis, other.nest, every_axis, map);
    for (int axis = 0; axis < nest.rank; ++axis) {
      same = same && (map.from[axis] < 0 ||
                      has_axis(reduced_axes, axis) == has_axis(other.reduced_axes, map.from[axis]));
    }
    return same;
  }
};

// A statement with reductions, and what its back end can do with them.
struct reducing : compound {
  range<reduction> reductions; // each before those inside it
  operand* spare; // as long as the table: for planning one launch while another is held
  // Computes the reductions whose results are marked as written, and any outputs that are.
  void (*run_sweep)(const reducing&, row_nest&);
  // Runs the whole statement a row at a time, or returns false if it cannot. It may be null.
  bool (*run_by_rows)(const reducing&, row_nest&);

  // The same for one element-wise kernel, in which the reductions are unrolled.
  bool (*run_unrolled)(const reducing&) = nullptr;

  // Up to this many bytes, the results of an inner reduction that is too long to unroll are stored.
  index_t stored_before_looping = 0;

  bool has_scans = false; // along the reduced axis, which must then keep its direction
};

// Finds which axis of a reduction moves with each axis of the loops around it. That fails if its
// results have been sliced or reshaped; they may have been permuted and broadcast.
inline bool follow_results(const reduction& inner, const operand& result, const loop_nest& around,
                           axis_map& map) {
  const operand dense = inner.dense_results();
  unsigned found = 0;
  index_t covered = 1;
  for (int outer = 0; outer < around.rank; ++outer) {
    for (int axis = 0; axis < max_rank && result.strides[outer] != 0; ++axis) {
      if (dense.strides[axis] == result.strides[outer] && !has_axis(found, axis) &&
          inner.nest.extents[axis] == around.extents[outer]) {
        map.from[outer] = axis;
        found |= 1U << axis;
        covered *= around.extents[outer];
      }
    }
    if (result.strides[outer] != 0 && map.from[outer] < 0) {
      return false;
    }
  }
  return result.first == 0 && covered == inner.rows();
}

inline bool same_results(const reduction& a, const reduction& b) {
  bool same = a.type == b.type && a.same_functions(a.evaluator, b.evaluator) &&
              same_operands(a.sources().first, b.sources().first, a.sources().size());
  for (int i = 0; same && i <= a.inside; ++i) {
    const reduction& one = (&a)[i];
    const reduction& other = (&b)[i];
    same =
        one.reduced_axes == other.reduced_axes && same_value(one.nest.extents, other.nest.extents);
  }
  return same;
}

// The library's operators have one identity each, whose padding might differ.
template <class State, class Op, class Finish>
bool same_value(const reducer<State, Op, Finish>& a, const reducer<State, Op, Finish>& b) {
  return detail::same_value(a.merge, b.merge) && detail::same_value(a.finish, b.finish) &&
         (!reducer<State, Op, Finish>::from_user || detail::same_value(a.identity, b.identity));
}

template <class Evaluator>
bool same_functions(const void* a, const void* b) {
  return detail::same_evaluator(*static_cast<const Evaluator*>(a),
                                *static_cast<const Evaluator*>(b), children_of<Evaluator>());
}

// Marks common subtrees in the order of a sweep: first the reductions that it computes, then the
// outputs.
template <class Root, int... N>
void mark_common_subtrees_of_sweep(const Root& root, operand* table,
                                   std::integer_sequence<int, N...> /*each*/) {
  if constexpr (has_common_subtrees<Root>) {
    common_subtree_marker<common_subtrees_t<Root>> marker;
    const auto visit = [&](const auto& member) {
      if (table[member.entry].use == role::written) {
        marker.visit(member.node.child(), table + member.entry + member.node.own_operands);
      }
    };
    (visit(detail::reduction_at<N>(root)), ...);
    marker.visit(root, table + 1);
  }
}

} // namespace lazuli::detail
