// Packs the chosen elements of an expression together, through CUB.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/cub/cub.hpp>
#include <lazuli/backend/cuda/cub/elements.hpp>

#include <cub/device/device_select.cuh>

#include <new>

namespace lazuli::detail {

// A Flagged has a `value`, and says whether it is `chosen`.
template <class Flagged, class Access>
struct cub_select {
  using T = decltype(Flagged::value);

  struct is_chosen {
    __device__ __forceinline__ bool operator()(const Flagged& item) const { return item.chosen; }
  };

  struct write {
    T* out;
    index_t room;

    __device__ __forceinline__ void operator()(index_t i, const Flagged& item) const {
      if (i < room) {
        ::new (out + i) T(item.value);
      }
    }
  };

  // Writes as many as there is room for, and leaves the number of all of them on the device.
  static void run(const Access& elements, index_t size, T* out, index_t room, index_t* count,
                  const setting& where) {
    detail::call_cub("cub::DeviceSelect", where, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceSelect::If(
          workspace, bytes, detail::reading<Flagged>(read_flat<Flagged, Access>{elements}),
          detail::writing<Flagged>(write{out, room}), count,
          count_for_cub<200800>("cub::DeviceSelect", size), is_chosen{}, current_stream());
    });
  }
};

} // namespace lazuli::detail

#endif
