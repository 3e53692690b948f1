// The definitions of what generator.hpp declares.
#pragma once

#include <lazuli/backend/cuda/generate/launch_cache.hpp>
#include <lazuli/backend/cuda/queue_kernel.hpp>
#include <lazuli/runtime/shared.hpp>

#include <string>

namespace lazuli::detail {

struct generator_target {
  int architecture;
  int multiprocessors;
  std::string obstacle;

  // That of the current device.
  static const generator_target& current() {
    static const auto& all = *[] {
      auto* made = new list_of<generator_target>; // statements may run in static destructors
      for (int id = 0; id < device_count(); ++id) {
        const int architecture = 10 * attribute_of(id, cudaDevAttrComputeCapabilityMajor) +
                                 attribute_of(id, cudaDevAttrComputeCapabilityMinor);
        made->push_back({architecture, attribute_of(id, cudaDevAttrMultiProcessorCount),
                         nvrtc::opened().obstacle_for(architecture)});
      }
      return made;
    }();
    return all[current_device()];
  }
};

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
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static launch_cache& cache = *new launch_cache;
  const generator_target& target = generator_target::current();
  generated_launch launch;
  {
    const locked lock(mutex);
    launch = cache.launch_for(statement, target.architecture, target.multiprocessors);
  }
  queue_kernel(launch.entry, launch.blocks, {}, launch.arguments.data(), target.architecture >= 90);
}

LAZULI_COMPILED_FN std::string generated_source(const tape& statement) {
  const kernel_class kernel =
      classify(optimised(lowering::run(statement)), generator_target::current().multiprocessors)
          .kernel;
  return emit(kernel, choose_schedule(kernel));
}
// NOLINTEND(misc-definitions-in-headers)

} // namespace lazuli::detail
