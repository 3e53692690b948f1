// Runs the lines of a recurrence on the device. A warp moves a tile through shared memory, with its
// lanes along memory: 32 steps of a few rows, or a few steps of 32 columns. Then each lane that has
// a line takes its steps.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/recurrence.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

template <class Lines>
struct recurrence_parameters {
  Lines lines;
  bool are_rows;
  std::int64_t first_block;
};

// Holds the elements of a step, and then the state after it.
template <class Lines>
struct alignas(typename Lines::item) alignas(typename Lines::state) recurrence_slot {
  std::byte bytes[most(sizeof(typename Lines::item), sizeof(typename Lines::state))];
};

// How many slots each lane fills at once, which keeps up to 256 bytes in flight.
template <class Lines>
inline constexpr int tile_depth = static_cast<int>(
    std::bit_floor(256 / static_cast<unsigned>(most(sizeof(recurrence_slot<Lines>), 8))));

// Replaces the elements of one line's steps by its states.
template <class Lines>
__device__ __forceinline__ void advance_line(const Lines& lines, typename Lines::state& now,
                                             int steps, recurrence_slot<Lines>* slots, int line,
                                             bool are_rows) {
  using item = typename Lines::item;
  auto* slot = slots + (are_rows ? line * (warp_size + 1) : line);
#pragma unroll 4
  for (int step = 0; step < steps; ++step, slot += are_rows ? 1 : warp_size + 1) {
    lines.template advance<device_calls>(now, item(*reinterpret_cast<const item*>(slot)));
    ::new (slot) typename Lines::state(now);
  }
}

template <class Lines>
__global__ void __launch_bounds__(warp_size)
    recurrence_kernel(const __grid_constant__ recurrence_parameters<Lines> with) {
  using item = typename Lines::item;
  using state = typename Lines::state;
  constexpr int depth = tile_depth<Lines>;
  __shared__ recurrence_slot<Lines> slots[depth][warp_size + 1];
  __shared__ index_t starts[warp_size][Lines::operands | 1];

  const Lines& lines = with.lines;
  const auto lane = static_cast<int>(threadIdx.x);
  const int most_lines = with.are_rows ? depth : warp_size;
  const int most_steps = with.are_rows ? warp_size : depth;
  const index_t first_line = (with.first_block + blockIdx.x) * most_lines;
  const auto count = static_cast<int>(::min(lines.count - first_line, index_t{most_lines}));
  lines.find_start(first_line + ::min(lane, count - 1), starts[lane]);
  wait_for_earlier_kernels();
  __syncwarp();
  state now = lines.template first_state<device_calls>(starts[lane]);
  const auto line_of = [&](int turn) { return with.are_rows ? turn : lane; };
  const auto step_of = [&](int turn) { return with.are_rows ? lane : turn; };
  for (index_t first = 0; first < lines.length; first += most_steps) {
    const auto steps = static_cast<int>(::min(lines.length - first, index_t{most_steps}));
    uninitialized<item> read[depth];
#pragma unroll
    for (int turn = 0; turn < depth; ++turn) {
      ::new (&read[turn].value) item(lines.template item_of<device_calls>(
          starts[line_of(turn)], first + ::min(step_of(turn), steps - 1)));
    }
#pragma unroll
    for (int turn = 0; turn < depth; ++turn) {
      ::new (&slots[turn][lane]) item(read[turn].value);
    }
    __syncwarp();
    if (lane < count) {
      detail::advance_line(lines, now, steps, &slots[0][0], lane, with.are_rows);
    }
    __syncwarp();
#pragma unroll
    for (int turn = 0; turn < depth; ++turn) {
      if (line_of(turn) < count && step_of(turn) < steps) {
        lines.store(starts[line_of(turn)], first + step_of(turn),
                    *reinterpret_cast<const state*>(&slots[turn][lane]));
      }
    }
    __syncwarp();
  }
}

template <class Lines>
void run_lines(const Lines& lines, bool are_rows, device /*space*/) {
  static_assert(tile_depth<Lines> > 0, "lazuli: on the device, a state of a recurrence and the "
                                       "elements of one step may each have 256 bytes");
  // Short rows would leave most lanes idle. A lane then reads a whole one through the cache.
  recurrence_parameters<Lines> with{lines, are_rows && lines.length > warp_size / 2, 0};
  const int per_warp = with.are_rows ? tile_depth<Lines> : warp_size;
  detail::launch_many<recurrence_kernel<Lines>>(divide_up(lines.count, per_warp), {warp_size}, with,
                                                with.first_block);
}

} // namespace lazuli::detail

#endif
