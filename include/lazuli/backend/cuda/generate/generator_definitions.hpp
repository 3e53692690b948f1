// The definitions of what generator.hpp declares.
#pragma once

#include <lazuli/backend/cuda/generate/kernel_cache.hpp>
#include <lazuli/backend/cuda/generate/launch_cache.hpp>
#include <lazuli/backend/cuda/generate/tape_record.hpp>
#include <lazuli/backend/cuda/queue_kernel.hpp>
#include <lazuli/plan/generated/classify.hpp>
#include <lazuli/runtime/shared.hpp>

#include <string>

namespace lazuli::detail {

struct generator_target {
  int architecture;
  int multiprocessors;
  index_t cache_bytes;
  std::string obstacle;

  // That of the current device.
  static const generator_target& current() {
    static const auto& all = *[] {
      auto* made = new list_of<generator_target>; // statements may run in static destructors
      for (int id = 0; id < device_count(); ++id) {
        const int own = 10 * attribute_of(id, cudaDevAttrComputeCapabilityMajor) +
                        attribute_of(id, cudaDevAttrComputeCapabilityMinor);
        if (chosen_ptx() > own) {
          fail<value_error>(
              {"LAZULI_PTX is ", chosen_ptx(), ", but device ", id, " is only an sm_", own});
        }
        const int architecture = chosen_ptx() == 0 ? own : chosen_ptx();
        made->push_back({architecture, attribute_of(id, cudaDevAttrMultiProcessorCount),
                         attribute_of(id, cudaDevAttrL2CacheSize),
                         nvrtc::opened().obstacle_for(architecture)});
      }
      return made;
    }();
    return all[current_device()];
  }
};

// Each shared library has caches of its own, since it may have a runtime of its own.
struct LAZULI_PER_LIBRARY generator_state {
  launch_cache launches;
  kernel_cache kernels;

  // Calls `use(state, target)` under its lock.
  template <class Use>
  static prepared_statement locked(const Use& use) {
    const generator_target& target = generator_target::current();
    const detail::locked lock(mutex);
    only = only != nullptr ? only : new generator_state; // statements may run in static destructors
    return use(*only, target);
  }

private:
  static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline generator_state* only = nullptr;
};

// Under that lock.
LAZULI_PER_LIBRARY inline void add_elementwise(prepared_statement& made, const program& whole,
                                               const generator_target& target,
                                               kernel_cache& kernels) {
  static auto& numbers = *new numbering;
  static auto& schedules = *new list_of<tile_schedule>;
  classified parts = classify(whole, target.multiprocessors);
  const std::string key = key_of(parts.kernel);
  if (!numbers.contains(key)) {
    schedules.push_back(choose_schedule(parts.kernel));
  }
  const tile_schedule& schedule =
      schedules[numbers.try_emplace(key, schedules.count() - 1).first->second];
  cudaKernel_t entry =
      kernels.entry_for(key, target.architecture, [&] { return emit(parts.kernel, schedule); });
  const unsigned blocks =
      (parts.kernel.wide ? lay_grid<true> : lay_grid<false>)(schedule, whole, parts.interior,
                                                             parts.arguments.bytes.data());
  made.add(entry, blocks, schedule.order.block, std::move(parts.arguments));
}

LAZULI_PER_LIBRARY inline prepared_statement
prepare_elementwise(const program& whole, const generator_target& target, kernel_cache& kernels) {
  prepared_statement made;
  add_elementwise(made, whole, target, kernels);
  return made;
}

LAZULI_PER_LIBRARY inline prepared_statement prepared(const tape& statement,
                                                      decltype(&prepare_elementwise) prepare) {
  return generator_state::locked([&](generator_state& state, const generator_target& target) {
    return state.launches.find(statement, target.architecture, target.multiprocessors, [&] {
      return prepare(optimised(program_of(statement)), target, state.kernels);
    });
  });
}

LAZULI_PER_LIBRARY inline void queue_launch(generated_launch& launch) {
  queue_loaded_kernel(launch.entry, launch.blocks, {launch.threads}, launch.arguments.data(),
                      generator_target::current().architecture >= 90);
}

inline std::string elementwise_source(const program& whole) {
  const kernel_class kernel = classify(whole, generator_target::current().multiprocessors).kernel;
  return emit(kernel, choose_schedule(kernel));
}

// NOLINTBEGIN(misc-definitions-in-headers): with lazuli::compiled, one file includes this
LAZULI_COMPILED_FN bool can_generate(bool needed) {
  if (chosen_kernels() == kernel_choice::prebuilt) {
    if (needed) {
      fail<error>({"LAZULI_KERNELS is prebuilt, but this statement has no prebuilt kernel, since "
                   "its file was compiled without nvcc"});
    }
    return false;
  }
  const std::string& obstacle = generator_target::current().obstacle;
  if (needed && !obstacle.empty()) {
    fail<error>({"this statement needs a generated kernel, but ", obstacle});
  }
  return obstacle.empty();
}

LAZULI_COMPILED_FN void launch_generated(const tape& statement) {
  if (is_being_recorded()) {
    current_record().add(current_record(), statement);
  } else {
    queue_launch(prepared(statement, prepare_elementwise).launches[0]);
  }
}

LAZULI_COMPILED_FN std::string generated_source(const tape& statement) {
  return elementwise_source(optimised(program_of(statement)));
}
// NOLINTEND(misc-definitions-in-headers)

} // namespace lazuli::detail
