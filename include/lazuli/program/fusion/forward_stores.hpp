// Computes the values of several steps in the loops of one program. A load of what an earlier step
// has stored becomes that step's value, at the position that stored it. So a stencil of a stencil
// computes its halo again, and a boundary row becomes a choice.
//
// A step may be computed at positions that it does not have, where nothing uses its values. Its
// loads then stay within their regions, and it checks no index.
#pragma once

#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/expr/functions/dependent.hpp>
#include <lazuli/expr/functions/indices.hpp>
#include <lazuli/program/fusion/liveness.hpp>
#include <lazuli/program/number_values.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace lazuli::detail {

// The position that is that of the loops themselves.
inline list_of<index_map> all_axes(int rank) {
  list_of<index_map> axes;
  for (int axis = 0; axis < rank; ++axis) {
    axes.push_back(index_map::of_axis(axis));
  }
  return axes;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the steps' trees, one upon another
class store_forwarder {
public:
  // A load that is left to read memory.
  struct memory_read {
    int step;
    int number;
    index_map address;
  };

  // Beyond this a kernel takes seconds to compile.
  static constexpr int max_values = 5000;

  store_forwarder(const list_of<const program*>& steps, const list_of<region>& regions)
      : steps_(steps), regions_(regions), sources_(steps.size()) {
    for (int step = 0; step < steps.count(); ++step) {
      sources_[step].resize(steps[step]->values.size());
      for (int number = 0; number < steps[step]->values.count(); ++number) {
        find_sources(step, number);
      }
      stores.add(*steps[step], step, [](int /*covered*/) {});
    }
  }

  program made; // its loops are set before any value is asked for
  current_stores stores;
  list_of<memory_read> reads;

  // If so, the program is of no use, and nor would be one for more steps.
  [[nodiscard]] bool has_failed() const { return has_failed_ || made.values.count() > max_values; }

  // The number of a step's evaluation at a position, which is in the terms of the new program.
  int evaluation_of(int step, list_of<index_map> position) {
    std::string key;
    add_to_key(key, step);
    for (const index_map& coordinate : position) {
      add_map(key, coordinate);
    }
    const auto [found, is_new] =
        evaluation_numbers_.try_emplace(std::move(key), evaluations_.count());
    if (is_new) {
      evaluations_.push_back(
          {step, std::move(position), list_of<int>(steps_[step]->values.size(), no_value)});
    }
    return found->second;
  }

  int value_in(int evaluation, int number) {
    if (evaluations_[evaluation].numbers[number] == no_value) {
      const int found = has_failed() ? add(truth_value(false)) : evaluate(evaluation, number);
      evaluations_[evaluation].numbers[number] = found;
    }
    return evaluations_[evaluation].numbers[number];
  }

  index_map map_in(int evaluation, const index_map& map) {
    index_map result{map.offset};
    for (int axis = 0; axis < evaluations_[evaluation].position.count(); ++axis) {
      result.add(evaluations_[evaluation].position[axis], map.strides[axis]);
    }
    for (const index_term& term : map.terms) {
      const int input = value_in(evaluation, term.value);
      result.add(made.values[input].op == operation::position ? made.values[input].map
                                                              : index_map::of_value(input),
                 term.factor);
    }
    return result;
  }

  // Whether the step has that position.
  int is_real(int evaluation) {
    int all = add(truth_value(true));
    for (int axis = 0; axis < evaluations_[evaluation].position.count(); ++axis) {
      all = both(all, inside(evaluations_[evaluation].position[axis],
                             steps_[evaluations_[evaluation].step]->extents[axis]));
    }
    return all;
  }

  int holds_in(int evaluation, const relation& how) {
    int all = add(truth_value(true));
    for (const relation::bound& each : how.bounds) {
      all = both(all, inside(map_in(evaluation, each.coordinate), each.extent));
    }
    return all;
  }

  // The axes of the new program along which an evaluation's position moves.
  [[nodiscard]] unsigned axes_in(int evaluation) const {
    unsigned axes = 0;
    for (const index_map& coordinate : evaluations_[evaluation].position) {
      axes |= axes_of(coordinate);
    }
    return axes;
  }

  int inside(index_map coordinate, index_t extent) {
    return add({operation::inside, nullptr, {}, std::move(coordinate), extent});
  }

  int both(int a, int b) { return a == no_value ? b : add({operation::both, nullptr, {a, b}}); }
  int negation(int of) { return add({operation::negation, nullptr, {of}}); }

  int add(value next) {
    simplify(made, next);
    if (is_plain_bound(next)) {
      resolve_bound(made, next);
    } else if (next.op == operation::inside && is_moved_inside(next)) {
      next = truth_value(true);
    }
    if (next.op == operation::same) {
      return next.arguments[0];
    }
    const auto [found, is_new] = value_numbers_.try_emplace(key_of(next), made.values.count());
    return is_new ? made.add(std::move(next)) : found->second;
  }

private:
  struct source {
    int store;
    relation how;
  };

  struct step_evaluation {
    int step;
    list_of<index_map> position;
    list_of<int> numbers; // in the new program, of the values that it has so far
  };

  void find_sources(int step, int number) {
    const value& load = steps_[step]->values[number];
    if (load.op == operation::load && !stores.in(region_of(load)).empty()) {
      stores.for_each_under({*steps_[step], load}, [&, this](int store, relation how) {
        has_failed_ =
            has_failed_ || how.is == relation::kind::unknown || store_of(store).type != load.type;
        sources_[step][number].push_back({store, std::move(how)});
      });
    }
  }

  [[nodiscard]] const value& store_of(int store) const {
    return steps_[stores.all[store].step]->values[stores.all[store].number];
  }

  int evaluate(int evaluation, int number) {
    const int step = evaluations_[evaluation].step;
    value each = steps_[step]->values[number];
    if (each.op == operation::load) {
      return read(evaluation, number, 0, no_value);
    }
    if (each.op == operation::reduce) {
      if (const int whole = over_whole_row(evaluation); whole != evaluation) {
        return value_in(whole, number);
      }
    }
    for (int& argument : each.arguments) {
      argument = value_in(evaluation, argument);
    }
    each.map = map_in(evaluation, each.map);
    each.guard = each.guard == no_value ? no_value : value_in(evaluation, each.guard);
    if (each.op == operation::check) {
      each.guard = both(each.guard, is_real(evaluation));
    }
    return each.op == operation::move && each.type == symbol_of<wrap_once> ? wrap(std::move(each))
                                                                           : add(std::move(each));
  }

  // A step with reductions has the loops of the new program. A thread can have the result of its
  // own row, and of no other.
  int over_whole_row(int evaluation) {
    const int step = evaluations_[evaluation].step;
    for (int axis = 0; axis < made.rank; ++axis) {
      has_failed_ =
          has_failed_ || (!has_axis(made.reduced_axes, axis) && made.extents[axis] > 1 &&
                          evaluations_[evaluation].position[axis] != index_map::of_axis(axis));
    }
    return evaluation_of(step, all_axes(made.rank));
  }

  // Whether a bound is on a coordinate that a roll or a pad has brought within the same extent.
  [[nodiscard]] bool is_moved_inside(const value& bound) const {
    if (bound.map.terms.count() != 1) {
      return false;
    }
    const value& move = made.values[bound.map.terms[0].value];
    const reach range = move.map.range(made.extents);
    index_map moved = move.map;
    moved.add_term(bound.map.terms[0].value, 1);
    return move.op == operation::move && move.extent == bound.extent && moved == bound.map &&
           range.low >= -move.extent && range.high < 2 * move.extent;
  }

  // A roll of a roll is one roll, so all the ways to a neighbour lead to one position.
  int wrap(value move) {
    if (move.map.terms.count() == 1 && move.map.terms[0].factor == 1) {
      const int inner = move.map.terms[0].value;
      const reach range = move.map.range(made.extents);
      if (made.values[inner].op == operation::move && made.values[inner].type == move.type &&
          made.values[inner].extent == move.extent && range.low >= -move.extent &&
          range.high < 2 * move.extent) {
        move.map.terms.clear();
        index_map further = index_map::of_value(add(std::move(move)));
        further.add_term(inner, -1);
        return add({operation::position, nullptr, {}, further});
      }
    }
    return add(std::move(move));
  }

  // What a load gives where none of its sources before this one has the element.
  int read(int evaluation, int number, int next, int elsewhere) {
    const list_of<source>& all = sources_[evaluations_[evaluation].step][number];
    if (next == all.count()) {
      return read_memory(evaluation, number, elsewhere);
    }
    const int has_it = holds_in(evaluation, all[next].how);
    if (is_truth(made, has_it, false)) {
      return read(evaluation, number, next + 1, elsewhere);
    }
    list_of<index_map> position;
    for (const index_map& coordinate : all[next].how.position) {
      position.push_back(map_in(evaluation, coordinate));
    }
    const int stored =
        rounded(value_in(evaluation_of(stores.all[all[next].store].step, std::move(position)),
                         store_of(all[next].store).arguments[0]));
    if (is_truth(made, has_it, true)) {
      return stored;
    }
    const int other = read(evaluation, number, next + 1, both(elsewhere, negation(has_it)));
    return add({operation::choose, nullptr, {has_it, stored, other}});
  }

  int rounded(int number) {
    value product = made.values[number];
    return try_to_round<float>(product) || try_to_round<double>(product) ? add(std::move(product))
                                                                         : number;
  }

  template <class T>
  static bool try_to_round(value& call) {
    if (call.type == symbol_of<converting<fn::square, T>>) {
      call.arguments = {call.arguments[0], call.arguments[0]};
    } else if (call.type != symbol_of<converting<fn::multiply, T>>) {
      return false;
    }
    call.type = symbol_of<converting<fn::rounded_product, T>>;
    return true;
  }

  // A guard on the address itself is the same for all the evaluations that want the element.
  int read_memory(int evaluation, int number, int elsewhere) {
    const int step = evaluations_[evaluation].step;
    value load = steps_[step]->values[number];
    load.map = map_in(evaluation, load.map);
    load.guard =
        load.guard == no_value ? elsewhere : both(elsewhere, value_in(evaluation, load.guard));
    if (const int real = is_real(evaluation); !is_truth(made, real, true)) {
      const bool only_moves =
          std::all_of(load.map.terms.begin(), load.map.terms.end(), [this](const index_term& term) {
            return made.values[term.value].op == operation::move;
          });
      load.guard =
          both(load.guard,
               only_moves ? is_in_region(load, region_of(steps_[step]->values[number])) : real);
    }
    reads.push_back({step, number, load.map});
    return add(std::move(load));
  }

  int is_in_region(const value& load, int number) {
    const index_t size = load.type->size;
    const index_t start = start_of_region(number);
    index_map element = load.map;
    element.offset = divide_down(load.map.offset - start - regions_[number].low, size);
    for (index_t& stride : element.strides) {
      stride /= size;
    }
    for (index_term& term : element.terms) {
      term.factor /= size;
    }
    const index_t first = load.map.offset - start - element.offset * size;
    return inside(element, (regions_[number].high - first) / size);
  }

  const list_of<const program*>& steps_;
  const list_of<region>& regions_;
  list_of<list_of<list_of<source>>> sources_; // for each step and load, the latest first
  list_of<step_evaluation> evaluations_;
  numbering evaluation_numbers_;
  numbering value_numbers_;
  bool has_failed_ = false;
};
// NOLINTEND(misc-no-recursion)

} // namespace lazuli::detail
