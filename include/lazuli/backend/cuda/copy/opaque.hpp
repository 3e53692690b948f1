// Allocates CUDA arrays, and copies between them and rows of ordinary memory.
#pragma once

#include <lazuli/backend/cuda/copy/ends.hpp>
#include <lazuli/backend/cuda/copy/memcpy.hpp>
#include <lazuli/base/texel.hpp>
#include <lazuli/plan/copy/route.hpp>
#include <lazuli/plan/statement.hpp>
#include <lazuli/runtime/pool.hpp>

#include <cstddef>
#include <type_traits>

namespace lazuli::detail {

template <texel T>
constexpr cudaChannelFormatDesc channel_format() {
  using channel = channel_t<T>;
  constexpr int bits = 8 * sizeof(channel);
  constexpr int count = channel_count<T>;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0,
          !integer<channel>           ? cudaChannelFormatKindFloat
          : std::is_signed_v<channel> ? cudaChannelFormatKindSigned
                                      : cudaChannelFormatKindUnsigned};
}

inline cudaError_t free_opaque(void* handle) {
  return cudaFreeArray(static_cast<cudaArray_t>(handle));
}

// The buffer's `memory` is the handle.
inline cudaArray_t cuda_array_in(const buffer& storage) {
  return static_cast<cudaArray_t>(storage.memory());
}

template <texel T, int Rank>
shared_buffer allocate_opaque(const shape<Rank>& extents) {
  check_shape(extents, sizeof(T));
  if (size_of(extents) == 0) {
    fail<shape_error>({"a CUDA array cannot be empty, as shape ", extents, " is"});
  }
  const loop_nest box = make_nest(extents, {});
  const cudaExtent extent{as_size(box.extents[0]), Rank > 1 ? as_size(box.extents[1]) : 0,
                          Rank > 2 ? as_size(box.extents[2]) : 0};
  const cudaChannelFormatDesc format = channel_format<T>();
  static_cast<void>(current_device()); // says why, if there is none
  void* made = allocate_or_trim(as_size(size_of(extents)) * sizeof(T), [&]() -> void* {
    cudaArray_t handle = nullptr;
    const cudaError_t status = cudaMalloc3DArray(&handle, &format, extent);
    if (!succeeded(status) && status == cudaErrorInvalidValue) {
      fail<shape_error>({"shape ", extents, " is beyond this device's limits for a CUDA array"});
    }
    return found_room(status, "cudaMalloc3DArray") ? handle : nullptr;
  });
  return shared_buffer(new context_buffer<device_buffer>(made, current_device(), free_opaque));
}

// Unlike a copy between two ordinary memories, this one cannot merge or reorder axes.
inline bool has_rows(const loop_nest& box, cudaPitchedPtr& rows) {
  const operand& of = box.destination();
  const index_t* extents = box.extents;
  const index_t down = extents[1] > 1 ? of.strides[1] : larger(of.strides[2], extents[0]);
  const index_t plane = extents[2] > 1 ? of.strides[2] : down * extents[1];
  const bool fits = (extents[0] == 1 || of.strides[0] == 1) && down >= extents[0] &&
                    down * of.size <= max_pitch && plane % down == 0 && plane / down >= extents[1];
  rows = pitched_pointer({of.data, down * of.size, fits ? plane / down : 0});
  return fits;
}

// Reads or writes the box of a CUDA array that starts at `corner`. The nest has the box's extents
// and the other side as its one operand. Does nothing and returns false if a dense temporary on the
// device would be needed or faster.
template <int Rank>
bool copy_opaque(buffer& storage, const shape<Rank>& corner, const loop_nest& box,
                 const copy_end& end, intent to, const copy_mode& mode) {
  const operand& other = box.destination();
  cudaMemcpy3DParms all{};
  const bool pinned = !end.on_device && kind_of_host(box, other) == memory_kind::pinned;
  if (!has_rows(box, to == intent::write ? all.srcPtr : all.dstPtr) ||
      (end.on_device ? end.device_id != storage.device_id() && end.device_id != no_device
                     : !pinned && box.size() * other.size >= large_pageable_copy)) {
    return false;
  }
  (to == intent::write ? all.dstArray : all.srcArray) = cuda_array_in(storage);
  std::size_t start[3] = {};
  for (int axis = 0; axis < Rank; ++axis) {
    start[Rank - 1 - axis] = as_size(corner[axis]);
  }
  (to == intent::write ? all.dstPos : all.srcPos) = cudaPos{start[0], start[1], start[2]};
  all.extent = {as_size(box.extents[0]), as_size(box.extents[1]), as_size(box.extents[2])};
  all.kind = cudaMemcpyDefault;
  const auto describe = [&] {
    return copy_step("cudaMemcpy3DAsync", "one side is a CUDA array", box.size() * other.size);
  };
  detail::run_in({nullptr, storage.device_id(), mode.report}, copy_range, [&] {
    detail::take_step(mode.report, describe, [&] {
      const ordered_end there(other.storage, end, pinned, mode);
      there.begin(to == intent::write ? intent::read : intent::write);
      ordered_end::use(storage, to);
      check_cuda(cudaMemcpy3DAsync(&all, current_stream()), "cudaMemcpy3DAsync");
      there.end();
    });
  });
  return true;
}

} // namespace lazuli::detail
