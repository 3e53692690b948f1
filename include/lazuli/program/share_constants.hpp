// A pass that chooses the constants which may be merged with equal ones. Merging all would make a
// new kernel whenever two scalars happened to be equal. So it takes only those in subexpressions
// that are worth sharing and occur again, perhaps at another offset, as in a stencil of a stencil.
#pragma once

#include <lazuli/program/program.hpp>

#include <string>
#include <unordered_map>

namespace lazuli::detail {

// Gives equal keys one number.
using numbering = std::unordered_map<std::string, int>;

inline int cost_of_value(const value& each) {
  switch (each.op) {
  case operation::constant: return 0;
  case operation::call: return each.type->cost;
  case operation::draw:
  case operation::reduce:
  case operation::scan:
  case operation::move: return costly;
  default: return 1;
  }
}

inline void share_constants(program& in) {
  constexpr int worth_sharing_from = 4;
  struct facts {
    int form;   // the first value that is the same but for its index maps
    int cost;   // of its tree, up to the limit
    int copies; // with its form
    bool shared;
  };
  list_of<facts> all;
  numbering forms;
  for (const value& each : in.values) {
    std::string key;
    add_to_key(key, each.op, each.type);
    if (each.op == operation::constant) {
      add_bytes(key, each.data, each.type->size);
    }
    int cost = cost_of_value(each);
    each.for_each_input([&](int input) {
      add_to_key(key, all[input].form);
      cost += all[input].cost;
    });
    const int form = forms.try_emplace(std::move(key), all.count()).first->second;
    all.push_back({form, cost < worth_sharing_from ? cost : worth_sharing_from, 0, false});
    ++all[form].copies;
  }
  for (int number = all.count() - 1; number >= 0; --number) {
    const facts& own = all[number];
    value& each = in.values[number];
    if (own.shared || (own.cost == worth_sharing_from && all[own.form].copies > 1)) {
      each.for_each_input([&](int input) { all[input].shared = true; });
      each.extent = each.op == operation::constant ? 1 : each.extent;
    }
  }
}

} // namespace lazuli::detail
