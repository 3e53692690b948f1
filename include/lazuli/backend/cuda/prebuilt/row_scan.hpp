// Scans many contiguous rows. A block takes whole rows, so unlike CUB's device-wide scan it never
// waits for another.
#pragma once

#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/base/shape.hpp>

#include <cub/block/block_exchange.cuh>
#include <cub/block/block_scan.cuh>

#include <type_traits>

namespace lazuli::detail {

// `Merge` must return its second argument if that starts a row.
template <class Item, class Read, class Write, class Merge>
struct row_scan_parameters {
  using item = Item;
  static constexpr int each = sizeof(Item) <= 16 ? 8 : 1;
  static constexpr int tile = each * block_threads;

  Read read;
  Write write;
  Merge merge;
  index_t size;
  index_t span; // the items of a block
  index_t first_block;
};

template <class Parameters>
__global__ void __launch_bounds__(block_threads)
    row_scan_kernel(const __grid_constant__ Parameters with) {
  using item = typename Parameters::item;
  // With one item for each thread there is nothing to exchange, and large ones would not fit.
  using exchange = cub::BlockExchange<std::conditional_t<(Parameters::each > 1), item, char>,
                                      block_threads, Parameters::each>;
  using scan = cub::BlockScan<item, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ union {
    typename exchange::TempStorage moving;
    typename scan::TempStorage scanning;
  } shared;

  wait_for_earlier_kernels();
  const index_t start = (with.first_block + blockIdx.x) * with.span;
  const index_t end = ::min(start + with.span, with.size);
  item before = with.read(start); // the first tile starts a row, and so ignores it
  const auto carry = [&](const item& total) {
    const item prefix = before;
    before = with.merge(before, total);
    return prefix;
  };
#pragma unroll 1
  for (index_t first = start + threadIdx.x; first - threadIdx.x < end; first += Parameters::tile) {
    item items[Parameters::each];
#pragma unroll
    for (int k = 0; k < Parameters::each; ++k) {
      items[k] = with.read(::min(first + k * index_t{block_threads}, end - 1));
    }
    if constexpr (Parameters::each > 1) {
      exchange(shared.moving).StripedToBlocked(items, items);
      __syncthreads();
    }
    scan(shared.scanning).InclusiveScan(items, items, with.merge, carry);
    __syncthreads();
    if constexpr (Parameters::each > 1) {
      exchange(shared.moving).BlockedToStriped(items, items);
      __syncthreads();
    }
#pragma unroll
    for (int k = 0; k < Parameters::each; ++k) {
      if (first + k * index_t{block_threads} < end) {
        with.write(first + k * index_t{block_threads}, items[k]);
      }
    }
  }
}

template <class Item, class Read, class Write, class Merge>
void scan_whole_rows(const Read& read, const Write& write, const Merge& merge, index_t rows,
                     index_t length) {
  using parameters = row_scan_parameters<Item, Read, Write, Merge>;
  // Several tiles a block, so that the last, which is partly empty, counts for little.
  const index_t rows_each = larger(4 * parameters::tile / length, 1);
  parameters with{read, write, merge, rows * length, rows_each * length, 0};
  detail::launch_many<row_scan_kernel<parameters>>(divide_up(rows, rows_each), {}, with,
                                                   with.first_block);
}

} // namespace lazuli::detail
