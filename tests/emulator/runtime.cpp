// A GPU for machines that have none, as a mock of CUDA's runtime. Its memory is the host's, its
// work is done as it is queued, and it runs generated kernels only. It has one multiprocessor, so
// that small statements get the schedules of large ones.
#include "kernel.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <string>
#include <string_view>

namespace {

constexpr std::align_val_t alignment{256};

struct block {
  std::size_t bytes;
  cudaMemoryType type;
};

struct machine {
  std::mutex mutex;
  std::map<const void*, block> blocks;
};

machine& mock() {
  static auto& one = *new machine;
  return one;
}

cudaError_t allocate(void** memory, std::size_t bytes, cudaMemoryType type) {
  constexpr std::size_t capacity = std::size_t{1} << 30;
  if (bytes > capacity) {
    return cudaErrorMemoryAllocation;
  }
  const std::scoped_lock lock(mock().mutex);
  *memory = ::operator new(bytes, alignment);
  mock().blocks[*memory] = {bytes, type};
  return cudaSuccess;
}

char* start_of(const cudaPitchedPtr& of, std::size_t slice) {
  return static_cast<char*>(of.ptr) + slice * of.ysize * of.pitch;
}

CUresult current_context(CUcontext* found) {
  return *found = reinterpret_cast<CUcontext>(&mock()), CUDA_SUCCESS;
}

CUresult context_id(CUcontext /*of*/, unsigned long long* id) { return *id = 1, CUDA_SUCCESS; }
CUresult driver_succeeds(void* /*argument*/) { return CUDA_SUCCESS; }

CUresult load_library(void** library, const char* code) {
  return *library = emulator::load(code), CUDA_SUCCESS;
}
CUresult get_kernel(void** kernel, void* library) { return *kernel = library, CUDA_SUCCESS; }

void* driver_entry(std::string_view name) {
  const std::map<std::string_view, void*> own{
      {"cuCtxGetCurrent", reinterpret_cast<void*>(current_context)},
      {"cuCtxGetId", reinterpret_cast<void*>(context_id)},
      {"cuLibraryLoadData", reinterpret_cast<void*>(load_library)},
      {"cuLibraryGetKernel", reinterpret_cast<void*>(get_kernel)}};
  return own.contains(name) ? own.at(name) : reinterpret_cast<void*>(driver_succeeds);
}

int architecture() {
  const char* chosen = std::getenv("LAZULI_EMULATED_SM"); // NOLINT(concurrency-mt-unsafe)
  return chosen == nullptr ? 90 : std::stoi(chosen);
}

// The cache on disk is for real cubins.
// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread
const bool set_up =
    setenv("LAZULI_KERNELS", "generated", 1) == 0 && setenv("LAZULI_CACHE", "off", 1) == 0;
// NOLINTEND(concurrency-mt-unsafe)

} // namespace

// What Lazuli keeps until the process ends is no leak.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** found, unsigned,
                                             unsigned long long, cudaDriverEntryPointQueryResult*) {
  return *found = driver_entry(name), cudaSuccess;
}
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** found, unsigned long long,
                                    cudaDriverEntryPointQueryResult*) {
  return *found = driver_entry(name), cudaSuccess;
}
#endif

cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
cudaError_t cudaGetDevice(int* id) { return *id = 0, cudaSuccess; }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int) {
  switch (which) {
  case cudaDevAttrComputeCapabilityMajor: *value = architecture() / 10; break;
  case cudaDevAttrComputeCapabilityMinor: *value = architecture() % 10; break;
  case cudaDevAttrL2CacheSize: *value = 50 << 20; break;
  default: *value = 1;
  }
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return allocate(memory, bytes, cudaMemoryTypeDevice);
}
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned) {
  return allocate(memory, bytes, cudaMemoryTypeHost);
}
cudaError_t cudaMallocFromPoolAsync(void** memory, size_t bytes, cudaMemPool_t, cudaStream_t) {
  return cudaMalloc(memory, bytes);
}
cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(mock().mutex);
  mock().blocks.erase(memory);
  ::operator delete(memory, alignment);
  return cudaSuccess;
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t) { return cudaFree(memory); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps*) {
  return *pool = reinterpret_cast<cudaMemPool_t>(&mock()), cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* found, const void* address) {
  const std::scoped_lock lock(mock().mutex);
  *found = {};
  if (auto next = mock().blocks.upper_bound(address); next != mock().blocks.begin()) {
    const auto& [start, facts] = *--next;
    if (address < static_cast<const char*>(start) + facts.bytes) {
      found->type = facts.type;
      found->devicePointer = found->hostPointer =
          const_cast<void*>(address); // NOLINT(*-const-cast)
    }
  }
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t) {
  return std::memset(to, byte, bytes), cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind,
                            cudaStream_t) {
  return std::memcpy(to, from, bytes), cudaSuccess;
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind, cudaStream_t) {
  for (size_t row = 0; row < height; ++row) {
    std::memcpy(static_cast<char*>(to) + row * to_pitch,
                static_cast<const char*>(from) + row * from_pitch, width);
  }
  return cudaSuccess;
}
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  for (size_t slice = 0; slice < copy->extent.depth; ++slice) {
    cudaMemcpy2DAsync(start_of(copy->dstPtr, slice), copy->dstPtr.pitch,
                      start_of(copy->srcPtr, slice), copy->srcPtr.pitch, copy->extent.width,
                      copy->extent.height, copy->kind, stream);
  }
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  if (!emulator::launch(kernel, config->gridDim.x, config->blockDim.x, arguments[0])) {
    return cudaErrorNoKernelImageForDevice;
  }
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  return *event = reinterpret_cast<cudaEvent_t>(&mock()), cudaSuccess;
}
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  return *status = cudaStreamCaptureStatusNone, cudaSuccess;
}

#define LAZULI_SUCCEEDS(name, ...)                                                                 \
  cudaError_t name(__VA_ARGS__) { return cudaSuccess; }
LAZULI_SUCCEEDS(cudaGetLastError)
LAZULI_SUCCEEDS(cudaPeekAtLastError)
LAZULI_SUCCEEDS(cudaDeviceSynchronize)
LAZULI_SUCCEEDS(cudaEventDestroy, cudaEvent_t)
LAZULI_SUCCEEDS(cudaEventQuery, cudaEvent_t)
LAZULI_SUCCEEDS(cudaEventRecord, cudaEvent_t, cudaStream_t)
LAZULI_SUCCEEDS(cudaEventSynchronize, cudaEvent_t)
LAZULI_SUCCEEDS(cudaStreamQuery, cudaStream_t)
LAZULI_SUCCEEDS(cudaStreamSynchronize, cudaStream_t)
LAZULI_SUCCEEDS(cudaStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned)
LAZULI_SUCCEEDS(cudaMemPoolDestroy, cudaMemPool_t)
LAZULI_SUCCEEDS(cudaMemPoolTrimTo, cudaMemPool_t, size_t)
LAZULI_SUCCEEDS(cudaMemPoolSetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*)
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
