// Runs a whole statement on the host a few rows at a time, so that they are read from memory once.
#pragma once

#include <lazuli/backend/host/reducer.hpp>
#include <lazuli/plan/reduction.hpp>

#include <vector>

namespace lazuli::detail {

class host_slabs {
public:
  using subtree_marker = void (*)(const void* evaluator, operand* table);

  host_slabs(const reducing& work, const host_reducer& reducer, row_loop outputs,
             subtree_marker mark_subtrees)
      : work_(work), reducer_(reducer), outputs_(outputs), mark_subtrees_(mark_subtrees) {}

  // Returns false if a slab would not fit the cache.
  [[nodiscard]] bool run(const row_nest& nest) const {
    const index_t fewest = nest.rows_are_tight() ? 1 : smaller(nest.rows(), min_columns);
    if (nest.length() > max_elements / fewest) {
      return false;
    }
    const box_cutter slabs(nest, nest.reduced, nest.rank, larger(elements / nest.length(), fewest));
    const int threads = threads_for(nest.size());
    const auto run_slabs = [&, this](index_t first, index_t last) {
      for (; first < last; ++first) {
        run_slab(box(nest, slabs, first));
      }
    };
    detail::take_kernel_step(
        work_.where.report, host_method(threads),
        "every reduction takes the same rows, and a few rows stay in the cache", nest,
        [&] { run_on_threads(slabs.count(), threads, run_slabs); });
    return true;
  }

private:
  // What a slab usually has, and the most: both stay in the second-level cache.
  static constexpr index_t elements = 16384;
  static constexpr index_t max_elements = 262144;
  // Whole cache lines of rows that are interleaved.
  static constexpr index_t min_columns = 64;

  void run_slab(const box& slab) const {
    std::vector<shared_buffer> memory;
    for (const reduction* each = work_.reductions.last; each-- != work_.reductions.first;) {
      operand& results = reducer_.seen(slab, each->result());
      const reduction* twin = each + 1;
      while (twin != work_.reductions.last && !is_twin(slab, *twin, *each)) {
        ++twin;
      }
      if (twin == work_.reductions.last) {
        operand room = results;
        memory.push_back(host_reducer::give_room(slab, room));
        box alone = only(slab, each->nest.operands);
        room.use = role::written;
        reducer_.seen(alone, each->result()) = room;
        mark_subtrees_(work_.evaluate.evaluator, alone.operands.first);
        reducer_.run(alone, 1);
        results = room;
      } else {
        results = reducer_.seen(slab, twin->result());
      }
      reducer_.settle(slab, *each);
    }
    // A full output may replace what those with one element a row read, but not the reverse.
    write_outputs(slab, false);
    write_outputs(slab, true);
  }

  [[nodiscard]] bool is_twin(const box& slab, const reduction& a, const reduction& b) const {
    return a.first_equal == b.first_equal &&
           same_operands(&reducer_.seen(slab, a.states()) + 1, &reducer_.seen(slab, b.states()) + 1,
                         a.sources().size());
  }

  [[nodiscard]] box only(const box& slab, operand_range entries) const {
    box part(slab);
    part.keep_only(reducer_.entry_of(*entries.first),
                   reducer_.entry_of(*entries.first) + entries.size());
    return part;
  }

  void write_outputs(const box& slab, bool full) const {
    box part(slab);
    const operand* leader = nullptr;
    for (const output& each : work_.outputs) {
      const operand& target = reducer_.seen(part, each.nest.destination());
      if ((slab.reduced > 0 && target.strides[0] != 0) == full) {
        leader = &target;
        continue;
      }
      for (const operand& entry : each.nest.operands) {
        reducer_.seen(part, entry).use = role::unused;
      }
    }
    for (int axis = 0; axis < part.reduced && !full; ++axis) {
      part.extents[axis] = 1;
    }
    if (leader != nullptr) {
      mark_subtrees_(work_.evaluate.evaluator, part.operands.first);
      part.evaluate(*leader, outputs_, work_.evaluate.evaluator);
    }
  }

  const reducing& work_;
  const host_reducer& reducer_;
  row_loop outputs_;
  subtree_marker mark_subtrees_;
};

} // namespace lazuli::detail
