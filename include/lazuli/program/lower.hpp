// Turns a tape into a program. Windows become index maps, the pieces of a join become guarded
// loads, and short reductions are unrolled.
#pragma once

#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/program/program.hpp>
#include <lazuli/program/tape.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

// An operand that has no memory, as in `explain`, gets an address far from all others.
constexpr index_t address_for_operand(int entry) { return index_t{entry + 1} << 48; }

constexpr int operand_without_address(index_t address) {
  return static_cast<int>((address + address_for_operand(0) / 2) / address_for_operand(0)) - 1;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tree
class lowering {
public:
  static program run(const tape& statement) { return lowering(statement).outputs(); }

private:
  // Where a subtree is evaluated.
  struct scope {
    const index_map* axes; // the coordinates of the loops that its operands have strides for
    int guard = no_value;
    const tape_node* window = nullptr; // the innermost that it lies in
    const index_map* moves = nullptr;  // along that window's free axes
    const scope* outer = nullptr;      // the scope around that window
  };

  explicit lowering(const tape& statement)
      : tape_(statement), constants_(statement.nodes.size(), no_value) {}

  program outputs() {
    index_map axes[max_rank];
    made_.rank = tape_.outer.rank;
    made_.reduced_axes = tape_.outer.reduced_axes;
    for (int axis = 0; axis < made_.rank; ++axis) {
      made_.extents[axis] = larger(tape_.outer.extents[axis], 1);
      axes[axis].strides[axis] = 1;
      rows_are_empty_ = rows_are_empty_ || tape_.outer.extents[axis] == 0;
    }
    for (int axis = 0; axis < made_.rank && rows_are_empty_; ++axis) {
      made_.extents[axis] = has_axis(made_.reduced_axes, axis) ? 1 : made_.extents[axis];
    }
    if (tape_.nodes[0].kind == node_kind::selection) {
      add_selection(tape_.nodes.data(), {axes});
    }
    for (const tape_node& each : tape_.nodes) {
      const bool is_output = each.kind == node_kind::output;
      if ((is_output || each.kind == node_kind::reduce) && role_of(&each) == role::written) {
        value store = access(operation::store, &each, {axes});
        store.arguments = {is_output ? converted(each.type, &each + 1, {axes})
                                     : lower_reduction(&each, {axes})};
        made_.add(std::move(store));
      }
    }
    return std::move(made_);
  }

  [[nodiscard]] role role_of(const tape_node* node) const { return tape_.table[node->operand].use; }

  [[nodiscard]] const tape_node* after(const tape_node* node) const {
    return tape_.nodes.data() + node->end;
  }

  // An operand's position, or with a `unit` of its size, how many bytes it is from its first.
  [[nodiscard]] index_map map_of(int entry, const scope& in, index_t unit = 1) const {
    const operand& of = tape_.table[entry];
    index_map map{of.first};
    for (int axis = 0; axis < max_rank; ++axis) {
      map.add(in.axes[axis], of.strides[axis] * unit);
    }
    for (const scope* each = &in; each->window != nullptr; each = each->outer) {
      const tape_node& window = *each->window;
      const index_t within = entry - window.operand - window.bounds;
      for (int axis = 0; axis < window.count; ++axis) {
        map.add(each->moves[axis], window.steps[within * window.count + axis]);
      }
    }
    return map;
  }

  [[nodiscard]] value access(operation op, const tape_node* node, const scope& in) const {
    const operand& of = tape_.table[node->operand];
    value made{op, node->type, {}, map_of(node->operand, in, of.size), 0, in.guard, of.storage};
    made.map.offset +=
        (of.data != nullptr ? address_of(of) : address_for_operand(node->operand)) - of.first;
    return made;
  }

  int constant(const tape_node* node) {
    int& known = constants_[node - tape_.nodes.data()];
    if (known == no_value) {
      known = made_.add({.op = operation::constant, .type = node->function, .data = node->state});
    }
    return known;
  }

  // A use of a node's functor, with no arguments yet but its state.
  value applying(operation op, const tape_node* node) {
    return {op, node->function,
            node->function->size == 0 ? list_of<int>{} : list_of<int>{constant(node)}};
  }

  int call(const tape_node* node, const list_of<int>& arguments) {
    value made = applying(operation::call, node);
    made.arguments.insert(made.arguments.end(), arguments.begin(), arguments.end());
    return made_.add(std::move(made));
  }

  // A node of a 16-bit type may give a float that is not rounded yet, so it is always converted.
  int converted(const symbol* to, const tape_node* node, const scope& in) {
    const int given = lower(node, in);
    const bool exact =
        to == node->type && (to->computed == nullptr || node->kind == node_kind::leaf);
    return exact ? given : made_.add({operation::convert, to, {given}});
  }

  int computed(const tape_node* node, const scope& in) {
    return converted(node->type->computed == nullptr ? node->type : node->type->computed, node, in);
  }

  int both(int a, int b) {
    return a == no_value ? b : made_.add({operation::both, nullptr, {a, b}});
  }

  // Divides `flat` in place and returns the remainder.
  index_map take_digit(index_map& flat, index_t extent) {
    const int quotient = made_.add({operation::quotient, nullptr, {}, flat, larger(extent, 1)});
    index_map rest = std::exchange(flat, index_map::of_value(quotient));
    rest.add_term(quotient, -larger(extent, 1));
    return rest;
  }

  int lower(const tape_node* node, const scope& in) {
    switch (node->kind) {
    case node_kind::leaf: return made_.add(access(operation::load, node, in));
    case node_kind::position:
      return made_.add({operation::position, nullptr, {}, map_of(node->operand, in)});
    case node_kind::scalar: return constant(node);
    case node_kind::draw: return lower_draw(node, in);
    case node_kind::piecewise: return lower_pieces(node, node + 1, in);
    case node_kind::fetch:
    case node_kind::flat_fetch: return lower_fetch(node, in);
    case node_kind::check: return lower_check(node, in);
    case node_kind::reduce: return lower_reduction(node, in);
    case node_kind::scan: return lower_scan(node, in);
    default: break;
    }
    list_of<int> arguments;
    for (const tape_node* child = node + 1; child != after(node); child = after(child)) {
      arguments.push_back(computed(child, in));
    }
    return call(node, arguments);
  }

  int lower_draw(const tape_node* node, const scope& in) {
    value made = applying(operation::draw, node);
    made.map = map_of(node->operand, in);
    made.extent = node->count;
    return made_.add(std::move(made));
  }

  int lower_check(const tape_node* node, const scope& in) {
    const int index = lower(node + 1, in);
    if (const index_t count = node[1].type->count; count != 0 && count <= *node->extents) {
      return made_.add({operation::convert, symbol_of<index_t>, {index}, {}, count});
    }
    const int faults = made_.add({operation::constant,
                                  symbol_of<fault_reporter>,
                                  {},
                                  {},
                                  1,
                                  no_value,
                                  &tape_.table[node->end_operand - 1].fault_address()});
    return made_.add({operation::check, nullptr, {index, faults}, {}, *node->extents, in.guard});
  }

  int lower_fetch(const tape_node* node, const scope& in) {
    const tape_node* window = node + 1;
    index_map moves[max_rank];
    int count = 0;
    for (const tape_node* index = after(window); index != after(node); index = after(index)) {
      moves[count++] = index_map::of_value(lower(index, in));
    }
    for (int axis = window->count - 1; axis > 0 && node->kind == node_kind::flat_fetch; --axis) {
      moves[axis] = take_digit(moves[0], window->extents[axis]);
    }
    return lower(window + 1, {in.axes, in.guard, window, moves, &in});
  }

  // The value of a piecewise node where no piece before this one has the position.
  int lower_pieces(const tape_node* node, const tape_node* piece, const scope& in) {
    index_map moves[max_rank];
    scope within{in.axes, in.guard, piece, moves, &in};
    if (after(piece) == after(node)) {
      for (int axis = 0; axis < piece->bounds && node->function != nullptr; ++axis) {
        value move = applying(operation::move, node);
        move.map = map_of(piece->operand + axis, in);
        move.extent = piece->extents[axis];
        moves[axis] = index_map::of_value(made_.add(std::move(move)));
      }
      return converted(node->type, piece + 1, within);
    }
    int inside = made_.add({.op = operation::truth, .extent = 1});
    for (int axis = 0; axis < piece->bounds; ++axis) {
      inside = both(inside, made_.add({operation::inside,
                                       nullptr,
                                       {},
                                       map_of(piece->operand + axis, in),
                                       piece->extents[axis]}));
    }
    within.guard = both(in.guard, inside);
    const int own = converted(node->type, piece + 1, within);
    scope elsewhere = in;
    elsewhere.guard = both(in.guard, made_.add({operation::negation, nullptr, {inside}}));
    const int other = lower_pieces(node, after(piece), elsewhere);
    return made_.add({operation::choose, nullptr, {inside, own, other}});
  }

  int lower_reduction(const tape_node* node, const scope& in) {
    const auto finished = [&, this](int total) {
      return made_.add({operation::convert, node->type, {call(node + 2, {total})}});
    };
    for (const loops& own : tape_.reductions) {
      if (own.operand == node->operand) {
        return finished(unrolled(node, own, in));
      }
    }
    switch (role_of(node)) {
    case role::read: return made_.add(access(operation::load, node, in));
    case role::per_thread: return finished(unrolled_within(node, in));
    default: break;
    }
    if (rows_are_empty_) {
      return finished(identity(node));
    }
    if (is_narrow_sum(node)) {
      const symbol* const word = symbol_of<std::uint32_t>;
      const int total = made_.add({operation::reduce,
                                   node[1].function,
                                   {zero(word), converted(word, node + 3, {in.axes})}});
      return finished(made_.add({operation::convert, node[1].type, {total}}));
    }
    return finished(made_.add({operation::reduce,
                               node[1].function,
                               {identity(node), converted(node[1].type, node + 3, {in.axes})}}));
  }

  // Whether a sum of 64 bits cannot exceed 32, which take half the registers and instructions.
  [[nodiscard]] bool is_narrow_sum(const tape_node* node) const {
    const index_t largest = node[3].type->count - 1;
    return node[1].function == symbol_of<fn::add> &&
           (node[1].type == symbol_of<std::int64_t> || node[1].type == symbol_of<std::uint64_t>) &&
           largest > 0 && made_.size(made_.reduced_axes) <= index_t{UINT32_MAX} / largest;
  }

  int zero(const symbol* integer) {
    static constexpr index_t bits = 0;
    return made_.add({.op = operation::constant, .type = integer, .data = &bits});
  }

  int lower_scan(const tape_node* node, const scope& in) {
    const tape_node* const initial = after(node + 2);
    const bool exclusive = initial != after(node);
    const int totals = made_.add({operation::scan,
                                  node[1].function,
                                  {identity(node), converted(node->type, node + 2, in)},
                                  {},
                                  exclusive ? 1 : 0});
    return exclusive ? call(node + 1, {constant(initial), totals}) : totals;
  }

  // Each value that is chosen goes after those before it, if there is room. The last position
  // stores the count.
  void add_selection(const tape_node* node, const scope& in) {
    const symbol* const counter = made_.size() <= INT32_MAX ? symbol_of<int> : symbol_of<index_t>;
    const int chosen = converted(symbol_of<bool>, node + 1, in);
    const int one = made_.add({operation::convert, counter, {chosen}});
    const int place =
        made_.add({operation::scan, symbol_of<fn::add_flags>, {zero(counter), one}, {}, 1});

    const operand& packed = tape_.table[node->operand + 1];
    const int fits =
        made_.add({operation::inside, nullptr, {}, index_map::of_value(place), packed.capacity()});
    index_map address{address_of(packed)};
    address.add_term(place, packed.size);
    const int guard = both(chosen, fits);
    made_.add({operation::store,
               node->type,
               {converted(node->type, after(node + 1), in)},
               address,
               0,
               guard});

    index_map from_last{1 - made_.size()};
    for (int axis = 0; axis < made_.rank; ++axis) {
      from_last.strides[axis] = made_.size((1U << axis) - 1);
    }
    const int is_last = made_.add({operation::inside, nullptr, {}, from_last, 1});
    const int count =
        made_.add({operation::call, symbol_of<converting<fn::add, index_t>>, {place, one}});
    made_.add({operation::store,
               symbol_of<index_t>,
               {count},
               {address_of(tape_.table[node->operand])},
               0,
               is_last});
  }

  // The library's operators have one identity each, whose padding might differ.
  int identity(const tape_node* node) {
    const tape_node* first = tape_.nodes.data();
    while (first->kind != node->kind || first[1].function != node[1].function ||
           first[1].type != node[1].type) {
      ++first;
    }
    return made_.add({.op = operation::constant, .type = node[1].type, .data = first->state});
  }

  // A reduction inside another has one loop, for which its operands have a stride of their own.
  int unrolled_within(const tape_node* node, const scope& in) {
    index_map axes[max_rank];
    std::copy(in.axes, in.axes + max_rank, axes);
    const int axis = per_thread_axis(node->count);
    loops own{axis + 1, {}, 1U << axis, node->operand};
    own.extents[axis] = tape_.table[node->operand].loop_length();
    return merged(node, own, axes, 0, own.extents[axis]);
  }

  // The node's operand is its place among the dense results, whose digits are the kept coordinates.
  int unrolled(const tape_node* node, const loops& own, const scope& in) {
    index_map axes[max_rank];
    index_map result = map_of(node->operand, in);
    index_t length = 1;
    int outermost = no_value;
    for (int axis = 0; axis < own.rank; ++axis) {
      if (has_axis(own.reduced_axes, axis)) {
        length *= own.extents[axis];
        continue;
      }
      if (outermost != no_value) {
        axes[outermost] = take_digit(result, own.extents[outermost]);
      }
      axes[outermost = axis] = result;
    }
    return merged(node, own, axes, 0, length);
  }

  // A few in turn, so that products fuse with sums, and otherwise pairwise, for accuracy.
  int merged(const tape_node* node, const loops& own, index_map* axes, index_t first,
             index_t count) {
    constexpr index_t in_turn = 8;
    if (count > 1) {
      const index_t before = count <= in_turn ? count - 1 : count / 2;
      return call(node + 1, {merged(node, own, axes, first, before),
                             merged(node, own, axes, first + before, count - before)});
    }
    for (int axis = 0; axis < own.rank; ++axis) {
      if (has_axis(own.reduced_axes, axis)) {
        axes[axis].offset = first % own.extents[axis];
        first /= own.extents[axis];
      }
    }
    return converted(node[1].type, node + 3, {axes});
  }

  const tape& tape_;
  list_of<int> constants_; // for each node
  bool rows_are_empty_ = false;
  program made_;
};
// NOLINTEND(misc-no-recursion)

} // namespace lazuli::detail
