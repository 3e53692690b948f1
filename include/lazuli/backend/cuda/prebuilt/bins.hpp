// Adds the items of an expression to a few bins. A block adds to copies of its own in shared
// memory, one for each lane if there is room, and adds those to the bins at its end.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/prebuilt/atomic.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/backend/cuda/prebuilt/row_tile.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/plan/common_subtrees.hpp>
#include <lazuli/plan/compound.hpp>
#include <lazuli/plan/prebuilt/sweep_schedule.hpp>

#include <bit>
#include <cstdint>

namespace lazuli::detail {

// What every device gives a block.
inline constexpr index_t max_shared_bins_bytes = 48 << 10;
inline constexpr int bins_block = 512;

// A `Bins` has the `total` type of the copies, and says of an `item` which bin it is for, or -1,
// and how much it adds. With no copies, a thread adds to the bins themselves.
template <class Bins, class Frame, class Evaluator>
struct bins_parameters {
  static constexpr row_tile_shape tile = wide_tile(Evaluator::facts.sizes, 2);

  row_parameters<Frame, Evaluator> items;
  Bins bins;
  int count;
  int copies;

  // With fewer copies than lanes, threads that take runs of neighbouring bins would meet in a few
  // banks. So each round of the banks is permuted in its own way.
  [[nodiscard]] __device__ __forceinline__ int slot(int bin, int copy) const {
    const int plain = bin * copies + copy;
    return plain ^ (plain >> warp_bits & (copies < warp_size ? warp_size - 1 : 0));
  }

  [[nodiscard]] __host__ __device__ int slots() const {
    return (count * copies + warp_size - 1) & -warp_size;
  }
};

template <class Bins, class Frame, class Evaluator>
__global__ void __launch_bounds__(bins_block)
    bins_kernel(const __grid_constant__ bins_parameters<Bins, Frame, Evaluator> with) {
  using total = typename Bins::total;
  constexpr row_tile_shape shape = bins_parameters<Bins, Frame, Evaluator>::tile;
  using place_type = row_tile<Frame, shape.lanes, shape.runs, false>;
  extern __shared__ uint4 shared_bins[];
  auto* const copies = reinterpret_cast<total*>(shared_bins);
  const auto thread = static_cast<int>(threadIdx.x);
  for (int i = thread; i < with.slots(); i += bins_block) {
    copies[i] = total{};
  }
  wait_for_earlier_kernels();
  __syncthreads();
  const int own = thread & (with.copies - 1);
#pragma unroll 1
  for (index_t cell = index_t{blockIdx.x} * bins_block + thread;
       cell < with.items.frame.along.count; cell += index_t{gridDim.x} * bins_block) {
    place_type place(with.items.frame, with.items.operands);
    place.template move_across<false>(0);
    place.template move_along<false>(cell);
    tile_for<place_type, Evaluator> tile(place);
    const auto items = tile.template compute<typename Bins::item>(with.items.evaluator.load(tile));
#pragma unroll
    for (int k = 0; k < place_type::size; ++k) {
      if (const int bin = with.bins.bin_of(items[k]); bin >= 0 && place.has_along(k)) {
        if (Bins::is_always_copied || with.copies > 0) {
          detail::add_atomically(copies + with.slot(bin, own), with.bins.amount_of(items[k]));
        } else {
          with.bins.add(bin, with.bins.amount_of(items[k]));
        }
      }
    }
  }
  __syncthreads();
  for (int bin = thread; bin < with.count && with.copies > 0; bin += bins_block) {
    compute_t<total> sum{};
    for (int copy = 0; copy < with.copies;
         ++copy) { // neighbouring threads start in different banks
      sum = fn::add{}(sum, computed(copies[with.slot(bin, (copy + thread) & (with.copies - 1))]));
    }
    if (sum != compute_t<total>{}) { // or it may be no element of the destination
      with.bins.add(bin, convert<total>(sum));
    }
  }
}

// The loops have a spare entry and then the operands of the tree.
template <int Rank, class Bins, class Evaluator>
void add_to_bins(const loop_nest& loops, const Evaluator& evaluator, const Bins& bins,
                 index_t count) {
  using frame = row_frame<Rank, 0, 0>;
  using parameters = bins_parameters<Bins, frame, Evaluator>;
  const row_nest nest = arrange(loops, every_axis);
  const row_tiling how = tile_with(nest, parameters::tile);
  detail::mark_common_subtrees(evaluator, nest.operands.first + 1);

  // Enough blocks to fill the device twice, if each has more items than copies of bins. A copy must
  // not overflow 32 bits.
  const index_t usual_blocks =
      index_t{8} * attribute_of(current_device(), cudaDevAttrMultiProcessorCount);
  const index_t room = max_shared_bins_bytes / (count * index_t{sizeof(typename Bins::total)});
  const auto copies =
      static_cast<index_t>(std::bit_floor(static_cast<std::uint64_t>(smaller(room, warp_size))));
  const index_t most = smaller(divide_up(how.span, bins_block),
                               copies == 0 ? usual_blocks : divide_up(nest.size(), 4 * count));
  const index_t blocks =
      larger(smaller(most, usual_blocks), divide_up(nest.size(), index_t{1} << 30));
  parameters with{{nest, how, evaluator}, bins, static_cast<int>(count), static_cast<int>(copies)};
  detail::launch<bins_kernel<Bins, frame, Evaluator>>(
      static_cast<unsigned>(blocks),
      {bins_block, static_cast<unsigned>(with.slots()) * unsigned{sizeof(typename Bins::total)}},
      with);
}

// The items are the numbers of bins.
struct counted_bins {
  using item = int;
  using total = std::uint32_t;
  static constexpr bool is_always_copied = false;

  index_t* counts;

  __device__ __forceinline__ static int bin_of(int number) { return number; }
  __device__ __forceinline__ static total amount_of(int /*number*/) { return 1; }
  __device__ __forceinline__ void add(int bin, total amount) const {
    detail::add_atomically(counts + bin, index_t{amount});
  }
};

// The bins are the elements of an array from `lowest` on, and an item has the address of one.
template <class T>
struct addressed_bins {
  struct item {
    T* place;
    T amount;
  };

  struct make_item {
    template <class Value>
    LAZULI_INLINE item operator()(T* place, const Value& amount) const {
      return {place, convert<T>(amount)};
    }
  };

  using total = T;
  static constexpr bool is_always_copied = true;

  T* lowest;

  __device__ __forceinline__ int bin_of(const item& each) const {
    return each.place == nullptr ? -1 : static_cast<int>(each.place - lowest);
  }
  __device__ __forceinline__ static T amount_of(const item& each) { return each.amount; }
  __device__ __forceinline__ void add(int bin, const T& amount) const {
    detail::add_atomically(lowest + bin, amount);
  }
};

} // namespace lazuli::detail

#endif
