// Programs that run one after another: the steps that a lazy_scope has recorded. Their addresses
// are not the real ones. Each block of memory is a region, far from all others.
#pragma once

#include <lazuli/program/program.hpp>

#include <algorithm>

namespace lazuli::detail {

inline constexpr int region_bits = 44;

constexpr index_t start_of_region(int number) { return index_t{number + 1} << region_bits; }

// The map of a window may start before its array.
constexpr int region_at(index_t address) {
  return static_cast<int>((address + start_of_region(0) / 2) >> region_bits) - 1;
}

inline int region_of(const value& access) { return region_at(access.map.offset); }

struct region {
  index_t low;  // the first byte that any step may touch, from the start of the region
  index_t high; // and the one after the last
  bool is_seen; // whether anything could read it after the sequence
  bool has_memory;
};

struct sequence {
  list_of<program> steps; // none of them reads what it writes at another position
  list_of<int> kinds;     // equal for steps that differ only in addresses and constants
  list_of<region> regions;
};

inline bool checks_indices(const program& step) {
  return std::any_of(step.values.begin(), step.values.end(),
                     [](const value& each) { return each.op == operation::check; });
}

// A step that is this many times smaller than another, as a boundary row is, moves too few bytes
// to be worth the time of planning it in several ways.
inline constexpr index_t minor_step_ratio = 8;

} // namespace lazuli::detail
