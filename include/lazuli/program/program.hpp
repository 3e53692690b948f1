// A program is plain data: loops, and a list of values that are computed at each of their
// positions. A value is an operation on earlier values, which it names by their numbers.
#pragma once

#include <lazuli/program/index_map.hpp>
#include <lazuli/program/symbol.hpp>

#include <cstdint>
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
  both,
  negation,
  choose, // the second argument if the first holds, and else the third
  truth,  // `extent`, as a bool
  same    // its argument; such values are what a pass leaves for `number_values` to remove
};

// NOLINTBEGIN(readability-redundant-member-init): lists of members leave these out
struct value {
  operation op;
  const symbol* type = nullptr;
  list_of<int> arguments{};
  index_map map{};
  index_t extent = 0;
  int guard = no_value;       // a load or a check happens only where this value holds
  const void* data = nullptr; // for a load or a store, what owns the memory, if anything does

  [[nodiscard]] bool is_access() const { return op == operation::load || op == operation::store; }

  template <class Visit>
  void for_each_input(const Visit& visit) const {
    for (const int input : arguments) {
      visit(input);
    }
    for (const index_term& term : map.terms) {
      visit(term.value);
    }
    if (guard != no_value) {
      visit(guard);
    }
  }
};
// NOLINTEND(readability-redundant-member-init)

// Every load at a position happens before every store there, and positions are independent.
struct program {
  int rank = 0;
  index_t extents[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1}; // axis 0 is the innermost
  index_t origin[max_rank] = {}; // where it starts in the loops that it was narrowed from
  list_of<value> values;

  int add(value next) {
    values.push_back(std::move(next));
    return values.count() - 1;
  }

  [[nodiscard]] index_t size() const {
    index_t positions = 1;
    for (const index_t extent : extents) {
      positions *= extent;
    }
    return positions;
  }

  // The first store, by which the loops are ordered.
  [[nodiscard]] const value& destination() const {
    const value* each = values.data();
    while (each->op != operation::store) {
      ++each;
    }
    return *each;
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
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer is added as itself
  (key.append(reinterpret_cast<const char*>(&items), sizeof(items)), ...);
}

inline void add_bytes(std::string& key, const void* bytes, index_t count) {
  key.append(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
}

} // namespace lazuli::detail
