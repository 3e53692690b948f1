// One call to CUDA's memcpy, on the current stream.
#pragma once

#include <lazuli/plan/copy/pitched.hpp>
#include <lazuli/runtime/peers.hpp>
#include <lazuli/runtime/queue.hpp>

#include <cstddef>

namespace lazuli::detail {

// Memory from the pools of two devices can meet only in the calls that name both.
struct peers {
  int to;
  int from;
};

inline const char* memcpy_name(const pitched_copy& copy, const peers* between) {
  if (between != nullptr) {
    return copy.dimensions == 1 ? "cudaMemcpyPeerAsync" : "cudaMemcpy3DPeerAsync";
  }
  return copy.dimensions == 1   ? "cudaMemcpyAsync"
         : copy.dimensions == 2 ? "cudaMemcpy2DAsync"
                                : "cudaMemcpy3DAsync";
}

constexpr std::size_t as_size(index_t count) { return static_cast<std::size_t>(count); }

inline cudaPitchedPtr pitched_pointer(const pitched_copy::side& of) {
  return {of.data, as_size(of.pitch), as_size(of.pitch), as_size(of.height)};
}

[[gnu::cold]] LAZULI_OUT_OF_LINE void queue_memcpy(const pitched_copy& copy,
                                                   const peers* between = nullptr) {
  const cudaExtent extent{as_size(copy.width), as_size(copy.height), as_size(copy.depth)};
  const cudaPitchedPtr to = pitched_pointer(copy.to);
  const cudaPitchedPtr from = pitched_pointer(copy.from);
  cudaStream_t stream = current_stream();
  if (between != nullptr) {
    connect_peers(between->to, between->from);
  }
  cudaError_t status = cudaSuccess;
  if (between != nullptr && copy.dimensions == 1) {
    status =
        cudaMemcpyPeerAsync(to.ptr, between->to, from.ptr, between->from, extent.width, stream);
  } else if (between != nullptr) {
    const cudaMemcpy3DPeerParms all{nullptr, {}, from,        between->from, nullptr,
                                    {},      to, between->to, extent};
    status = cudaMemcpy3DPeerAsync(&all, stream);
  } else if (copy.dimensions == 1) {
    status = cudaMemcpyAsync(to.ptr, from.ptr, extent.width, cudaMemcpyDefault, stream);
  } else if (copy.dimensions == 2) {
    status = cudaMemcpy2DAsync(to.ptr, to.pitch, from.ptr, from.pitch, extent.width, extent.height,
                               cudaMemcpyDefault, stream);
  } else {
    const cudaMemcpy3DParms all{nullptr, {}, from, nullptr, {}, to, extent, cudaMemcpyDefault};
    status = cudaMemcpy3DAsync(&all, stream);
  }
  check_cuda(status, memcpy_name(copy, between));
}

} // namespace lazuli::detail
