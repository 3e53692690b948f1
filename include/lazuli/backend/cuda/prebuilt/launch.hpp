// Queues a kernel on the current stream.
#pragma once

#include <lazuli/backend/cuda/queue_kernel.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/runtime/queue.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

// From compute capability 9.0, a kernel may start while the one before it drains, which makes a
// launch a seventh cheaper. Every kernel calls this before it touches memory.
__device__ __forceinline__ void wait_for_earlier_kernels() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

template <std::size_t Bytes>
constexpr bool check_parameter_size() {
  static_assert(Bytes <= max_parameter_bytes,
                "lazuli: this statement is too large to pass to a kernel, which takes 32 KB; put a "
                "function's large table in a device array and capture its data(), or split the "
                "statement with lz::eval");
  return Bytes <= max_parameter_bytes;
}

// What is known of one kernel.
class LAZULI_PER_LIBRARY kernel_handle {
public:
  constexpr kernel_handle() = default;

  [[gnu::noinline]] void launch(const void* entry, unsigned blocks, block_size size,
                                void* parameters) {
    queue_kernel(entry, blocks, size, parameters, waits(entry));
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

// It is static because each file has kernels of its own, which may be compiled for other GPUs than
// those of the next file, and so needs handles of its own.
template <auto Kernel, class Parameters>
static void launch(unsigned blocks, block_size size, Parameters& with) {
  if constexpr (check_parameter_size<sizeof(Parameters)>()) {
    static kernel_handle handle;
    handle.launch(reinterpret_cast<const void*>(Kernel), blocks, size, &with);
  }
}

// For more blocks than a grid holds. `first_block` lies within the parameters, and starts at 0.
template <auto Kernel, class Parameters>
void launch_many(std::int64_t blocks, block_size size, Parameters& with,
                 std::int64_t& first_block) {
  for (; first_block < blocks; first_block += INT32_MAX) {
    detail::launch<Kernel>(static_cast<unsigned>(smaller(blocks - first_block, INT32_MAX)), size,
                           with);
  }
}

} // namespace lazuli::detail
