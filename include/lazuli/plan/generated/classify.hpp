// Splits a program into the class of its kernel and that kernel's arguments. What a class holds is
// what lets the emitter share loads and use vectors, and has few values, so that a loop over sizes,
// offsets or scalars needs few kernels.
#pragma once

#include <lazuli/expr/functions/indices.hpp>
#include <lazuli/plan/gaps.hpp>
#include <lazuli/plan/generated/kernel_arguments.hpp>
#include <lazuli/plan/generated/kernel_class.hpp>
#include <lazuli/plan/generated/kernel_grid.hpp>
#include <lazuli/plan/generated/load_groups.hpp>
#include <lazuli/plan/generated/reduction_grid.hpp>
#include <lazuli/plan/generated/shifted_values.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/program/passes.hpp>

#include <cmath>
#include <utility>

namespace lazuli::detail {

// A smaller statement takes a thread for each position, and its class knows next to nothing.
inline constexpr index_t min_tiled_positions = 1024;

// A tile may be large once each multiprocessor has this many positions, and is otherwise small.
inline constexpr index_t positions_for_large_tiles = 8192;

// The longest run of neighbours that a tile can have, and so the longest granule that matters.
inline constexpr int max_granule = packet_bytes;

class body_classifier {
public:
  static kernel_body run(const program& in, bool tiled, bool wide, kernel_arguments& arguments) {
    body_classifier work(in, tiled, wide, arguments);
    for (const value& each : in.values) {
      work.add(each);
    }
    return std::move(work.body_);
  }

private:
  body_classifier(const program& in, bool tiled, bool wide, kernel_arguments& arguments)
      : in_(in), tiled_(tiled), wide_(wide), arguments_(arguments),
        taps_(tiled ? group_loads(in) : list_of<tap>()), groups_(in.values.size(), no_value) {}

  // Addresses and positions have 64 bits in every kernel.
  kernel_number parameter(index_t number, bool is_coordinate, bool shareable, index_t known = 1) {
    const auto narrow = static_cast<int>(number);
    return {known, is_coordinate && !wide_
                       ? arguments_.add(symbol_of<int>, &narrow, shareable)
                       : arguments_.add(symbol_of<index_t>, &number, shareable)};
  }

  static bool has_coordinates(const value& each) {
    return each.op == operation::inside || each.op == operation::move ||
           each.op == operation::quotient;
  }

  kernel_number stride_of(const value& each, index_t stride) {
    const index_t unit = each.is_access() ? each.type->size : 1;
    if (tiled_ ? is_literal_stride(stride, unit) : stride == 0 || stride == unit) {
      return {stride};
    }
    return parameter(stride, has_coordinates(each), true,
                     tiled_ && each.is_access() ? alignment_of(stride, packet_bytes) : 1);
  }

  void add(const value& each) {
    instruction made{};
    made.op = each.op;
    made.type = each.type;
    made.arguments = each.arguments;
    made.guard = each.guard;
    made.granule = made.input_granule = max_granule;
    for (int axis = 0; axis < in_.rank; ++axis) {
      made.strides[axis] = stride_of(each, each.map.strides[axis]);
    }
    for (const index_term& term : each.map.terms) {
      made.terms.push_back({term.value, stride_of(each, term.factor)});
    }
    each.for_each_input([&, this](int input) { made.axes |= body_[input].axes; });
    visit_inputs(each.op == operation::store ? list_of<int>() : each.arguments, each.map.terms,
                 each.guard, [&, this](int input) { take_granule(made.input_granule, input); });
    for (const index_term& term : each.map.terms) {
      made.input_axes |= body_[term.value].axes;
    }
    made.input_axes |= each.guard == no_value ? 0 : body_[each.guard].axes;
    made.axes |= axes_of(each.map);
    made.axes &= each.op == operation::reduce ? ~in_.reduced_axes : ~0U;
    made.granule = each.map.strides[0] == 0 ? made.input_granule : 1;
    if (each.op == operation::scan) {
      made.axes |= in_.reduced_axes;
      made.granule = 1;
    }
    add_numbers(each, made);
    body_.push_back(std::move(made));
  }

  void take_granule(int& granule, int input) const {
    granule = static_cast<int>(smaller(granule, body_[input].granule));
  }

  void add_numbers(const value& each, instruction& made) {
    switch (each.op) {
    case operation::constant:
      made.offset.parameter = arguments_.add(each.type, each.data, false, each.data);
      break;
    case operation::scan:
    case operation::truth: made.extent = {each.extent}; break;
    case operation::check: add_check(each, made); break;
    case operation::load:
    case operation::store: add_access(each, made); break;
    case operation::inside:
    case operation::move: add_bound(each, made); break;
    case operation::draw: add_draw(each, made); break;
    case operation::quotient: add_quotient(each, made); break;
    case operation::position: made.offset = parameter(each.map.offset, false, false); break;
    default: break;
    }
  }

  void add_check(const value& each, instruction& made) {
    const auto narrow = static_cast<int>(each.extent);
    made.extent.parameter = each.extent == narrow
                                ? arguments_.add(symbol_of<int>, &narrow, true)
                                : arguments_.add(symbol_of<index_t>, &each.extent, true);
  }

  void add_quotient(const value& each, instruction& made) {
    made.offset = parameter(each.map.offset, true, false);
    if (wide_) {
      const wide_divisor by = make_wide_divisor(each.extent);
      made.extent.parameter = arguments_.add(symbol_of<wide_divisor>, &by, true);
    } else {
      const divisor by = make_divisor(each.extent);
      made.extent.parameter = arguments_.add(symbol_of<divisor>, &by, true);
    }
  }

  // A power of two that divides every value of a term.
  [[nodiscard]] index_t multiple_of(const index_term& term) const {
    const instruction& input = body_[term.value];
    return term.factor * (input.op == operation::move ? input.alignment : 1);
  }

  // The bits of all that a map adds to its offset and to its steps along axis 0.
  [[nodiscard]] index_t bits_across_rows(const value& each) const {
    index_t bits = 0;
    for (int axis = 1; axis < in_.rank; ++axis) {
      bits |= each.map.strides[axis];
    }
    for (const index_term& term : each.map.terms) {
      bits |= multiple_of(term);
    }
    return bits;
  }

  // A bound on short axes has literals, so that it is decided for each position of a tile that
  // spans them. One on a long axis may at least change only between vectors.
  void add_bound(const value& each, instruction& made) {
    bool is_short = tiled_ && each.map.terms.empty() && each.extent <= max_literal &&
                    magnitude(each.map.offset) <= max_literal;
    for (int axis = 0; axis < in_.rank; ++axis) {
      is_short = is_short && (each.map.strides[axis] == 0 || in_.extents[axis] <= max_literal);
    }
    made.offset =
        is_short ? kernel_number{each.map.offset} : parameter(each.map.offset, true, false);
    made.extent = is_short ? kernel_number{each.extent} : parameter(each.extent, true, true);
    made.alignment = 1;
    if (tiled_ && each.map.strides[0] == 1 &&
        (each.op == operation::inside || each.type == symbol_of<wrap_once>)) {
      const index_t bits =
          each.map.offset | each.extent | bits_across_rows(each) | made.input_granule;
      made.alignment = made.granule =
          bits % max_granule == 0 ? max_granule : (bits % 4 == 0 ? 4 : 1);
    }
  }

  // The type of the offset is that of the positions. If they have 32 bits, the generator's first
  // two rounds are partly the same for all threads.
  void add_draw(const value& each, instruction& made) {
    const reach positions = each.map.range(in_.extents);
    const auto narrow = static_cast<std::uint32_t>(each.map.offset);
    made.offset.parameter =
        each.map.terms.empty() && positions.low >= 0 && positions.high <= index_t{UINT32_MAX}
            ? arguments_.add(symbol_of<std::uint32_t>, &narrow, false)
            : arguments_.add(symbol_of<std::uint64_t>, &each.map.offset, false);
    made.extent = {each.extent};
    const bool in_runs = tiled_ && each.map.strides[0] == 1 &&
                         (bits_across_rows(each) | made.input_granule) % each.extent == 0;
    made.alignment = in_runs ? each.extent : 1;
    made.residue = each.map.offset & (made.alignment - 1);
  }

  void add_access(const value& each, instruction& made) {
    const int number = body_.count();
    const tap place = tiled_ ? taps_[number] : tap{number};
    int& group = groups_[place.anchor];
    made.group = group = group == no_value ? number : group;
    std::copy(place.shifts, place.shifts + max_rank, made.shifts);
    made.displacement = place.displacement;
    if (group != number) {
      made.offset = body_[group].offset;
      made.alignment = body_[group].alignment;
      made.residue = body_[group].residue;
      return;
    }
    const index_t address = in_.values[place.anchor].map.offset;
    // With one parameter, a tile that spans a short axis shares what it computes along that axis
    // with what a reduction over it has unrolled.
    for (int other = 0; other < in_.values.count() && tiled_; ++other) {
      if (loads_nearby(in_, in_.values[other], each)) {
        made.rereads = made.rereads || std::pair(axes_of(in_.values[other].map), number) >
                                           std::pair(axes_of(each.map), other);
        if (other < number && in_.values[taps_[other].anchor].map.offset == address) {
          made.offset = body_[other].offset;
        }
      }
    }
    if (made.offset.is_literal()) {
      made.offset.parameter = arguments_.add(symbol_of<char*>, &address, false);
      arguments_.all.back().in_temporary = each.data == &in_temporary;
    }
    made.alignment = tiled_ ? alignment_in_class(each, place.anchor) : 1;
    made.residue = address & (made.alignment - 1);
  }

  // Each remainder of each array would be a class of its own. It is worth that for a group, and for
  // narrow elements within a word.
  [[nodiscard]] index_t alignment_in_class(const value& each, int anchor) const {
    const index_t size = each.type->size;
    index_t bits = 0;
    for (const index_t stride : each.map.strides) {
      bits |= is_literal_stride(stride, size) ? 0 : stride;
    }
    for (const index_term& term : each.map.terms) {
      bits |= multiple_of(term);
    }
    const index_t alignment = alignment_of(bits, packet_bytes);
    const auto members = std::count_if(taps_.begin(), taps_.end(),
                                       [&](const tap& other) { return other.anchor == anchor; });
    const bool whole = members > 1 || in_.values[anchor].map.offset % alignment == 0;
    return whole ? alignment : (size < 4 ? smaller(alignment, 4) : 1);
  }

  const program& in_;
  bool tiled_;
  bool wide_;
  kernel_arguments& arguments_;
  list_of<tap> taps_;
  list_of<int> groups_; // for each anchor, the first member of its group
  kernel_body body_;
};

// The limit leaves room for threads that overhang the loops, and for twice an extent.
inline bool needs_64_bits(const program& in) {
  constexpr double limit = 0x1p29;
  bool wide =
      static_cast<double>(larger(in.size(in.reduced_axes), in.size(~in.reduced_axes))) >= limit;
  list_of<double> bounds;
  for (const value& each : in.values) {
    const reach range = each.map.range(in.extents);
    double bound =
        std::fabs(static_cast<double>(range.low)) + static_cast<double>(range.high - range.low);
    for (const index_term& term : each.map.terms) {
      bound += std::fabs(static_cast<double>(term.factor)) * bounds[term.value];
    }
    const auto extent = static_cast<double>(each.extent);
    const bool counted = each.op == operation::inside || each.op == operation::move ||
                         each.op == operation::quotient;
    wide = wide || (counted && bound + extent >= limit);
    bounds.push_back(each.op == operation::quotient ? bound / extent : bound + extent);
  }
  return wide;
}

// Gives the start of long rows to the border, if the stores of the rest are then aligned.
inline void align_stores(program& interior) {
  constexpr index_t min_vectors_in_row = 16;
  const value& store = interior.destination();
  const index_t size = store.type->size;
  index_t bits = 0;
  for (int axis = 1; axis < interior.rank; ++axis) {
    bits |= store.map.strides[axis];
  }
  const index_t alignment = alignment_of(bits, packet_bytes);
  const index_t lead = -store.map.offset & (alignment - 1);
  if (store.map.strides[0] == size && lead % size == 0 &&
      interior.extents[0] * size >= min_vectors_in_row * alignment) {
    interior.narrow(0, lead / size, interior.extents[0]);
  }
}

inline axis_class class_of_axis(index_t extent) {
  constexpr int long_axis = 256; // overhanging it costs too little to be worth a class
  if (extent <= max_literal) {
    const auto literal = static_cast<int>(extent);
    return {literal, literal, literal};
  }
  if (extent >= long_axis) {
    return {0, long_axis, 1};
  }
  return {0, extent >= 64 ? 64 : 16, extent % 16 == 0 ? 16 : (extent % 4 == 0 ? 4 : 1)};
}

// A reduction's tile depends on how much work there is, and its widths divide their axes.
inline axis_class class_of_axis_with_reductions(index_t extent) {
  if (extent <= max_literal) {
    return class_of_axis(extent);
  }
  const int bits = static_cast<int>(smaller(bits_for(extent + 1) - 1, 30));
  return {0, 1 << bits, static_cast<int>(alignment_of(extent, packet_bytes))};
}

struct classified {
  kernel_class kernel;
  kernel_arguments arguments; // the first is the grid, which is yet to be filled in
  program interior;
};

template <template <bool> class Grid>
void add_grid(classified& made) {
  const Grid<true> zeros{};
  made.arguments.add(made.kernel.wide ? symbol_of<Grid<true>> : symbol_of<Grid<false>>, &zeros,
                     false);
}

// Several outputs may fill each other's gaps.
inline bool splits_sectors(const program& whole) {
  const value& first = whole.destination();
  const written_runs runs =
      runs_of(first.map.offset, first.type->size, whole.rank, whole.extents, first.map.strides, 1);
  return runs.split_sectors && whole.size() * first.type->size >= min_prefetched_bytes &&
         std::none_of(whole.values.begin(), whole.values.end(), [&](const value& other) {
           const index_t apart = magnitude(other.map.offset - first.map.offset);
           return other.op == operation::store && apart >= runs.bytes && apart < runs.stride;
         });
}

inline void classify_interior(const program& whole, int multiprocessors, classified& made) {
  kernel_class& kernel = made.kernel;
  made.interior = interior_of(whole);
  align_stores(made.interior);
  kernel.max_tile =
      whole.size() >= multiprocessors * positions_for_large_tiles ? max_large_tile : max_small_tile;
  kernel.is_fused = whole.is_fused;
  kernel.splits_sectors = splits_sectors(whole);
  for (int axis = 0; axis < whole.rank; ++axis) {
    kernel.axes[axis] = class_of_axis(made.interior.extents[axis]);
  }
  kernel.interior = body_classifier::run(made.interior, true, kernel.wide, made.arguments);
  find_originals(kernel.interior);
}

inline classified classify(const program& whole, int multiprocessors) {
  classified made;
  kernel_class& kernel = made.kernel;
  kernel.rank = whole.rank;
  kernel.reduced_axes = whole.reduced_axes;
  kernel.wide = needs_64_bits(whole);
  if (whole.reduced_axes != 0) {
    add_grid<reduction_grid>(made);
    for (int axis = 0; axis < whole.rank; ++axis) {
      kernel.axes[axis] = class_of_axis_with_reductions(whole.extents[axis]);
    }
    kernel.interior = body_classifier::run(whole, true, kernel.wide, made.arguments);
    find_originals(kernel.interior);
  } else {
    add_grid<kernel_grid>(made);
    if (whole.size() >= min_tiled_positions) {
      classify_interior(whole, multiprocessors, made);
    }
    kernel.border = body_classifier::run(whole, false, kernel.wide, made.arguments);
  }
  made.arguments.finish();
  for (const kernel_argument& each : made.arguments.all) {
    kernel.parameters.push_back(each.type);
  }
  return made;
}

} // namespace lazuli::detail
