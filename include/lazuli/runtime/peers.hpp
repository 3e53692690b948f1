// Direct access between two devices, without which their copies go through the host.
#pragma once

#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/pool.hpp>
#include <lazuli/runtime/shared.hpp>

#include <cstddef>
#include <utility>

namespace lazuli::detail {

// Lets `reader`, the current device, use the memory of `owner`. A failure costs only speed, and is
// not reported: there may be no link, or too many peers, or the user may have enabled it.
[[gnu::cold]] inline void allow_peer(int reader, int owner) {
  const relaxed_capture_mode relaxed;
  if (int can = 0; !succeeded(cudaDeviceCanAccessPeer(&can, reader, owner)) || can == 0) {
    return;
  }
  succeeded(cudaDeviceEnablePeerAccess(owner, 0));
  if (cudaMemPool_t pool = pool_of(owner)) { // which has permissions of its own
    cudaMemAccessDesc access{};
    access.location.type = cudaMemLocationTypeDevice;
    access.location.id = reader;
    access.flags = cudaMemAccessFlagsProtReadWrite;
    succeeded(cudaMemPoolSetAccess(pool, &access, 1));
  }
}

// Does that both ways, once for a pair of devices until either is reset.
[[gnu::cold]] inline void connect_peers(int a, int b) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static const auto count = static_cast<std::size_t>(device_count());
  static auto* const connected_in = new context[count * count];
  const auto entry = [](int from, int to) -> context& {
    return connected_in[static_cast<std::size_t>(from) * count + static_cast<std::size_t>(to)];
  };
  const locked lock(mutex);
  if (!entry(a, b).is_alive() || !entry(b, a).is_alive()) {
    for (int side = 0; side < 2; ++side, std::swap(a, b)) {
      const device_scope scope(a);
      allow_peer(a, b);
      entry(a, b) = context::current();
    }
  }
}

} // namespace lazuli::detail
