// Runs a lowered statement so that its result is as if the whole right side were read first.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/runtime/buffer.hpp>

#include <cstddef>

namespace lazuli::detail {

// Specialised by each back end with `run<T, Rank, Operands, Evaluator>`, which is a `runner`,
// and `submit`, which calls `run_statement` in the right place.
template <class Space>
struct backend;

// Evaluates a simplified nest without hazards. It may reorder the nest's axes.
using runner = void (*)(loop_nest& nest, const void* evaluator, plan* report);

struct routine {
  runner run;
  const void* evaluator;
};

// Where a statement runs, or is only written down.
struct setting {
  shared_buffer (*allocate)(std::size_t bytes, int device_id);
  int device_id;
  plan* report;

  void operator()(const routine& work, loop_nest& nest) const {
    work.run(nest, work.evaluator, report);
  }
};

struct statement {
  loop_nest nest;
  routine evaluate;
  routine copy; // `destination = an array of the same type`
  setting where;
  const shared_buffer& written;
};

// A block of memory from which a statement takes dense copies of its operands.
class scratch {
public:
  scratch() = default;

  // Without a reason it is a schedule's small workspace, which a plan does not list.
  scratch(const setting& where, index_t bytes, const char* reason = nullptr) {
    if (where.report == nullptr) {
      storage_ = where.allocate(static_cast<std::size_t>(bytes), where.device_id);
      next_ = static_cast<std::byte*>(storage_->memory());
    } else if (reason != nullptr) {
      note_temporary(*where.report, reason, bytes);
    }
  }

  [[nodiscard]] std::byte* data() const { return next_; }

  static index_t bytes_for(const loop_nest& nest, const operand& like) {
    constexpr index_t alignment = max_alignment;
    return divide_up(nest.size(like) * like.size, alignment) * alignment;
  }

  operand take(const loop_nest& nest, const operand& like) {
    operand result{next_, 0, like.size, like.type, {}, like.use, 0, 0};
    index_t stride = 1;
    for (int axis = 0; axis < nest.rank; ++axis) {
      if (like.strides[axis] != 0) {
        result.strides[axis] = stride;
        stride *= nest.extents[axis];
      }
    }
    next_ = next_ == nullptr ? nullptr : next_ + bytes_for(nest, like);
    return result;
  }

private:
  shared_buffer storage_;
  std::byte* next_ = nullptr;
};

[[gnu::cold]] inline void copy_operand(const setting& where, const routine& copy, loop_nest nest,
                                       const operand& to, const operand& from) {
  operand pair[] = {to, from};
  pair[0].use = role::written;
  pair[1].use = role::read;
  nest.operands = {pair, pair + 2};
  for (int axis = 0; axis < nest.rank; ++axis) {
    nest.extents[axis] = to.strides[axis] == 0 ? 1 : nest.extents[axis];
  }
  simplify(nest);
  where(copy, nest);
}

[[gnu::cold]] inline void run_from_snapshots(statement& work, index_t bytes) {
  scratch memory(work.where, bytes,
                 "a small operand overlaps the destination, so it is copied first");
  for (operand& source : work.nest.sources()) {
    if (is_hazard(work.nest, source)) {
      const operand snapshot = memory.take(work.nest, source);
      copy_operand(work.where, work.copy, work.nest, snapshot, source);
      source = snapshot;
    }
  }
  work.where(work.evaluate, work.nest);
}

inline constexpr const char* overlap_reason =
    "the right side overlaps the destination, so it is evaluated first";

[[gnu::cold]] inline void run_through_temporary(statement& work, index_t bytes) {
  scratch memory(work.where, bytes, overlap_reason);
  const loop_nest nest = work.nest;
  const operand target = nest.destination();
  const operand result = memory.take(nest, target);
  nest.destination() = result;
  work.where(work.evaluate, work.nest);
  copy_operand(work.where, work.copy, nest, target, result);
}

// Takes a simplified nest.
inline void check_destination(const loop_nest& nest) {
  if (writes_twice(nest)) {
    fail<value_error>({"cannot write through a view whose elements overlap, such as a broadcast "
                       "one: it has extents ",
                       message_part(nest.extents, nest.rank), " with strides ",
                       message_part(nest.destination().strides, nest.rank)});
  }
}

// Whatever can fail does so before the destination is written.
LAZULI_OUT_OF_LINE void run_statement(statement& work) {
  loop_nest& nest = work.nest;
  if (nest.size() == 0) {
    return;
  }
  simplify(nest);
  check_destination(nest);
  if (work.where.report == nullptr) {
    work.written.note_write();
  }

  index_t hazard_bytes = 0;
  bool copyable = true;
  for (const operand& source : nest.sources()) {
    if (is_hazard(nest, source)) {
      hazard_bytes += scratch::bytes_for(nest, source);
      copyable = copyable && source.type == nest.destination().type;
    }
  }
  if (hazard_bytes == 0) {
    work.where(work.evaluate, nest);
  } else if (const index_t whole = scratch::bytes_for(nest, nest.destination());
             copyable && hazard_bytes < whole) {
    run_from_snapshots(work, hazard_bytes);
  } else {
    run_through_temporary(work, whole);
  }
}

} // namespace lazuli::detail
