// Counts the values of an expression of bin numbers. A negative one is in no bin.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/cub/cub.hpp>
#include <lazuli/backend/cuda/cub/elements.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>

#include <cub/device/device_histogram.cuh>

#include <cstdint>

namespace lazuli::detail {

// CUB keeps only this many bins in shared memory. For more it would give each block a copy in
// device memory, of which there may be too little.
inline constexpr int max_cub_bins = 256;

// As many as fill the 48 KiB of shared memory that every device gives a block.
inline constexpr int max_shared_bins = 12288;

template <class Read>
struct count_parameters {
  // Enough elements that adding a block's bins to the result costs little.
  static constexpr int span = 1 << 16;

  Read bin_of;
  index_t first;
  int size;
  std::uint32_t* counts;
  int shared_bins; // all of them, or none
};

template <class Parameters>
__global__ void __launch_bounds__(block_threads)
    count_kernel(const __grid_constant__ Parameters with) {
  extern __shared__ std::uint32_t own_counts[];
  const auto thread = static_cast<int>(threadIdx.x);
  constexpr int threads = block_threads;
  for (int bin = thread; bin < with.shared_bins; bin += threads) {
    own_counts[bin] = 0;
  }
  wait_for_earlier_kernels();
  __syncthreads();
  const int start = static_cast<int>(blockIdx.x) * Parameters::span;
  for (int i = start + thread; i < ::min(start + Parameters::span, with.size); i += threads) {
    if (const int bin = with.bin_of(with.first + i); bin >= 0) {
      with.shared_bins > 0 ? atomicAdd(own_counts + bin, 1U) : atomicAdd(with.counts + bin, 1U);
    }
  }
  __syncthreads();
  for (int bin = thread; bin < with.shared_bins; bin += threads) {
    atomicAdd(with.counts + bin, own_counts[bin]);
  }
}

// Overwrites `counts` with those of `size` elements, at most 2^30, from `first` on.
template <class Access>
void count_bins(const Access& elements, index_t first, int size, std::uint32_t* counts, int bins,
                const setting& where) {
  const read_flat<int, Access> bin_of{elements};
  if (bins <= max_cub_bins) {
    detail::call_cub("cub::DeviceHistogram", where, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceHistogram::HistogramEven(workspace, bytes,
                                                 detail::reading<int>(bin_of) + first, counts,
                                                 bins + 1, 0, bins, size, current_stream());
    });
  } else {
    check_cuda(cudaMemsetAsync(counts, 0, sizeof(*counts) * static_cast<std::size_t>(bins),
                               current_stream()),
               "cudaMemsetAsync");
    using parameters = count_parameters<read_flat<int, Access>>;
    parameters with{bin_of, first, size, counts, bins <= max_shared_bins ? bins : 0};
    detail::launch<count_kernel<parameters>>(
        static_cast<unsigned>(divide_up(size, parameters::span)),
        {block_threads, static_cast<unsigned>(with.shared_bins) * unsigned{sizeof(*counts)}}, with);
  }
}

} // namespace lazuli::detail

#endif
