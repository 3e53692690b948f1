// CUB's radix sort, which is stable and takes -0 and 0 as equal.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/cub/cub.hpp>
#include <lazuli/expr/leaf.hpp>

#include <cub/device/device_radix_sort.cuh>

#include <utility>

namespace lazuli::detail {

// A dense array and another like it, between which the passes of a sort go back and forth.
template <class T, int Rank>
class two_buffers {
public:
  explicit two_buffers(leaf<T, Rank, device>& array)
      : array_(array), other_(allocate_leaf<T, device>(array.layout, array.device_id())),
        pair(array.base(), other_.base()) {}

  // Gives the array whichever storage holds the result.
  void settle() {
    if (pair.Current() != array_.base()) {
      std::swap(array_, other_);
    }
  }

private:
  leaf<T, Rank, device>& array_;
  leaf<T, Rank, device> other_;

public:
  cub::DoubleBuffer<T> pair;
};

// Sorts all elements of a dense array, which may get other storage.
template <class T, int Rank>
void radix_sort(leaf<T, Rank, device>& keys) {
  const device_scope scope(keys.device_id());
  two_buffers both(keys);
  detail::call_cub("cub::DeviceRadixSort", {allocate<device>, keys.device_id(), nullptr},
                   [&](void* workspace, std::size_t& bytes) {
                     return cub::DeviceRadixSort::SortKeys(workspace, bytes, both.pair, keys.size(),
                                                           0, 8 * sizeof(T), current_stream());
                   });
  both.settle();
}

// The same by the low bits of the keys, moving a second array along with them.
template <class T, int Rank>
void radix_sort(leaf<T, Rank, device>& keys, leaf<index_t, Rank, device>& places,
                int bits = 8 * sizeof(T)) {
  const device_scope scope(keys.device_id());
  two_buffers both_keys(keys);
  two_buffers both_places(places);
  detail::call_cub("cub::DeviceRadixSort", {allocate<device>, keys.device_id(), nullptr},
                   [&](void* workspace, std::size_t& bytes) {
                     return cub::DeviceRadixSort::SortPairs(workspace, bytes, both_keys.pair,
                                                            both_places.pair, keys.size(), 0, bits,
                                                            current_stream());
                   });
  both_keys.settle();
  both_places.settle();
}

} // namespace lazuli::detail

#endif
