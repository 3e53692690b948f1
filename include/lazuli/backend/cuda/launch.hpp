// Queues a kernel on the current stream.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/runtime/queue.hpp>

#include <atomic>
#include <cstdint>

namespace lazuli::detail {

// From compute capability 9.0, a kernel may start while the one before it drains, which makes a
// launch a seventh cheaper. Every kernel calls this before it touches memory.
__device__ __forceinline__ void wait_for_earlier_kernels() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

struct block_size {
  unsigned threads = block_threads;
  unsigned shared_bytes = 0;
};

// One static instance for each kernel.
class kernel_handle {
public:
  constexpr kernel_handle() = default;

  [[gnu::noinline]] void launch(const void* entry, unsigned blocks, void* parameters,
                                block_size size = {}) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{blocks,           size.threads, size.shared_bytes,
                                    current_stream(), &early,       waits(entry) ? 1U : 0U};
    check_cuda(cudaLaunchKernelExC(&config, entry, &parameters), "launching a kernel");
  }

  // For more blocks than a grid holds. `first_block` lies within the parameters, and starts at 0.
  void launch_many(const void* entry, std::int64_t blocks, block_size size, void* parameters,
                   std::int64_t& first_block) {
    for (; first_block < blocks; first_block += INT32_MAX) {
      const std::int64_t left = blocks - first_block;
      launch(entry, static_cast<unsigned>(left < INT32_MAX ? left : INT32_MAX), parameters, size);
    }
  }

private:
  // Code compiled for an older GPU runs on a newer one too, but without the wait. So the answer
  // comes from the code that the device has loaded, once for each device.
  bool waits(const void* entry) {
    const int id = current_device();
    const std::uint64_t bit = id < 64 ? std::uint64_t{1} << id : 0;
    if ((~asked_.load() & bit) != 0) {
      cudaFuncAttributes loaded{};
      check_cuda(cudaFuncGetAttributes(&loaded, entry), "loading a kernel");
      waits_ |= loaded.ptxVersion >= 90 ? bit : 0;
      asked_ |= bit;
    }
    return (waits_.load() & bit) != 0;
  }

  std::atomic<std::uint64_t> asked_{0};
  std::atomic<std::uint64_t> waits_{0};
};

} // namespace lazuli::detail
