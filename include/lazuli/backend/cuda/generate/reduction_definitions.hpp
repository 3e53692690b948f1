// The definition of what reduction_generator.hpp declares.
#pragma once

#include <lazuli/backend/cuda/generate/generator_definitions.hpp>
#include <lazuli/backend/cuda/generate/reduction_writer.hpp>
#include <lazuli/backend/cuda/generate/workspace.hpp>
#include <lazuli/plan/statement.hpp>
#include <lazuli/program/cut_sweeps.hpp>
#include <lazuli/program/join_sweeps.hpp>

#include <cstring>
#include <string>
#include <utility>

namespace lazuli::detail {

// One kernel with reductions or scans, before it has any source.
struct scheduled_reduction {
  explicit scheduled_reduction(const program& whole)
      : parts(classify(whole, 0)), key(key_of(parts.kernel)), schedule(schedule_of_class()),
        layout(schedule.each, schedule.work, whole.extents) {}

  classified parts;
  std::string key;
  reduction_schedule schedule;
  reduction_layout layout;

  [[nodiscard]] std::string source() const {
    return reduction_writer::write(parts.kernel, schedule.each, layout.threads);
  }

private:
  [[nodiscard]] reduction_schedule schedule_of_class() const {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static auto& known = *new std::unordered_map<std::string, reduction_schedule>;
    const locked lock(mutex);
    const auto found = known.find(key);
    return found != known.end() ? found->second
                                : known[key] = choose_reduction_schedule(parts.kernel);
  }
};

// Rows that fit in registers are read once whatever their sweeps. Others take as few as they can,
// but with scans they have no kernels.
inline cut_program programs_of(program whole) {
  if (sweeps_of(whole).count > 1 && !scheduled_reduction(whole).layout.in_registers) {
    if (whole.has_scans()) {
      return {};
    }
    join_sweeps(whole);
    if (!scheduled_reduction(whole).layout.suits_sweeps()) {
      return sweep_cutter::run(whole);
    }
  }
  return {{std::move(whole)}};
}

LAZULI_PER_LIBRARY inline prepared_statement
prepare_program(const program& given, const generator_target& target, kernel_cache& kernels) {
  const cut_program all = programs_of(given);
  prepared_statement made{.temporary_bytes = all.temporary_bytes};
  for (const program& whole : all.parts) {
    if (whole.reduced_axes == 0) {
      add_elementwise(made, whole, target, kernels);
      continue;
    }
    scheduled_reduction each(whole);
    add_to_key(each.key, each.layout.threads);
    cudaKernel_t entry =
        kernels.entry_for(each.key, target.architecture, [&] { return each.source(); });
    const unsigned blocks =
        (each.parts.kernel.wide ? lay_reduction_grid<true>
                                : lay_reduction_grid<false>)(each.schedule.each, each.layout, whole,
                                                             each.parts.arguments.bytes.data());
    made.add(entry, blocks, each.layout.threads.block(), std::move(each.parts.arguments));
    made.launches.back().needs_workspace = each.layout.splits > 1;
    made.launches.back().zeroed_bytes = each.layout.published_bytes();
  }
  return made;
}

[[gnu::cold]] inline plan::step step_for(const program& whole, const char* reason_if_elementwise) {
  plan::step step{plan::action::kernel, generated_method, reason_if_elementwise, 0, 0, {}};
  step.bytes = bytes_touched(whole);
  for (int axis = whole.rank - 1; axis >= 0; --axis) {
    step.loops[step.rank++] = whole.extents[axis];
  }
  if (whole.reduced_axes == 0) {
    step.source = elementwise_source(whole);
    return step;
  }
  const scheduled_reduction each(whole);
  step.source = each.source();
  const reduction_work& work = each.schedule.work;
  const bool along_rows = has_axis(whole.reduced_axes, each.schedule.each.thread_axis);
  const bool is_split = each.layout.splits > 1;
  if (work.scans) {
    step.method = along_rows ? "generated scan of rows" : "generated scan of columns";
    step.reason = is_split ? "several blocks share each, and add the totals of those before them"
                           : "each fits in the registers of a block";
    return step;
  }
  step.method =
      !work.streams &&
              each.schedule.each.tile.size(~whole.reduced_axes) * each.schedule.each.copies() > 1
          ? "generated reduction of all pairs"
      : along_rows ? "generated reduction of rows"
                   : "generated reduction of columns";
  step.reason = is_split ? "there are too few to fill the device, so several blocks share each, "
                           "and the last merges their results"
                : each.layout.in_registers
                    ? "each fits in the registers of a block, and is read once"
                : work.sweeps > 1 ? "a block sweeps each several times, and finds it in the cache"
                                  : "each is reduced within one block";
  return step;
}

[[gnu::cold]] inline bool describe_program(const program& whole, const char* reason_if_elementwise,
                                           plan& report) {
  const cut_program all = programs_of(whole);
  if (all.temporary_bytes > 0) {
    add_step(report, temporary_step("the results of a reduction are used by a later step",
                                    all.temporary_bytes));
  }
  for (const program& part : all.parts) {
    add_step(report, step_for(part, all.parts.count() == 1 ? reason_if_elementwise
                                                           : "it uses the results of reductions"));
  }
  return !all.parts.empty();
}

LAZULI_PER_LIBRARY inline void queue_all(prepared_statement ready, const setting& where) {
  const scratch temporary =
      ready.temporary_bytes > 0 ? scratch(where, ready.temporary_bytes) : scratch();
  for (generated_launch& launch : ready.launches) {
    for (const index_t place : launch.offsets_in_temporary) {
      index_t address = 0;
      std::memcpy(&address, launch.arguments.data() + place, sizeof(address));
      address += address_of(temporary.data());
      std::memcpy(launch.arguments.data() + place, &address, sizeof(address));
    }
    const shared_buffer workspace = !launch.needs_workspace ? shared_buffer()
                                    : launch.zeroed_bytes > 0
                                        ? workspaces::zeros(launch.zeroed_bytes)
                                        : workspaces::for_launch();
    if (workspace) {
      const index_t address = address_of(workspace->memory());
      std::memcpy(launch.arguments.data(), &address,
                  sizeof(address)); // the first member of its grid
    }
    queue_launch(launch);
  }
}

// NOLINTNEXTLINE(misc-definitions-in-headers): with lazuli::compiled, one file includes this
LAZULI_COMPILED_FN bool run_generated_reductions(const tape& statement, const setting& where) {
  if (where.report != nullptr) {
    return describe_program(optimised(program_of(statement)), "each of its rows has one element",
                            *where.report);
  }
  if (is_being_recorded()) {
    current_record().add(current_record(), statement);
    return true;
  }
  prepared_statement ready = prepared(statement, prepare_program);
  const bool has_kernels = !ready.launches.empty();
  queue_all(std::move(ready), where);
  return has_kernels;
}

} // namespace lazuli::detail
