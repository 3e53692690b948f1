// Device memory, from a stream-ordered pool of the library's own.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/runtime/device_buffer.hpp>
#include <lazuli/runtime/queue.hpp>
#include <lazuli/runtime/wrapped.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

[[gnu::cold]] inline cudaMemPool_t make_pool(int device_id) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device_id;
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");
  // By default a pool hands its memory back to the driver at every synchronisation.
  std::uint64_t keep = UINT64_MAX;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
             "cudaMemPoolSetAttribute");
  return pool;
}

struct device_pool {
  std::atomic<cudaMemPool_t> handle{nullptr};
  history frees; // each counts as a read, so a write waits for them all
};

// The pools are never destroyed, so that arrays at namespace scope can outlive everything else.
// They and their memory outlive cudaDeviceReset too.
LAZULI_ONE_PER_PROCESS [[LAZULI_ONE_COPY]] inline device_pool& state_of_pool(int device_id) {
  static auto* const pools = new device_pool[static_cast<unsigned>(device_count())];
  return pools[device_id];
}

// Null if the device has no pools.
LAZULI_OUT_OF_LINE cudaMemPool_t pool_of(int device_id) {
  std::atomic<cudaMemPool_t>& handle = state_of_pool(device_id).handle;
  cudaMemPool_t pool = handle.load();
  if (pool == nullptr && attribute_of(device_id, cudaDevAttrMemoryPoolsSupported) != 0) {
    const relaxed_capture_mode relaxed;
    cudaMemPool_t made = make_pool(device_id);
    if (handle.compare_exchange_strong(pool, made)) {
      return made;
    }
    succeeded(cudaMemPoolDestroy(made));
  }
  return pool;
}

inline std::uint64_t pool_attribute(int device_id, cudaMemPoolAttr which) {
  std::uint64_t bytes = 0;
  if (cudaMemPool_t pool = pool_of(device_id)) {
    check_cuda(cudaMemPoolGetAttribute(pool, which, &bytes), "cudaMemPoolGetAttribute");
  }
  return bytes;
}

// What the driver and the pool could still give.
[[gnu::cold]] inline std::size_t unused_memory(int device_id) {
  const device_scope scope(device_id);
  const relaxed_capture_mode relaxed;
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free + pool_attribute(device_id, cudaMemPoolAttrReservedMemCurrent) -
         pool_attribute(device_id, cudaMemPoolAttrUsedMemCurrent);
}

// Gives the driver what the current device's pool holds unused. A free takes effect only when its
// stream gets to it, so this waits for those streams. Waiting for the whole device would spoil the
// captures of other threads.
[[gnu::cold]] inline void trim_current_pool() {
  const int id = current_device();
  flush_recorded(); // which lets go of its operands
  if (capturing == nullptr) {
    retired::release(/*waits=*/true); // an owner may hold arrays
    state_of_pool(id).frees.order(nullptr, intent::write);
  }
  if (cudaMemPool_t pool = pool_of(id)) {
    check_cuda(cudaMemPoolTrimTo(pool, 0), "cudaMemPoolTrimTo");
  }
}

// `attempt` gives memory of the current device, or null if there is not enough.
template <class Attempt>
void* allocate_or_trim(std::size_t bytes, const Attempt& attempt) {
  const relaxed_capture_mode relaxed;
  for (int tries = 0; tries < 2; ++tries) {
    if (void* memory = attempt()) {
      return memory;
    }
    trim_current_pool();
  }
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  fail<out_of_memory>({"cannot allocate ", bytes, " bytes on device ", current_device(), ": ", free,
                       " of ", total, " bytes are free"});
}

// Whether an allocation has succeeded. It throws for any failure but a lack of memory.
inline bool found_room(cudaError_t status, const char* operation) {
  if (!succeeded(status) && status != cudaErrorMemoryAllocation) {
    check_cuda(status, operation);
  }
  return status == cudaSuccess;
}

// Memory that is allocated and freed in stream order, as if by a write. It is allocated on the
// thread's queue during a capture too, so that a graph owns its memory from the start.
class stream_ordered_buffer : public device_buffer {
protected:
  stream_ordered_buffer(void* memory, int id) : device_buffer(memory, id) {
    uses.order(queue::of(id).statements(), intent::write);
  }

  bool finish() final {
    order_on_device(*this, device_id(), intent::write);
    history& frees = state_of_pool(device_id()).frees;
    if (batch* now = queue::of(device_id()).statements(); !frees.allows(now, intent::read)) {
      frees.order(now, intent::read);
    }
    return true;
  }
};

class pool_buffer final : public stream_ordered_buffer {
public:
  pool_buffer(std::size_t bytes, int id, cudaMemPool_t pool)
      : stream_ordered_buffer(allocate(bytes, id, pool), id) {}

  ~pool_buffer() override {
    if (memory() != nullptr) {
      clean_up_on(device_id(),
                  [&, this] { succeeded(cudaFreeAsync(memory(), queue::stream_of(device_id()))); });
    }
  }

private:
  static void* allocate(std::size_t bytes, int id, cudaMemPool_t pool) {
    return bytes == 0 ? nullptr : allocate_or_trim(bytes, [&] {
      void* memory = nullptr;
      const cudaError_t status =
          cudaMallocFromPoolAsync(&memory, bytes, pool, queue::stream_of(id));
      return found_room(status, "cudaMallocFromPoolAsync") ? memory : nullptr;
    });
  }
};

// A block from cudaMalloc. Freeing it waits for the device.
class malloc_buffer : public context_buffer<device_buffer> {
public:
  malloc_buffer(std::size_t bytes, const device_scope& /*where*/)
      : context_buffer(allocate(bytes), current_device(), cudaFree) {}

private:
  static void* allocate(std::size_t bytes) {
    return bytes == 0 ? nullptr : allocate_or_trim(bytes, [&] {
      void* memory = nullptr;
      return found_room(cudaMalloc(&memory, bytes), "cudaMalloc") ? memory : nullptr;
    });
  }
};

LAZULI_OUT_OF_LINE shared_buffer allocate_on_device(std::size_t bytes, int id) {
  const device_scope scope(id);
  retired::release();
  if (cudaMemPool_t pool = pool_of(id)) {
    return shared_buffer(new pool_buffer(bytes, id, pool));
  }
  return shared_buffer(new malloc_buffer(bytes, scope));
}

// On the device, `no_device` means the current one.
template <class Space>
[[gnu::noinline]] shared_buffer allocate(std::size_t bytes, int device_id) {
  if constexpr (std::same_as<Space, host>) {
    return shared_buffer(new host_buffer(bytes));
  } else {
    const int id = device_id == no_device ? current_device() : device_id;
    return capturing != nullptr ? capturing->allocate(bytes, id) : allocate_on_device(bytes, id);
  }
}

} // namespace lazuli::detail
