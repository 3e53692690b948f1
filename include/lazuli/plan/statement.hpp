// Runs a lowered statement so that its result is as if the whole right side were read first.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/plan/copy/pitched.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/plan/steps.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/deferred_memory.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/faults.hpp>
#include <lazuli/runtime/tracing.hpp>

#include <cstddef>

namespace lazuli::detail {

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

// Calls `body` with that device current and under that name for a profiler, unless nothing is to
// run on a device.
template <class Body>
void run_in(const setting& where, const char* name, const Body& body) {
  if (where.report == nullptr && where.device_id != no_device) {
    const device_scope scope(where.device_id);
    const traced range(name);
    body();
  } else {
    body();
  }
}

// Orders what is about to run after the earlier uses of its operands, once nothing can refuse it,
// and tells it where to report an index out of range.
LAZULI_OUT_OF_LINE void use_operands(const setting& where, operand_range operands) {
  for (operand& each : operands) {
    if (each.type == &type_tag<index_fault> && where.report == nullptr &&
        where.device_id != no_device) {
      each.fault_address() = address_of(faults::own());
    }
    if (each.storage != nullptr && where.report == nullptr) {
      if (!is_being_recorded()) {
        each.storage->use(each.use == role::written ? intent::write : intent::read);
      }
      if (each.use == role::written) {
        each.storage->note_write();
      }
    }
  }
}

// Comes before a kernel that runs at once, although its statement may be one that is being
// recorded.
LAZULI_OUT_OF_LINE void use_unrecorded(operand_range operands) {
  if (!is_being_recorded()) {
    return;
  }
  flush_recorded();
  for (operand& each : operands) {
    if (each.storage != nullptr && each.is_accessed()) {
      if (is_provisional(each.data)) {
        auto* const real = static_cast<std::byte*>(real_address(each.data, each.storage));
        each.lowest = each.lowest == nullptr ? nullptr : real + (each.lowest - each.data);
        each.data = real;
      }
      each.storage->use(each.use == role::read ? intent::read : intent::write);
    }
  }
}

struct statement {
  loop_nest nest;
  routine evaluate;
  routine copy; // `destination = an array of the same type`
  setting where;
};

// A block of memory from which a statement takes dense copies of its operands.
class scratch {
public:
  scratch() = default;

  // Without a reason it is a schedule's small workspace, which a plan does not list.
  scratch(const setting& where, index_t bytes, const char* reason = nullptr) {
    if (where.report == nullptr) {
      storage_ = (is_being_recorded() ? allocate_deferred : where.allocate)(
          static_cast<std::size_t>(bytes), where.device_id);
      next_ = static_cast<std::byte*>(storage_->memory());
    } else if (reason != nullptr) {
      add_step(*where.report, temporary_step(reason, bytes));
    }
  }

  [[nodiscard]] std::byte* data() const { return next_; }
  [[nodiscard]] buffer* storage() const { return storage_.get(); }

  static index_t bytes_for(const loop_nest& nest, const operand& like) {
    constexpr index_t alignment = max_alignment;
    return divide_up(nest.size(like) * like.size, alignment) * alignment;
  }

  operand take(const loop_nest& nest, const operand& like) {
    operand result = nest.dense_like(like);
    result.data = next_;
    result.storage = storage_.get();
    next_ = next_ == nullptr ? nullptr : next_ + bytes_for(nest, like);
    return result;
  }

private:
  shared_buffer storage_;
  std::byte* next_ = nullptr;
};

[[gnu::cold]] inline void copy_operand(const setting& where, const routine& copy,
                                       const loop_nest& nest, const operand& to,
                                       const operand& from) {
  operand_pair pair(nest, to, from);
  where(copy, pair.nest);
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

// For a nest that is not to be simplified yet.
LAZULI_OUT_OF_LINE void check_destination_of(loop_nest nest) {
  operand target = nest.destination();
  nest.operands = {&target, &target + 1};
  simplify(nest);
  check_destination(nest);
}

// Whatever can fail does so before the destination is written.
LAZULI_OUT_OF_LINE void run_statement(statement& work) {
  loop_nest& nest = work.nest;
  if (nest.size() == 0) {
    return;
  }
  simplify(nest);
  check_destination(nest);
  use_operands(work.where, nest.operands);

  index_t hazard_bytes = 0;
  bool copyable = true;
  for (const operand& source : nest.sources()) {
    if (is_hazard(nest, source)) {
      hazard_bytes += scratch::bytes_for(nest, source);
      copyable = copyable && !source.is_windowed() && source.type == nest.destination().type;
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

inline constexpr const char* elementwise_range = "lazuli: element-wise";

LAZULI_OUT_OF_LINE void submit(statement& work) {
  detail::run_in(work.where, elementwise_range, [&] { run_statement(work); });
}

} // namespace lazuli::detail
