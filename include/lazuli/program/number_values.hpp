// A pass that gives equal values one number, which shares every common subexpression and load, and
// then drops the values that have no effect.
#pragma once

#include <lazuli/program/program.hpp>
#include <lazuli/program/share_constants.hpp>
#include <lazuli/program/simplify.hpp>

#include <string>
#include <utility>

namespace lazuli::detail {

inline void add_map(std::string& key, const index_map& map) {
  add_to_key(key, map.offset, map.strides, map.terms.count());
  for (const index_term& term : map.terms) {
    add_to_key(key, term.value, term.factor);
  }
}

inline std::string key_of(const value& each) {
  std::string key;
  key.reserve(2 * sizeof(index_map));
  add_to_key(key, each.op, each.type, each.extent, each.guard, each.arguments.count());
  add_bytes(key, each.arguments.data(), each.arguments.count() * index_t{sizeof(int)});
  add_map(key, each.map);
  if (each.op == operation::constant && each.extent != 0) {
    add_bytes(key, each.data, each.type->size);
  } else if (each.op == operation::constant) {
    add_to_key(key, each.data);
  }
  return key;
}

// A bad index is reported even if nothing uses the element that it names.
inline void remove_dead_values(program& in) {
  list_of<int> numbers(in.values.size(), no_value);
  for (int number = in.values.count() - 1; number >= 0; --number) {
    const value& each = in.values[number];
    if (numbers[number] != no_value ||
        ((each.op == operation::store || each.op == operation::check) &&
         !is_truth(in, each.guard, false))) {
      numbers[number] = number;
      each.for_each_input([&](int input) { numbers[input] = input; });
    }
  }
  list_of<value> all = std::exchange(in.values, {});
  for (int number = 0; number < all.count(); ++number) {
    if (numbers[number] != no_value) {
      renumber(all[number], numbers);
      numbers[number] = in.add(std::move(all[number]));
    }
  }
}

inline void number_values(program& in) {
  numbering known;
  for (int number = 0; number < in.values.count(); ++number) {
    value& each = in.values[number];
    simplify(in, each);
    if (each.op != operation::same) {
      if (const int first = known.try_emplace(key_of(each), number).first->second;
          first != number) {
        each = {operation::same, nullptr, {first}};
      }
    }
  }
  remove_dead_values(in);
}

} // namespace lazuli::detail
