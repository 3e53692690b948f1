// What recorded statements have in common if they differ only in addresses and scalars. It is
// lowered once, so recording a statement that repeats is little more than finding its form.
#pragma once

#include <lazuli/backend/cuda/generate/launch_cache.hpp>
#include <lazuli/program/passes.hpp>

#include <cstring>
#include <string>

namespace lazuli::detail {

class step_form {
public:
  // An operand in memory, and the bytes that it may touch, counted from its first element.
  struct array {
    int operand;
    index_t low;
    index_t high;
    bool is_written;
  };

  explicit step_form(const tape& statement) {
    list_of<operand> table(statement.table, statement.table + statement.operands);
    for (operand& each : table) {
      each.data = nullptr;
      each.storage = nullptr;
    }
    tape unplaced = statement;
    unplaced.table = table.data();
    body_ = program_of(unplaced);
    for (value& each : body_.values) {
      places_.push_back(each.is_access()                 ? take_array(statement, each)
                        : each.op == operation::constant ? take_constant(statement, each)
                                                         : 0);
    }
  }

  list_of<array> arrays;

  // Adds the constants of a statement of this form.
  void append_constants(const tape& statement, std::string& all) const {
    const std::size_t start = all.size();
    all += constants_;
    for (const auto& [place, node] : scalars_) {
      const tape_node& from = statement.nodes[node];
      std::memcpy(all.data() + start + place, from.state,
                  static_cast<std::size_t>(from.function->size));
    }
  }

  // With an address for each array, and such constants.
  [[nodiscard]] program placed(const index_t* addresses, const char* constants) const {
    program made = body_;
    for (int number = 0; value& each : made.values) {
      const index_t place = places_[number++];
      each.map.offset += each.is_access() ? addresses[place] : 0;
      each.data = each.op == operation::constant ? constants + place : nullptr;
    }
    return made;
  }

private:
  struct scalar {
    index_t place;
    std::size_t node;
  };

  index_t take_array(const tape& statement, value& access) {
    const int entry = operand_without_address(access.map.offset);
    access.map.offset -= address_for_operand(entry);
    const operand& given = statement.table[entry];
    reach bytes = access.map.range(body_.extents);
    bytes.high += given.size;
    if (given.is_windowed()) {
      bytes.low = given.lowest == nullptr ? 0 : given.lowest - given.data;
      bytes.high = bytes.low + (given.lowest == nullptr ? 0 : given.span);
    }
    int number = 0;
    while (number < arrays.count() && arrays[number].operand != entry) {
      ++number;
    }
    array& own = number < arrays.count()
                     ? arrays[number]
                     : arrays.emplace_back(array{entry, bytes.low, bytes.high, false});
    own = {entry, smaller(own.low, bytes.low), larger(own.high, bytes.high),
           own.is_written || access.op == operation::store};
    return number;
  }

  index_t take_constant(const tape& statement, const value& constant) {
    const auto place = static_cast<index_t>(constants_.size());
    add_bytes(constants_, constant.data, constant.type->size);
    if (const std::size_t node = node_with(statement, constant.data, constant.type);
        node < statement.nodes.size()) {
      scalars_.push_back({place, node});
    }
    return place;
  }

  program body_;
  list_of<index_t> places_; // for each value, its array or where its constant is
  std::string constants_;
  list_of<scalar> scalars_; // the constants that may change
};

} // namespace lazuli::detail
