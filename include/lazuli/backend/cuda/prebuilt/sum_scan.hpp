// Running sums of long rows of floating-point numbers, in one sweep by decoupled look-back (Merrill
// and Garland, 2016). CUB's scan hands the total from tile to tile in the type of the elements, so
// its error grows with the length. Here that total has two doubles.
#pragma once

#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/divisor.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/statement.hpp>

#include <cstdint>
#include <type_traits>

namespace lazuli::detail {

inline constexpr unsigned whole_warp = ~0U;

// What a tile tells the later ones. It is read and written by one instruction.
class alignas(16) tile_total {
public:
  enum class covers : std::uint8_t { nothing_yet, own_tile, row_so_far };

  __device__ __forceinline__ void publish(covers what, const compensated<double>& total) {
    const std::uint64_t tagged =
        (same_bits<std::uint64_t>(total.lost) & ~tag_bits) | static_cast<std::uint64_t>(what);
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(this),
                 "l"(same_bits<std::uint64_t>(total.sum)), "l"(tagged));
  }

  __device__ __forceinline__ covers read(compensated<double>& total) const {
    std::uint64_t sum = 0;
    std::uint64_t tagged = 0;
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(sum), "=l"(tagged) : "l"(this));
    total = {same_bits<double>(sum), same_bits<double>(tagged & ~tag_bits)};
    return static_cast<covers>(tagged & tag_bits);
  }

private:
  // The last bits of what was lost are too small to matter, and hold a `covers`.
  static constexpr std::uint64_t tag_bits = 3;

  [[maybe_unused]] std::uint64_t words_[2];
};

// A whole warp calls it. It publishes the tile's own sum, and returns that of the `earlier` tiles
// of its row.
__device__ __forceinline__ double look_back(tile_total* own, index_t earlier, double sum) {
  using covers = tile_total::covers;
  const auto lane = static_cast<int>(threadIdx.x) % warp_size;
  if (lane == 0) {
    own->publish(covers::own_tile, {sum, 0});
  }
  compensated<double> before{-0.0, 0};
  unsigned complete = 0;
  for (index_t back = lane + 1; complete == 0; back += warp_size) {
    compensated<double> seen{-0.0, 0};
    covers what = covers::row_so_far;
    do {
      what = back <= earlier ? own[-back].read(seen) : what;
    } while (__any_sync(whole_warp, static_cast<int>(what == covers::nothing_yet)) != 0);

    complete = __ballot_sync(whole_warp, static_cast<int>(what == covers::row_so_far));
    const int nearest = complete == 0 ? warp_size : __ffs(static_cast<int>(complete)) - 1;
    double between = lane < nearest ? seen.sum : -0.0;
#pragma unroll
    for (int gap = 1; gap < warp_size; gap *= 2) {
      between += __shfl_xor_sync(whole_warp, between, gap);
    }
    before.add(between);
    if (complete != 0) {
      before.add({__shfl_sync(whole_warp, seen.sum, nearest),
                  __shfl_sync(whole_warp, seen.lost, nearest)});
    }
  }
  if (lane == 0) {
    compensated<double> through = before;
    through.add({sum, 0});
    own->publish(covers::row_so_far, through);
  }
  return before.total();
}

template <class T, class Read, class Write>
struct sum_scan_parameters {
  using value_type = T;
  // A complex sum is two real ones.
  static constexpr int parts = std::is_same_v<T, real_t<T>> ? 1 : 2;
  // Large tiles keep loads in flight while their blocks look back. With an odd number for each
  // thread, the threads of a warp use different banks of shared memory.
  static constexpr int each = 128 / sizeof(T) - 1;
  static constexpr int tile = each * block_threads;

  Read read;
  Write write;
  index_t length;
  wide_divisor tiles_in_row;
  index_t tiles;
  tile_total* totals; // by part and then by tile
  index_t first_block;
};

// A whole warp calls it, to scan `Each` numbers for each lane in place. It returns their total.
template <int Each, int Stride, class Real>
__device__ __forceinline__ Real scan_in_warp(Real* numbers, int lane) {
  const int first = lane * Each * Stride;
  Real through = numbers[first];
#pragma unroll
  for (int k = 1; k < Each; ++k) {
    through += numbers[first + k * Stride];
  }
#pragma unroll
  for (int gap = 1; gap < warp_size; gap *= 2) {
    const Real left = __shfl_up_sync(whole_warp, through, static_cast<unsigned>(gap));
    through = lane >= gap ? left + through : through;
  }
  Real before = __shfl_up_sync(whole_warp, through, 1);
  before = lane == 0 ? static_cast<Real>(-0.0) : before;
  auto so_far = static_cast<Real>(-0.0);
#pragma unroll
  for (int k = 0; k < Each; ++k) {
    so_far += numbers[first + k * Stride];
    numbers[first + k * Stride] = before + so_far;
  }
  return __shfl_sync(whole_warp, through, warp_size - 1);
}

// The blocks that share a multiprocessor. More would leave an expression too few registers.
inline constexpr int sum_scan_blocks = 4;

template <class Parameters>
__global__ void __launch_bounds__(block_threads, sum_scan_blocks)
    sum_scan_kernel(const __grid_constant__ Parameters with) {
  using T = typename Parameters::value_type;
  using real = real_t<T>;
  constexpr int each = Parameters::each;
  constexpr int parts = Parameters::parts;
  constexpr int warps = block_threads / warp_size;
  struct alignas(T) split {
    real part[parts];
  };
  __shared__ split items[Parameters::tile];
  __shared__ split of_warp[warps];
  const auto lane = static_cast<int>(threadIdx.x) % warp_size;
  const auto warp = static_cast<int>(threadIdx.x) / warp_size;

  const index_t block = with.first_block + blockIdx.x;
  index_t row = block;
  const index_t tile = with.tiles_in_row.take_from(row);
  const index_t start = tile * Parameters::tile;
  const auto count = static_cast<int>(::min(with.length - start, index_t{Parameters::tile}));
  const int first = warp * each * warp_size;
  // The loop over a whole tile is unrolled, so that its loads are in flight together.
  const auto for_each_item = [&](const auto& visit) {
    if (count == Parameters::tile) {
#pragma unroll
      for (int k = 0; k < each; ++k) {
        const int i = first + lane + k * warp_size;
        visit(start + i, items[i]);
      }
    } else {
#pragma unroll 4
      for (int i = first + lane; i < ::min(first + each * warp_size, count); i += warp_size) {
        visit(start + i, items[i]);
      }
    }
  };
  wait_for_earlier_kernels();

  // What lies beyond the end of a row is never set, and reaches only sums that are not stored.
  for_each_item([&](index_t i, split& item) { item = same_bits<split>(with.read(row, i)); });
  __syncwarp();
#pragma unroll
  for (int part = 0; part < parts; ++part) {
    const real total = scan_in_warp<each, parts>(items[first].part + part, lane);
    if (lane == 0) {
      of_warp[warp].part[part] = total;
    }
  }
  __syncthreads();

  if (const int part = warp; part < parts) {
    double sum = -0.0;
    double before = -0.0;
#pragma unroll
    for (int i = 0; i < warps; ++i) {
      before = i == lane ? sum : before;
      sum += of_warp[i].part[part];
    }
    before += look_back(with.totals + part * with.tiles + block, tile, sum);
    __syncwarp();
    if (lane < warps) {
      of_warp[lane].part[part] = static_cast<real>(before);
    }
  }
  __syncthreads();

  const auto before = same_bits<T>(of_warp[warp]);
  for_each_item([&](index_t i, split& item) { with.write(row, i, before + same_bits<T>(item)); });
}

// Calls `write(row, i, sum)` with the sum of `read(row, 0)` to `read(row, i)`.
template <class T, class Read, class Write>
void scan_sums(const Read& read, const Write& write, index_t rows, index_t length,
               const setting& where) {
  using parameters = sum_scan_parameters<T, Read, Write>;
  const index_t tiles_in_row = divide_up(length, parameters::tile);
  const index_t tiles = rows * tiles_in_row;
  const index_t bytes = parameters::parts * tiles * index_t{sizeof(tile_total)};
  const scratch memory(where, bytes);
  auto* totals = reinterpret_cast<tile_total*>(memory.data());
  check_cuda(cudaMemsetAsync(totals, 0, static_cast<std::size_t>(bytes), current_stream()),
             "cudaMemsetAsync");
  parameters with{read, write, length, make_wide_divisor(tiles_in_row), tiles, totals, 0};
  detail::launch_many<sum_scan_kernel<parameters>>(tiles, {}, with, with.first_block);
}

} // namespace lazuli::detail
