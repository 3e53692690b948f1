// Finds the values that are others at a neighbouring position, as those of a stencil within a
// stencil are, or those that a reduction unrolls along a short axis. A tile computes each once for
// all its positions, which its cost has to allow for.
#pragma once

#include <lazuli/plan/generated/tile_box.hpp>
#include <lazuli/program/share_constants.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace lazuli::detail {

// The group that loads the same array along further short axes, or else the load's own.
inline int covering_group(const kernel_body& body, const instruction& load) {
  int found = load.group;
  for (const instruction& other : body) {
    if (other.op == operation::load && other.offset.parameter == load.offset.parameter &&
        other.guard == load.guard && other.input_axes == load.input_axes &&
        other.axes > body[found].axes && (load.axes & ~other.axes) == 0) {
      found = other.group;
    }
  }
  return found;
}

// Whether a tile has all that a group loads from another.
inline bool is_covered(const instruction& leader, const tile_box& tile) {
  return leader.unrolled_axes != 0 && (leader.unrolled_axes & ~tile.whole_axes) == 0;
}

// Turns as much as it can of a load's displacement into the steps of a group, and returns the rest.
inline index_t find_steps_of_load(instruction& load, const instruction& leader) {
  std::copy(load.shifts, load.shifts + max_rank, load.moved);
  load.unrolled_axes = leader.axes & ~load.axes;
  index_t rest = load.displacement;
  for (int axis = max_rank - 1; axis >= 0; --axis) {
    if (const kernel_number& stride = leader.strides[axis];
        stride.is_literal() && stride.known > 0) {
      load.moved[axis] = static_cast<int>(divide_down(rest, stride.known));
      rest -= load.moved[axis] * stride.known;
    }
  }
  return rest;
}

inline void find_originals(kernel_body& body) {
  numbering known;
  for (int number = 0; number < body.count(); ++number) {
    instruction& each = body[number];
    std::string key;
    add_to_key(key, each.op, each.type);
    if (each.op == operation::load) {
      const int group = covering_group(body, each);
      add_to_key(key, group, find_steps_of_load(each, body[group]));
    } else if (each.op == operation::call || each.op == operation::convert) {
      unsigned placed = 0;
      for (const int argument : each.arguments) {
        const instruction& input = body[argument];
        add_to_key(key, input.original);
        for (int axis = 0; axis < max_rank; ++axis) {
          if (has_axis(input.axes | input.unrolled_axes, axis)) {
            each.moved[axis] = has_axis(placed, axis) ? each.moved[axis] : input.moved[axis];
            add_to_key(key, input.moved[axis] - each.moved[axis]);
          }
        }
        placed |= input.axes | input.unrolled_axes;
      }
      each.unrolled_axes = placed & ~each.axes;
    } else {
      add_to_key(key, number);
    }
    each.original = known.try_emplace(std::move(key), number).first->second;
  }
}

// For each position of a tile, a hash of which original value an instruction is there.
inline list_of<std::uint64_t> values_in_tile(const instruction& each, const tile_box& tile) {
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  list_of<std::uint64_t> places{static_cast<std::uint64_t>(each.original)};
  for (int axis = 0; axis < max_rank; ++axis) {
    if (has_axis(each.axes | each.unrolled_axes, axis)) {
      const int width = has_axis(each.axes, axis) ? tile.widths[axis] : 1;
      for (const std::uint64_t before : std::exchange(places, {})) {
        for (int at = 0; at < width; ++at) {
          const int coordinate = at + each.moved[axis];
          places.push_back(before * mixer + static_cast<std::uint64_t>(coordinate));
        }
      }
    }
  }
  return places;
}

// How many instructions a tile saves by that.
inline double shared_instructions(const kernel_body& body, const tile_box& tile) {
  list_of<int> copies(body.size());
  for (const instruction& each : body) {
    copies[each.original] += each.op == operation::call || each.op == operation::convert ? 1 : 0;
  }
  list_of<std::pair<std::uint64_t, int>> all; // with their costs
  for (const instruction& each : body) {
    if (copies[each.original] > 1) {
      for (const std::uint64_t place : values_in_tile(each, tile)) {
        all.emplace_back(place, each.op == operation::call ? each.type->cost : 1);
      }
    }
  }
  std::sort(all.begin(), all.end());
  double saved = 0;
  for (int i = 1; i < all.count(); ++i) {
    saved += all[i] == all[i - 1] ? all[i].second : 0;
  }
  return saved;
}

} // namespace lazuli::detail
