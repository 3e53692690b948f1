// A program is plain data: loops, and a list of values that are computed at each of their
// positions. A value is an operation on earlier values, which it names by their numbers.
#pragma once

#include <lazuli/program/index_map.hpp>
#include <lazuli/program/symbol.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

namespace lazuli::detail {

inline constexpr int no_value = -1;

enum class operation : std::uint8_t {
  constant, // the bytes at `data`; with an `extent` of 1, any equal constant may stand in for it
  load,     // from the address `map`
  store,    // of its argument to the address `map`
  position, // `map` itself
  call,     // of the functor `type`, whose state, if it has any, is the first argument
  convert,  // to `type`; `extent`, unless it is 0, is above every result
  draw,     // the random number at position `map`, from a generator that makes `extent` at once
  check,    // its argument as a place on an axis of `extent`; the second argument reports a fault
  quotient, // `map` divided by `extent`
  inside,   // whether `map` is a place on an axis of `extent`
  move,     // how far the functor `type` moves `map` to make it one
  reduce,   // its second argument along the reduced axes, by the functor `type` from the first
  scan,     // the same up to each position, or with an `extent` of 1 up to the one before
  both,
  negation,
  choose, // the second argument if the first holds, and else the third
  truth,  // `extent`, as a bool
  same    // its argument; such values are what a pass leaves for `number_values` to remove
};

constexpr bool merges(operation op) { return op == operation::reduce || op == operation::scan; }

template <class Terms, class Visit>
void visit_inputs(const list_of<int>& arguments, const Terms& terms, int guard,
                  const Visit& visit) {
  for (const int input : arguments) {
    visit(input);
  }
  for (const auto& term : terms) {
    visit(term.value);
  }
  if (guard != no_value) {
    visit(guard);
  }
}

// NOLINTBEGIN(readability-redundant-member-init): lists of members leave these out
struct value {
  operation op;
  const symbol* type = nullptr;
  list_of<int> arguments{};
  index_map map{};
  index_t extent = 0;
  int guard = no_value;       // an access or a check happens only where this value holds
  const void* data = nullptr; // for a load or a store, what owns the memory, if anything does

  [[nodiscard]] bool is_access() const { return op == operation::load || op == operation::store; }

  template <class Visit>
  void for_each_input(const Visit& visit) const {
    detail::visit_inputs(arguments, map.terms, guard, visit);
  }
};
// NOLINTEND(readability-redundant-member-init)

// The owner of the accesses whose addresses are offsets in a statement's temporary.
inline constexpr char in_temporary = 0;

// Makes a value name its inputs by their new numbers.
inline void renumber(value& each, const list_of<int>& numbers) {
  for (int& argument : each.arguments) {
    argument = numbers[argument];
  }
  for (index_term& term : each.map.terms) {
    term.value = numbers[term.value];
  }
  each.guard = each.guard == no_value ? no_value : numbers[each.guard];
}

// Every load at a position happens before every store there. Positions are independent, unless they
// differ only on reduced axes and so are of one row.
struct program {
  int rank = 0;
  index_t extents[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1}; // axis 0 is the innermost
  index_t origin[max_rank] = {}; // where it starts in the loops that it was narrowed from
  unsigned reduced_axes = 0;
  bool is_fused = false; // from several statements
  list_of<value> values;

  int add(value next) {
    values.push_back(std::move(next));
    return values.count() - 1;
  }

  [[nodiscard]] index_t size(unsigned axes = ~0U) const {
    return product_over(axes, extents, rank);
  }

  [[nodiscard]] bool has_scans() const {
    return std::any_of(values.begin(), values.end(),
                       [](const value& each) { return each.op == operation::scan; });
  }

  // The first store.
  [[nodiscard]] const value& destination() const {
    const value* each = values.data();
    while (each->op != operation::store) {
      ++each;
    }
    return *each;
  }

  // Leaves this many positions on an axis, and counts such runs of them on a new axis after it.
  void split(int axis, index_t inner) {
    std::copy_backward(extents + axis, extents + rank, extents + rank + 1);
    extents[axis + 1] /= inner;
    extents[axis] = inner;
    reduced_axes = (reduced_axes & ((2U << axis) - 1)) | (reduced_axes >> axis << (axis + 1));
    for (value& each : values) {
      index_t* const strides = each.map.strides;
      std::copy_backward(strides + axis, strides + rank, strides + rank + 1);
      strides[axis + 1] *= inner;
    }
    ++rank;
  }

  // Keeps the positions from `first` up to `last` on an axis.
  void narrow(int axis, index_t first, index_t last) {
    extents[axis] = last - first;
    origin[axis] += first;
    for (value& each : values) {
      each.map.offset += first * each.map.strides[axis];
    }
  }
};

// Keys of caches and of value numbering are strings of bytes.
template <class... Plain>
void add_to_key(std::string& key, const Plain&... items) {
  // NOLINTBEGIN(bugprone-sizeof-expression, bugprone-multi-level-implicit-pointer-conversion)
  char bytes[(sizeof(items) + ...)];
  char* next = bytes;
  (std::memcpy(std::exchange(next, next + sizeof(items)), &items, sizeof(items)), ...);
  // NOLINTEND(bugprone-sizeof-expression, bugprone-multi-level-implicit-pointer-conversion)
  key.append(bytes, sizeof(bytes));
}

inline void add_bytes(std::string& key, const void* bytes, index_t count) {
  key.append(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
}

} // namespace lazuli::detail
