// Chooses the shape of a statement's block tiles. The constants were measured on an H100.
#pragma once

#include <lazuli/expr/operand.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/plan/prebuilt/block_tile.hpp>
#include <lazuli/plan/prebuilt/schedule.hpp>

namespace lazuli::detail {

// With more, each would get too little of shared memory.
inline constexpr int max_block_tile_operands = 8;

// Whether the kernel for block tiles is compiled for a tree.
constexpr bool suits_block_tiles(const tree_facts& facts, int rank) {
  return rank > 1 && facts.operands <= max_block_tile_operands &&
         facts.windows + facts.draws == 0 && facts.sizes.widest > 0 &&
         facts.sizes.widest <= packet_bytes;
}

// With a smaller operand a statement lives in the cache, and has too few block tiles to fill the
// device.
inline constexpr index_t min_block_tile_bytes = index_t{8} << 20;

// The compiler leaves registers for this many blocks on a multiprocessor.
inline constexpr int min_block_tile_blocks = 4;

// Wider results are always stored directly, as are those of a statement that has several.
inline constexpr index_t max_staged_result = 2;

// A thread takes this many positions of its walk at once.
constexpr int steps_at_once(element_sizes sizes) { return sizes.narrowest <= 2 ? 8 : 4; }

// Grows a block tile along whichever operand has the fewest neighbours in it, until shared memory
// is full.
class block_tile_builder {
public:
  [[gnu::cold]] explicit block_tile_builder(const loop_nest& nest) : nest_(nest) {
    for (const operand& each : nest.operands) {
      if (each.is_accessed() && each.in_memory()) {
        members_[count_++] = {&each, axis_order(nest, each), nest.size() / nest.size(each)};
      }
    }
  }

  [[gnu::cold]] block_tile with_any_walk(int at_once) {
    grow();
    choose_walk(at_once);
    if (are_results_worth_staging()) {
      made_ = {.stages_results = true};
      closed_ = 0;
      grow();
      choose_walk(at_once);
    }
    order_blocks();
    return finished();
  }

private:
  // Five blocks then share a multiprocessor, so that some load while the others compute.
  static constexpr index_t shared_bytes = 44 << 10;
  static constexpr index_t max_positions = index_t{1} << 15;

  struct member {
    const operand* of;
    axis_order order;
    index_t repetition; // how many positions read each element
  };

  struct shortfall {
    index_t run = INT64_MAX;
    int axis = -1;
  };

  [[nodiscard]] range<const member> members() const { return {members_, members_ + count_}; }

  // Narrow elements that are stored one by one fill each sector in several steps, which is slow,
  // unless their runs are whole sectors. Staging cures that if the runs are long. But where block
  // tiles overlap, one would then change what the other reads in an update in place.
  [[nodiscard]] bool are_results_worth_staging() const {
    const operand& target = nest_.destination();
    index_t run = target.size;
    // It has the low bits of every address at which a warp starts.
    index_t starts = address_of(target) | target.strides[larger(made_.walk_axis, 1)] * target.size;
    for (int axis = 0; axis < nest_.rank; ++axis) {
      const index_t stride = target.strides[axis] * target.size;
      const bool joins = stride == run;
      run *= joins ? made_.extents[axis] : 1;
      starts |= joins ? (made_.extents[axis] < nest_.extents[axis] ? run : 0) : stride;
    }
    bool worth = target.use == role::written && target.size <= max_staged_result &&
                 run > sector_bytes * 3 / 2 && starts % sector_bytes != 0;
    for (const operand& source : nest_.sources()) {
      worth = worth && !in_step(target, source);
    }
    return worth;
  }

  // The first axis of an operand that the block tile cuts and that is not in `passed`, and the
  // bytes that lie together up to there. One that is broadcast matters less, and one that is
  // written more.
  [[nodiscard]] shortfall shortfall_of(const member& each, unsigned passed) const {
    constexpr index_t past_a_cut = 16;
    index_t run = each.of->size * smaller(each.repetition, max_positions);
    run *= each.of->use == role::written ? 1 : 2;
    for (const int axis : each.order) {
      run *= made_.extents[axis];
      if (made_.extents[axis] < nest_.extents[axis]) {
        if (!has_axis(passed, axis)) {
          return {run, axis};
        }
        run *= past_a_cut;
      }
    }
    return {};
  }

  [[nodiscard]] int neediest_axis(unsigned passed) const {
    shortfall worst;
    for (const member& each : members()) {
      const shortfall own = shortfall_of(each, passed);
      worst = own.run < worst.run ? own : worst;
    }
    return worst.axis;
  }

  [[nodiscard]] block_tile finished() const {
    return fits_ && made_.blocks <= INT32_MAX ? made_ : block_tile{};
  }

  // Offsets within a block tile have 32 bits.
  [[nodiscard]] bool fits() const {
    index_t bytes = 0;
    for (const member& each : members()) {
      index_t span = 0;
      for (const int axis : each.order) {
        span += (made_.extents[axis] - 1) * magnitude(each.of->strides[axis]) * each.of->size;
      }
      if (span > INT32_MAX / 2) {
        return false;
      }
      bytes += made_.stages(*each.of) ? staged_layout(nest_, *each.of, each.order, made_).bytes : 0;
    }
    return bytes <= shared_bytes && made_.cells() * made_.extents[0] <= max_positions;
  }

  // The extent, up to `most`, with which block tiles overlap least. One that is nearly that stays,
  // since it may be a whole number of sectors.
  [[nodiscard]] index_t evened(int axis, index_t most) const {
    const index_t even = divide_up(nest_.extents[axis], divide_up(nest_.extents[axis], most));
    return even == nest_.extents[axis] || most - even > most / 16 ? even : most;
  }

  bool try_extent(int axis, index_t extent) {
    const index_t before = std::exchange(made_.extents[axis], extent);
    if (extent > before && fits()) {
      return true;
    }
    made_.extents[axis] = before;
    return false;
  }

  void grow() {
    fits_ = fits();
    for (int axis = neediest_axis(closed_); axis >= 0; axis = neediest_axis(closed_)) {
      const index_t before = made_.extents[axis];
      const index_t whole = nest_.extents[axis];
      // Twice the nearest power of two, or else the whole axis if that is not much more.
      const auto doubled =
          static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(3 * before)));
      const bool grown = (whole <= 3 * before && try_extent(axis, whole)) ||
                         try_extent(axis, evened(axis, doubled));
      if (!grown) {
        // It takes what room is left, but a long run stays whole sectors.
        for (index_t more = before; more >= (before < sector_bytes ? 1 : sector_bytes / 2);
             more /= 2) {
          try_extent(axis, evened(axis, made_.extents[axis] + more));
        }
        closed_ |= 1U << axis;
      }
    }
  }

  // Counts instructions, roughly. The threads of a warp must be neighbours in the destination.
  void choose_walk(int at_once) {
    block_tile best = made_;
    index_t least = INT64_MAX;
    index_t inner = 1;
    for (int axis = 0; axis < nest_.rank; inner *= made_.extents[axis++]) {
      made_.walk_axis = axis;
      for (made_.walk_bits = 0; made_.cells_on(axis) < 2 * made_.extents[axis]; ++made_.walk_bits) {
        const index_t steps = divide_up(made_.extents[axis], made_.cells_on(axis));
        const index_t each = 6 + steps / at_once * at_once + 2 * (steps % at_once);
        const index_t cost = divide_up(made_.cells(), block_threads) * each;
        if (cost < least && (inner * made_.cells_on(axis) >= (1 << warp_bits) || steps == 1)) {
          least = cost;
          best = made_;
        }
      }
    }
    made_ = best;
  }

  // Block tiles that share sectors follow each other, and so find them in the cache.
  void order_blocks() {
    unsigned passed = 0;
    made_.blocks = 1;
    const auto add = [&, this](int axis) {
      made_.spacings[axis] = made_.blocks;
      made_.blocks *= divide_up(nest_.extents[axis], made_.extents[axis]);
      passed |= 1U << axis;
    };
    for (int axis = neediest_axis(passed); axis >= 0; axis = neediest_axis(passed)) {
      add(axis);
    }
    for (int axis = 0; axis < nest_.rank; ++axis) {
      if (!has_axis(passed, axis)) {
        add(axis);
      }
    }
  }

  const loop_nest& nest_;
  member members_[max_block_tile_operands + 1]{};
  int count_ = 0;
  block_tile made_;
  bool fits_ = false;
  unsigned closed_ = 0;
};

// Tiles read a transposed operand well if there is one way across, and it and the rows are long and
// in packets of wide elements; or if it only interleaves a few channels. They never serve narrow
// elements well without packets.
inline bool tiles_suffice(const loop_nest& nest, const tile_menu& menu) {
  constexpr index_t long_side = 2 * cache_line;
  const operand& target = nest.destination();
  const bool packets = packet_lead(nest, menu.packets.lanes) >= 0;
  const int across = transposed_axis(nest);
  bool suffice = packets || menu.spread.runs <= spread_runs(4);
  for (const operand& source : nest.sources()) {
    if (!source.is_accessed() || !source.in_memory() || 8 * nest.size(source) < nest.size()) {
      continue;
    }
    if (const int axis = tightest_axis(nest, source); axis != 0) {
      const bool channels = nest.extents[axis] <= max_channels && menu.channels != menu.packets;
      const bool supertilees = source.size >= 4 && magnitude(source.strides[axis]) == 1 &&
                               nest.extents[axis] * source.size >= long_side &&
                               nest.extents[0] * target.size >= long_side;
      suffice = suffice && packets && axis == across && (channels || supertilees);
    } else if (nest.extents[0] * source.size < sector_bytes) { // a row is as good as an element
      suffice = suffice && tightest_axis(nest, source, 1) == 1;
    }
  }
  return suffice;
}

// Whether each operand is a list of small records, such as pixels, which a tile loads in vectors.
inline bool has_small_records(const loop_nest& nest) {
  bool small = nest.rank == 2 && nest.extents[0] <= max_channels;
  for (const operand& each : nest.operands) {
    small = small &&
            (!each.in_memory() || (each.strides[1] >= 0 && each.strides[1] <= max_channels &&
                                   address_of(each) % packet_bytes < max_channels * each.size));
  }
  return small;
}

// Generated tiles beat block tiles there, and where short runs leave gaps: it then matters most
// that their sectors are prefetched.
inline bool suits_generated_tiles(const loop_nest& nest) {
  constexpr index_t short_run = 512;
  const written_runs runs = runs_of(nest);
  const bool has_gaps = runs.split_sectors && runs.bytes <= short_run &&
                        nest.size() * nest.destination().size >= min_prefetched_bytes;
  return (has_gaps || has_small_records(nest)) && transposed_axis(nest) == 0;
}

// Takes a simplified nest. The result has no blocks if tiles serve better.
LAZULI_OUT_OF_LINE block_tile choose_block_tiles(const loop_nest& nest, const tile_menu& menu,
                                                 int at_once) {
  if (nest.rank == 1 || nest.size() * nest.destination().size < min_block_tile_bytes ||
      tiles_suffice(nest, menu)) {
    return {};
  }
  return block_tile_builder(nest).with_any_walk(at_once);
}

} // namespace lazuli::detail
