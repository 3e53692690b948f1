// Queues a kernel of either kind on the current stream.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/runtime/driver.hpp>
#include <lazuli/runtime/kernels.hpp>
#include <lazuli/runtime/queue.hpp>

#include <cstddef>

namespace lazuli::detail {

struct block_size {
  unsigned threads = block_threads;
  unsigned shared_bytes = 0;
};

// The most that a kernel takes by value.
inline constexpr std::size_t max_parameter_bytes = 32764;

// A kernel that `waits` for earlier ones by itself may start while they drain.
LAZULI_PER_LIBRARY inline void queue_kernel(const void* entry, unsigned blocks, block_size size,
                                            void* parameters, bool waits) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{blocks,           size.threads, size.shared_bytes,
                                  current_stream(), &early,       waits ? 1U : 0U};
  check_cuda(cudaLaunchKernelExC(&config, entry, &parameters), "launching a kernel");
  kernels_launched.fetch_add(1, std::memory_order_relaxed);
}

// The same for a generated kernel, which only the driver can be relied on to take before CUDA 13.
LAZULI_PER_LIBRARY inline void queue_loaded_kernel(cudaKernel_t entry, unsigned blocks,
                                                   block_size size, void* parameters, bool waits) {
#if CUDART_VERSION >= 13000
  queue_kernel(entry, blocks, size, parameters, waits);
#else
  static const driver_function<decltype(cuLaunchKernelEx)> launch("cuLaunchKernelEx");
  if (context::current() == context{}) { // the runtime would give a new thread its context
    check_cuda(cudaSetDevice(current_device()), "cudaSetDevice");
  }
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{
      blocks,         1, 1, size.threads, 1, 1, size.shared_bytes, current_stream(), &early,
      waits ? 1U : 0U};
  check_cuda(launch.status(&config, reinterpret_cast<CUfunction>(entry), &parameters, nullptr),
             "launching a kernel");
  kernels_launched.fetch_add(1, std::memory_order_relaxed);
#endif
}

} // namespace lazuli::detail
