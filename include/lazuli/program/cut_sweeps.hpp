// Makes a program of each sweep over the rows, for rows that one block should not take alone. The
// results of reductions go from one to the next through a temporary.
#pragma once

#include <lazuli/program/passes.hpp>
#include <lazuli/program/sweeps.hpp>

#include <algorithm>
#include <utility>

namespace lazuli::detail {

inline row_sweeps sweeps_of(const program& in) {
  return {in.values, [&](const value& each) { return (axes_of(each.map) & in.reduced_axes) != 0; }};
}

struct cut_program {
  list_of<program> parts;
  index_t temporary_bytes = 0;
};

class sweep_cutter {
public:
  static cut_program run(const program& whole) {
    sweep_cutter work(whole);
    list_of<program> parts(static_cast<std::size_t>(work.sweeps_.count));
    for (int sweep = parts.count() - 1; sweep >= 0; --sweep) {
      parts[sweep] = optimised(work.part_for(sweep));
    }
    return {std::move(parts), work.temporary_bytes_};
  }

private:
  explicit sweep_cutter(const program& whole)
      : whole_(whole), sweeps_(sweeps_of(whole)), places_(whole.values.size(), no_value) {}

  // A reduction's result reaches other values through a conversion, which names a type to store.
  [[nodiscard]] bool is_handed_to(int sweep, int number) const {
    const int ready = sweeps_.ready(number);
    return whole_.values[number].op == operation::convert && !sweeps_.varies(number) && ready > 0 &&
           ready <= sweep;
  }

  value access(operation op, int number) {
    value made{.op = op, .type = whole_.values[number].type, .data = &in_temporary};
    index_t stride = made.type->size;
    for (int axis = 0; axis < whole_.rank; ++axis) {
      if (!has_axis(whole_.reduced_axes, axis)) {
        made.map.strides[axis] = std::exchange(stride, stride * whole_.extents[axis]);
      }
    }
    if (places_[number] == no_value) {
      constexpr index_t alignment = max_alignment;
      places_[number] = temporary_bytes_;
      temporary_bytes_ += divide_up(stride, alignment) * alignment;
    }
    made.map.offset = places_[number];
    return made;
  }

  // Later parts have been made, and have given a place to each value that they take.
  program part_for(int sweep) {
    list_of<int> results = sweeps_.results_of(sweep);
    if (sweep + 1 == sweeps_.reducing) {
      const list_of<int> of_rows = sweeps_.results_of(sweeps_.count);
      results.insert(results.end(), of_rows.begin(), of_rows.end());
    }
    list_of<int> handed_on;
    for (int number = 0; number < places_.count(); ++number) {
      if (places_[number] != no_value && sweeps_.ready(number) == sweep + 1) {
        handed_on.push_back(number);
        results.push_back(number);
      }
    }
    program part = whole_;
    part.values.clear();
    part.reduced_axes = sweep < sweeps_.reducing ? part.reduced_axes : 0;
    list_of<int> numbers(whole_.values.size(), no_value);
    const auto is_handed = [&, this](int number) { return is_handed_to(sweep, number); };
    for (const int number : sweeps_.needed_for(results, is_handed)) {
      value each = is_handed(number) ? access(operation::load, number) : whole_.values[number];
      renumber(each, numbers);
      numbers[number] = part.add(std::move(each));
    }
    for (const int number : handed_on) {
      value store = access(operation::store, number);
      store.arguments = {numbers[number]};
      part.add(std::move(store));
    }
    return part;
  }

  const program& whole_;
  row_sweeps sweeps_;
  list_of<index_t> places_; // in the temporary, for each value
  index_t temporary_bytes_ = 0;
};

} // namespace lazuli::detail
