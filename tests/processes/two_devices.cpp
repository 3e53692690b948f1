// A machine that the tests have not had, as a mock of CUDA: devices 0 and 1 have pools and are
// peers, and device 2 has neither. Its memory is the host's.
#include <lazuli/backend/cuda/copy/memcpy.hpp>
#include <lazuli/runtime/memory.hpp>

#include <catch2/catch_test_macros.hpp>

#include <array>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace lz = lazuli;

namespace {

using pair = std::pair<int, int>;

struct machine {
  std::array<int, 3> devices{0, 1, 2}; // the address of one is its context, and its pool
  std::set<int> with_context;
  std::vector<int*> stack;
  std::multiset<pair> peers;
  std::multiset<pair> pool_peers;
  int blocks = 0;

  int* start(int id) {
    with_context.insert(id);
    return devices.data() + id;
  }

  // What most of the runtime's calls do first.
  int current() {
    if (stack.empty()) {
      stack.push_back(start(0));
    }
    return *stack.back();
  }
};

machine& mock() {
  static auto& one = *new machine;
  return one;
}

template <class Handle>
int& device_of(Handle handle) {
  return *reinterpret_cast<int*>(handle);
}

cudaError_t done() {
  mock().current();
  return cudaSuccess;
}

template <class Function>
void* entry(Function function) {
  return reinterpret_cast<void*>(+function);
}

void* driver_entry(const std::string& name) {
  static const auto& all = *new std::map<std::string, void*>{
      {"cuCtxGetCurrent", entry([](CUcontext* found) {
         *found = mock().stack.empty() ? nullptr : reinterpret_cast<CUcontext>(mock().stack.back());
         return CUDA_SUCCESS;
       })},
      {"cuCtxGetId",
       entry([](CUcontext /*of*/, unsigned long long* id) { return *id = 1, CUDA_SUCCESS; })},
      {"cuCtxPushCurrent", entry([](CUcontext next) {
         return mock().stack.push_back(&device_of(next)), CUDA_SUCCESS;
       })},
      {"cuCtxPopCurrent",
       entry([](CUcontext* /*was*/) { return mock().stack.pop_back(), CUDA_SUCCESS; })},
      {"cuDevicePrimaryCtxRetain", entry([](CUcontext* found, CUdevice id) {
         *found = reinterpret_cast<CUcontext>(mock().start(id));
         return CUDA_SUCCESS;
       })}};
  return all.contains(name) ? all.at(name) : nullptr;
}

} // namespace

// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name,
// *-no-malloc)
#if CUDART_VERSION < 12050
cudaError_t cudaGetDriverEntryPoint(const char* name, void** found, unsigned long long,
                                    cudaDriverEntryPointQueryResult*) {
  return *found = driver_entry(name), cudaSuccess;
}
#endif
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** found, unsigned,
                                             unsigned long long, cudaDriverEntryPointQueryResult*) {
  return *found = driver_entry(name), cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count) { return *count = 3, cudaSuccess; }
cudaError_t cudaGetDevice(int* id) {
  return *id = mock().stack.empty() ? 0 : *mock().stack.back(), cudaSuccess;
}
cudaError_t cudaInitDevice(int id, unsigned, unsigned) { return mock().start(id), cudaSuccess; }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int id) {
  return *value = id < 2 ? 1 : 0, cudaSuccess;
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int a, int b) {
  return *can = a < 2 && b < 2 ? 1 : 0, cudaSuccess;
}
cudaError_t cudaDeviceEnablePeerAccess(int owner, unsigned) {
  return mock().peers.emplace(mock().current(), owner), cudaSuccess;
}
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* access, size_t) {
  return mock().pool_peers.emplace(access->location.id, device_of(pool)), done();
}
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* of) {
  *pool = reinterpret_cast<cudaMemPool_t>(mock().devices.data() + of->location.id);
  return of->location.id < 2 ? done() : cudaErrorNotSupported;
}
cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return ++mock().blocks, *memory = std::malloc(bytes), done();
}
cudaError_t cudaFree(void* memory) { return --mock().blocks, std::free(memory), done(); }
cudaError_t cudaMallocFromPoolAsync(void** memory, size_t bytes, cudaMemPool_t, cudaStream_t) {
  return cudaMalloc(memory, bytes);
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t) { return cudaFree(memory); }
const char* cudaGetErrorString(cudaError_t) { return "the mock's error"; }
const char* cudaGetErrorName(cudaError_t) { return "mock"; }

#define LAZULI_SUCCEEDS(name, ...)                                                                 \
  cudaError_t name(__VA_ARGS__) { return done(); }
LAZULI_SUCCEEDS(cudaGetLastError)
LAZULI_SUCCEEDS(cudaPeekAtLastError)
LAZULI_SUCCEEDS(cudaEventCreateWithFlags, cudaEvent_t*, unsigned)
LAZULI_SUCCEEDS(cudaEventDestroy, cudaEvent_t)
LAZULI_SUCCEEDS(cudaEventQuery, cudaEvent_t)
LAZULI_SUCCEEDS(cudaEventRecord, cudaEvent_t, cudaStream_t)
LAZULI_SUCCEEDS(cudaEventSynchronize, cudaEvent_t)
LAZULI_SUCCEEDS(cudaStreamQuery, cudaStream_t)
LAZULI_SUCCEEDS(cudaStreamSynchronize, cudaStream_t)
LAZULI_SUCCEEDS(cudaStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned)
LAZULI_SUCCEEDS(cudaMemGetInfo, size_t*, size_t*)
LAZULI_SUCCEEDS(cudaMemPoolDestroy, cudaMemPool_t)
LAZULI_SUCCEEDS(cudaMemPoolTrimTo, cudaMemPool_t, size_t)
LAZULI_SUCCEEDS(cudaMemPoolGetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*)
LAZULI_SUCCEEDS(cudaMemPoolSetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*)
LAZULI_SUCCEEDS(cudaMemcpyAsync, void*, const void*, size_t, cudaMemcpyKind, cudaStream_t)
LAZULI_SUCCEEDS(cudaMemcpyPeerAsync, void*, int, const void*, int, size_t, cudaStream_t)
LAZULI_SUCCEEDS(cudaMemcpy2DAsync, void*, size_t, const void*, size_t, size_t, size_t,
                cudaMemcpyKind, cudaStream_t)
LAZULI_SUCCEEDS(cudaMemcpy3DAsync, const cudaMemcpy3DParms*, cudaStream_t)
LAZULI_SUCCEEDS(cudaMemcpy3DPeerAsync, const cudaMemcpy3DPeerParms*, cudaStream_t)
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name,
// *-no-malloc)

TEST_CASE("a thread that uses only device 1 makes no context on device 0") {
  mock().stack.clear();
  mock().with_context.clear();
  lz::detail::shared_buffer memory;
  {
    const lz::device_scope scope(1);
    CHECK(lz::current_device() == 1);
    memory = lz::detail::allocate<lz::device>(8, lz::detail::no_device);
  }
  CHECK(lz::current_device() == 0);
  memory->use_on_host(lz::detail::intent::read);
  memory.reset();
  CHECK(mock().blocks == 0);
  CHECK(mock().with_context == std::set{1});
}

TEST_CASE("a device without pools allocates all the same") {
  auto memory = lz::detail::allocate<lz::device>(8, 2);
  CHECK(mock().blocks == 1);
  CHECK(lz::memory_info(2).reserved == 0);
  memory.reset();
  CHECK(mock().blocks == 0);
}

TEST_CASE("copies between peers open both devices and both pools to each other, once") {
  for (const lz::detail::peers between : {lz::detail::peers{0, 1}, {1, 0}, {0, 1}, {0, 2}}) {
    lz::detail::queue_memcpy({1, 8, 1, 1, {}, {}}, &between);
  }
  const std::multiset<pair> both_ways{{0, 1}, {1, 0}};
  CHECK(mock().peers == both_ways);
  CHECK(mock().pool_peers == both_ways);
}
