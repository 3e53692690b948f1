// Writes the statements that evaluate a kernel's body on one tile. The tile is unrolled, and each
// expression is named once, so that its positions share whatever they have in common.
#pragma once

#include <lazuli/backend/cuda/generate/source_writer.hpp>
#include <lazuli/plan/generated/tile_box.hpp>
#include <lazuli/plan/generated/value_order.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/loop_nest.hpp>

#include <numeric>
#include <string>
#include <string_view>
#include <utility>

namespace lazuli::detail {

// A type as it is written within lazuli::detail, after the prelude.
inline std::string name_of(const symbol* type) {
  std::string name = type->signature();
  name = name.substr(name.find("T = ") + 4);
  name.pop_back();
  for (std::size_t at = 0; (at = name.find("cuda::std::")) != std::string::npos;) {
    name.erase(at, name.find("complex", at) - at);
  }
  using change = std::pair<std::string_view, std::string_view>;
  for (const auto& [from, to] : {change{"lazuli::detail::", ""}, change{"__half", "half"},
                                 change{"__nv_", ""}, change{"std::__1::", "std::"}}) {
    for (std::size_t at = 0; (at = name.find(from)) != std::string::npos;) {
      name.replace(at, from.size(), to);
    }
  }
  return name;
}

inline std::string text_of_number(const kernel_number& number) {
  return number.is_literal() ? text_from({number.known}) : text_from({"with.p", number.parameter});
}

// Where a tile starts, and the conditions under which it is not the repeat of another that stands
// in for one past an end. An empty condition holds.
struct tile_place {
  std::string origin[max_rank];
  std::string is_inside[max_rank];
  std::string has_row;
  std::string is_in_row;
};

// The kernel's parameters are `with`.
class tile_writer {
public:
  tile_writer(source_writer& out, const kernel_body& body, const tile_box& tile, tile_place place,
              unsigned reduced_axes = 0)
      : out_(out), body_(body), tile_(tile), place_(std::move(place)), reduced_axes_(reduced_axes),
        names_(body.size() * static_cast<std::size_t>(tile.size())) {}

  // Loads come as early as their addresses allow, so that all are in flight before anything waits.
  static void write(list_of<tile_writer>& tiles, const list_of<int>& values) {
    const kernel_body& body = tiles[0].body_;
    source_writer& out = tiles[0].out_;
    slow_path pending;
    const auto write_all = [&](const list_of<int>& numbers) {
      for (const int number : numbers) {
        body[number].for_each_input([&](int input) {
          if (std::find(pending.values.begin(), pending.values.end(), input) !=
              pending.values.end()) {
            pending.write(out);
          }
        });
        for (tile_writer& tile : tiles) {
          tile.write_value(number, pending);
        }
      }
      pending.write(out);
    };
    const value_order order(body, values);
    const auto loaded_bytes = [&] {
      return std::accumulate(
          tiles.begin(), tiles.end(), index_t{0},
          [](index_t sum, const tile_writer& tile) { return sum + tile.loaded_bytes_; });
    };
    for (const list_of<int>& round : order.rounds) {
      const index_t before = loaded_bytes();
      write_all(round);
      if (order.may_branch && loaded_bytes() > before && loaded_bytes() <= max_started_bytes) {
        out.line({"start_loads();"});
      }
    }
    write_all(order.rest);
    write_all(order.stores);
  }

  // Of the sectors that it will store to, if a condition holds.
  void write_prefetches(const std::string& condition) {
    out_.open({"if (", condition, ")"});
    for (int number = 0; number < body_.count(); ++number) {
      if (const instruction& each = body_[number];
          each.op == operation::store && each.group == number && each.terms.empty()) {
        const group_accesses accesses(body_, number, tile_);
        const element_use* latest = nullptr;
        for (const element_use& use : accesses.uses) {
          const bool ends_line = &use == &accesses.uses.back() || (&use)[1].line != use.line;
          if (latest == nullptr || use.line != latest->line ||
              use.offset - latest->offset >= (ends_line ? packet_bytes : sector_bytes)) {
            latest = &use;
            out_.line({"prefetch(",
                       plus(line_of(body_[use.member], use.position, "index_t"), use.offset),
                       ");"});
          }
        }
      }
    }
    out_.close();
  }

  std::string& name(int number, int position) { return names_[number * tile_.size() + position]; }
  [[nodiscard]] const tile_place& place() const { return place_; }

private:
  // More loads would not fit in registers all at once.
  static constexpr index_t max_started_bytes = 384;

  // The arguments of fast paths stay in registers until their branch.
  static constexpr int max_fast_calls = 8;

  std::string named(const std::string& expression) { return out_.named(expression); }

  // Whether the tile is its own, as far as this value can tell.
  [[nodiscard]] std::string condition_for(const instruction& each) const {
    std::string all = place_.has_row;
    append_to(all, " && ", (each.axes & reduced_axes_) != 0 ? place_.is_in_row : "");
    for (int axis = 0; axis < max_rank; ++axis) {
      append_to(all, " && ", has_axis(each.axes, axis) ? place_.is_inside[axis] : "");
    }
    return all;
  }

  static void add_product(std::string& sum, const std::string& factor, const kernel_number& times) {
    if (!times.is_zero() && factor != "0") {
      const std::string other = text_of_number(times);
      sum += text_from({sum.empty() ? "" : " + ",
                        factor == "1" ? other : (other == "1" ? factor : factor + " * " + other)});
    }
  }

  // The part of a map that is the same throughout the tile, in the integer type `as`.
  std::string start_of(const instruction& each, const char* as) {
    std::string sum;
    add_product(sum, "1", each.offset);
    for (int axis = max_rank - 1; axis >= 0; --axis) {
      if (!has_axis(tile_.whole_axes, axis)) {
        add_product(sum, text_from({as, "(", place_.origin[axis], ")"}), each.strides[axis]);
      }
    }
    return sum.find('+') == std::string::npos ? sum : named(sum);
  }

  // The same with all at one position that is no literal.
  std::string line_of(const instruction& each, int position, const char* as) {
    std::string sum = start_of(each, as);
    for (int axis = 0; axis < max_rank; ++axis) {
      if (!each.strides[axis].is_literal()) {
        add_product(sum, text_from({tile_.coordinate(position, axis) + each.shifts[axis]}),
                    each.strides[axis]);
      }
    }
    for (const kernel_term& term : each.terms) {
      add_product(sum, text_from({as, "(", name(term.value, position), ")"}), term.factor);
    }
    return sum.find('+') == std::string::npos ? sum : named(sum);
  }

  [[nodiscard]] index_t literal_part(const instruction& each, int position) const {
    index_t sum = 0;
    for (int axis = 0; axis < max_rank; ++axis) {
      sum += each.strides[axis].is_literal()
                 ? tile_.coordinate(position, axis) * each.strides[axis].known
                 : 0;
    }
    return sum;
  }

  static std::string plus(const std::string& sum, index_t literal) {
    if (sum.empty() || literal == 0) {
      return sum.empty() ? text_from({literal}) : sum;
    }
    return text_from({sum, literal < 0 ? " - " : " + ", magnitude(literal)});
  }

  // In parentheses, for a conversion to go before.
  std::string map_at(const instruction& each, int position, const char* as, index_t moved = 0) {
    return text_from(
        {"(", plus(line_of(each, position, as), literal_part(each, position) + moved), ")"});
  }

  // What corrects the values that have taken a fast path, if one of them has cleared the flag.
  struct slow_path {
    std::string flag;
    list_of<int> values;
    list_of<std::string> statements;

    void write(source_writer& out) {
      if (!statements.empty()) {
        out.open({"if (!", flag, ")"});
        for (const std::string& each : statements) {
          out.line({each});
        }
        out.close();
      }
      *this = {};
    }
  };

  void write_value(int number, slow_path& pending) {
    const instruction& each = body_[number];
    if (!name(number, 0).empty()) { // with its group, or by the caller
      return;
    }
    if (each.is_access()) {
      if (each.op == operation::load || each.group == number) {
        write_group(each.group);
      }
      return;
    }
    const bool is_fast =
        each.op == operation::check || (each.op == operation::call && each.type->has_fast_path);
    for (int position = 0; position < tile_.size(); ++position) {
      const int first = tile_.first_like(position, each.axes, each.granule);
      name(number, position) = first != position ? name(number, first)
                               : is_fast         ? by_fast_path(number, position, pending)
                                                 : value_at(each, position);
    }
  }

  std::string by_fast_path(int number, int position, slow_path& pending) {
    const instruction& each = body_[number];
    const bool checks = each.op == operation::check;
    const std::string slow = checks ? check_at(each, position) : call_of(each, position, "");
    if (out_.knows(slow)) {
      return named(slow);
    }
    if (!checks && pending.statements.count() >= max_fast_calls) {
      pending.write(out_);
    }
    pending.flag = pending.flag.empty() ? out_.new_flag() : pending.flag;
    std::string variable = out_.new_variable(
        slow, checks ? text_from({"place_as_given(", pending.flag, ", ",
                                  name(each.arguments[0], position), ", ",
                                  text_of_number(each.extent), ")"})
                     : text_from({name_of(each.type), "::fast_path(",
                                  arguments_of(each, position, pending.flag), ")"}));
    pending.values.push_back(number);
    pending.statements.push_back(text_from({variable, " = ", slow, ";"}));
    return variable;
  }

  std::string check_at(const instruction& each, int position) {
    std::string guard = condition_for(each);
    append_to(guard, " && ", each.guard == no_value ? "" : name(each.guard, position));
    return text_from({"checked_place(", name(each.arguments[0], position), ", ",
                      text_of_number(each.extent), ", ", name(each.arguments[1], position), ", ",
                      guard.empty() ? "true" : guard, ")"});
  }

  std::string value_at(const instruction& each, int position) {
    const auto argument = [&, this](int i) { return name(each.arguments[i], position); };
    switch (each.op) {
    case operation::constant: return text_of_number(each.offset);
    case operation::truth: return each.extent.known != 0 ? "true" : "false";
    case operation::position: return named("index_t" + map_at(each, position, "index_t"));
    case operation::call: return named(call_of(each, position, ""));
    case operation::convert:
      return named(text_from({"convert<", name_of(each.type), ">(", argument(0), ")"}));
    case operation::draw: return draw_at(each, position);
    case operation::quotient:
      return named(text_from({text_of_number(each.extent), ".quotient_of(counter",
                              map_at(each, position, "coordinate"), ")"}));
    case operation::inside: return inside_at(each, position);
    case operation::move: {
      const std::string at = named("coordinate" + map_at(each, position, "coordinate"));
      return named(
          text_from({call_of(each, position,
                             text_from({at, ", coordinate(", text_of_number(each.extent), ")"})),
                     " - ", at}));
    }
    default: return logic_at(each, position);
    }
  }

  // They follow any that are given. A functor's state is none.
  std::string arguments_of(const instruction& each, int position, std::string given) {
    for (int i = each.type->size != 0 ? 1 : 0; i < each.arguments.count(); ++i) {
      append_to(given, ", ", name(each.arguments[i], position));
    }
    return given;
  }

  std::string call_of(const instruction& each, int position, const std::string& arguments) {
    return text_from(
        {each.type->size != 0 ? name(each.arguments[0], position) : name_of(each.type) + "{}", "(",
         arguments_of(each, position, arguments), ")"});
  }

  // Neighbours that are known to be of one batch share it.
  std::string draw_at(const instruction& each, int position) {
    const bool in_runs =
        each.alignment > 1 && (has_axis(tile_.whole_axes, 0) || tile_.widths[0] >= each.alignment);
    const index_t lane =
        in_runs ? (tile_.coordinate(position, 0) + each.residue) % each.alignment : 0;
    const std::string first = named(text_from(
        {"decltype(", text_of_number(each.offset), ")", map_at(each, position, "index_t", -lane)}));
    const std::string batch =
        named(call_of(each, position, text_from({first, " / ", each.extent.known})));
    return named(in_runs ? text_from({batch, ".values[", lane, "]"})
                         : text_from({batch, ".at(", first, ")"}));
  }

  std::string inside_at(const instruction& each, int position) {
    bool known = each.offset.is_literal() && (each.axes & ~tile_.whole_axes) == 0;
    for (const kernel_number& stride : each.strides) {
      known = known && stride.is_literal();
    }
    if (known) {
      const index_t at = each.offset.known + literal_part(each, position);
      return at >= 0 && at < each.extent.known ? "true" : "false";
    }
    return named(text_from({"is_inside(coordinate", map_at(each, position, "coordinate"),
                            ", coordinate(", text_of_number(each.extent), "))"}));
  }

  std::string logic_at(const instruction& each, int position) {
    const auto argument = [&, this](int i) { return name(each.arguments[i], position); };
    const std::string first = argument(0);
    const bool known = first == "true" || first == "false";
    if (each.op == operation::negation) {
      return known ? (first == "true" ? "false" : "true") : named("!" + first);
    }
    if (each.op == operation::choose) {
      return known ? argument(first == "true" ? 1 : 2)
                   : named(text_from({first, " ? ", argument(1), " : ", argument(2)}));
    }
    if (first == "true" || argument(1) == "false") {
      return argument(1);
    }
    return known || argument(1) == "true" ? first : named(text_from({first, " && ", argument(1)}));
  }

  void write_group(int group) {
    const instruction& leader = body_[group];
    const group_accesses accesses(body_, group, tile_);
    const std::string element = name_of(leader.type);
    const std::string condition = leader.op == operation::store ? condition_for(leader) : "";
    if (!condition.empty()) {
      out_.open({"if (", condition, ")"});
    }
    for (const vector_access& each : accesses.vectors) {
      const element_use* const first = accesses.uses.data() + each.first;
      const range<const element_use> uses{first, first + (each.last - each.first)};
      const std::string address =
          plus(line_of(body_[first->member], first->position, "index_t"), each.offset);
      const index_t lanes = each.bytes / leader.type->size;
      const std::string type =
          lanes == 1 ? element : text_from({"packet<", element, ", ", lanes, ">"});
      if (leader.op == operation::store) {
        write_store(leader, type, address, uses);
        continue;
      }
      loaded_bytes_ += larger(each.bytes, 4);
      const std::string loaded =
          load(type, address, lanes,
               leader.guard == no_value ? "true" : name(leader.guard, first->position));
      for (const element_use& use : uses) {
        name(use.member, use.position) =
            lanes == 1
                ? loaded
                : text_from({loaded, "[", (use.offset - each.offset) / leader.type->size, "]"});
      }
    }
    if (!condition.empty()) {
      out_.close();
    }
  }

  std::string load(const std::string& type, const std::string& address, index_t lanes,
                   const std::string& guard) {
    if (lanes > 1) {
      return named(guard == "true"
                       ? text_from({"load_packet<", type, ">(", address, ")"})
                       : text_from({"load_packet_if<", type, ">(", guard, ", ", address, ")"}));
    }
    const std::string read = text_from({"*reinterpret_cast<const ", type, "*>(", address, ")"});
    return named(guard == "true" ? read : text_from({guard, " ? ", read, " : zero<", type, ">()"}));
  }

  void write_store(const instruction& store, const std::string& type, const std::string& address,
                   range<const element_use> uses) {
    std::string values;
    for (const element_use& use : uses) {
      append_to(values, ", ", name(body_[use.member].arguments[0], use.position));
    }
    const std::string guard =
        store.guard == no_value
            ? ""
            : text_from({"if (", name(store.guard, uses.first->position), ") "});
    if (uses.size() == 1) {
      out_.line({guard, "*reinterpret_cast<", type, "*>(", address, ") = ", values, ";"});
    } else {
      out_.line({guard, "store_packet(", address, ", packet_of<", name_of(store.type), ">(", values,
                 "));"});
    }
  }

  source_writer& out_;
  const kernel_body& body_;
  const tile_box& tile_;
  tile_place place_;
  unsigned reduced_axes_;
  index_t loaded_bytes_ = 0;
  list_of<std::string> names_; // of each value at each position
};

} // namespace lazuli::detail
