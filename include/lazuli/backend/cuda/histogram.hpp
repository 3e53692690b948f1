// Counts the values of an expression of bin numbers, through CUB. A negative one is in no bin.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/cub.hpp>
#include <lazuli/backend/cuda/elements.hpp>

#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>

#include <cstdint>

namespace lazuli::detail {

// CUB keeps this many bins in shared memory. For more it would give each block its own copy in
// device memory, of which there may be too little.
inline constexpr int max_private_bins = 256;

template <class Read>
struct count_one {
  Read bin_of;
  index_t first;
  std::uint32_t* counts;

  __device__ __forceinline__ void operator()(int i) const {
    if (const int bin = bin_of(first + i); bin >= 0) {
      atomicAdd(counts + bin, 1U);
    }
  }
};

// Overwrites `counts` with those of `size` elements from `first` on.
template <class Access>
void count_bins(const Access& elements, index_t first, int size, std::uint32_t* counts, int bins,
                const setting& where) {
  const read_flat<int, Access> bin_of{elements};
  if (bins <= max_private_bins) {
    detail::call_cub("cub::DeviceHistogram", where, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceHistogram::HistogramEven(workspace, bytes,
                                                 detail::reading<int>(bin_of) + first, counts,
                                                 bins + 1, 0, bins, size, current_stream());
    });
  } else {
    check_cuda(cudaMemsetAsync(counts, 0, sizeof(*counts) * static_cast<std::size_t>(bins),
                               current_stream()),
               "cudaMemsetAsync");
    check_cuda(cub::DeviceFor::Bulk(size, count_one<read_flat<int, Access>>{bin_of, first, counts},
                                    current_stream()),
               "cub::DeviceFor");
  }
}

} // namespace lazuli::detail

#endif
