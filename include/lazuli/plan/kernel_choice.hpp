// Which statements gain from a generated kernel. The answer depends on the statement alone, never
// on what is cached, so that a run repeats bit for bit.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/prebuilt/schedule.hpp>
#include <lazuli/plan/row_nest.hpp>

namespace lazuli::detail {

// With fewer operations than this, a prebuilt kernel takes no longer than its launch.
inline constexpr index_t min_generated_work = index_t{1} << 20;

inline bool is_worth_compiling(index_t positions, const tree_facts& facts) {
  return positions >= min_generated_work / (facts.cost + 1);
}

// With several costly functions, instructions may decide the time of even a dense statement.
inline bool is_heavy(index_t positions, const tree_facts& facts) {
  return positions >= 4 * min_generated_work && facts.cost >= facts.operands + 2 * costly;
}

// Whether each operand is one value, or an array of its own that moves in whole vectors. A prebuilt
// kernel is then at the limit. It takes a simplified nest.
LAZULI_OUT_OF_LINE bool is_plain(const loop_nest& nest, const tile_menu& menu) {
  const int lanes = menu.packets.lanes;
  const int lead = packet_lead(nest, lanes);
  bool plain = nest.rank == 1 && lead >= 0;
  for (const operand* each = nest.sources().first; plain && each != nest.operands.last; ++each) {
    if (each->is_accessed() && each->in_memory()) {
      plain = access_to(*each, lanes, lead) != access::each;
      for (const operand& earlier : range<const operand>{nest.sources().first, each}) {
        const index_t apart = magnitude(address_of(earlier) - address_of(*each));
        plain = plain && (earlier.use != each->use || each->data == nullptr ||
                          apart >= smaller(nest.size(earlier) * earlier.size,
                                           nest.size(*each) * each->size));
      }
    }
  }
  return plain;
}

// A prebuilt kernel takes a longer row in two launches.
inline constexpr index_t max_prebuilt_row = 2048;

// From this size on, a second launch of a few microseconds is less than a twentieth of CUB's time.
inline constexpr index_t min_cub_bytes = index_t{1} << 28;

// For one sweep of reductions. CUB keeps those of the whole of one large dense array.
inline bool gains_from_generating(const row_nest& nest, const tree_facts& facts) {
  const operand& read = nest.largest_operand();
  constexpr tree_facts of_bare_sum{.operands = 4, .cost = costly + 3}; // as in `total = sum(a)`
  const bool is_plain = facts.reductions == 1 && facts.operands == of_bare_sum.operands &&
                        facts.cost <= of_bare_sum.cost && nest.rank == 1 && nest.reduced == 1 &&
                        read.strides[0] == 1 && address_of(read) % packet_bytes == 0;
  const bool suits_cub = is_plain && nest.size() * read.size >= min_cub_bytes;
  return !suits_cub && (is_worth_compiling(nest.size(), facts) || nest.length() > max_prebuilt_row);
}

} // namespace lazuli::detail
