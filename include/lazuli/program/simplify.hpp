// Brings one value up to date with what a pass has found out about its inputs.
#pragma once

#include <lazuli/program/program.hpp>

#include <utility>

namespace lazuli::detail {

inline bool is_truth(const program& in, int number, bool truth) {
  return number != no_value && in.values[number].op == operation::truth &&
         (in.values[number].extent != 0) == truth;
}

inline value truth_value(bool truth) { return {.op = operation::truth, .extent = truth ? 1 : 0}; }

inline void simplify_logic(const program& in, value& each) {
  const list_of<int>& of = each.arguments;
  const auto same_as = [&](int number) { each = {operation::same, nullptr, {number}}; };
  if (each.op == operation::negation && in.values[of[0]].op == operation::truth) {
    each = truth_value(is_truth(in, of[0], false));
  } else if (each.op == operation::both &&
             (is_truth(in, of[0], true) || is_truth(in, of[1], false))) {
    same_as(of[1]);
  } else if (each.op == operation::both &&
             (is_truth(in, of[1], true) || is_truth(in, of[0], false))) {
    same_as(of[0]);
  } else if (each.op == operation::choose && in.values[of[0]].op == operation::truth) {
    same_as(of[is_truth(in, of[0], true) ? 1 : 2]);
  }
}

// Its inputs must have been simplified.
inline void simplify(const program& in, value& each) {
  const auto original = [&](int number) {
    return number != no_value && in.values[number].op == operation::same
               ? in.values[number].arguments[0]
               : number;
  };
  for (int& argument : each.arguments) {
    argument = original(argument);
  }
  each.guard = is_truth(in, original(each.guard), true) ? no_value : original(each.guard);
  for (const index_term& term : std::exchange(each.map.terms, {})) {
    if (const value& input = in.values[original(term.value)]; input.op == operation::position) {
      each.map.add(input.map, term.factor);
    } else {
      each.map.add_term(original(term.value), term.factor);
    }
  }
  simplify_logic(in, each);
  if (merges(each.op) && in.reduced_axes == 0) {
    each = {operation::same, nullptr, {each.arguments[each.extent == 0 ? 1 : 0]}};
  }
}

} // namespace lazuli::detail
