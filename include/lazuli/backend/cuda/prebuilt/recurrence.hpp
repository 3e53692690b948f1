// Runs the lines of a recurrence on the device. A warp takes 32, a stretch at a time. The stretch
// passes through shared memory, so that lanes can follow memory whichever way the lines run.
#pragma once

#ifdef __CUDACC__

#include <lazuli/backend/cuda/prebuilt/device_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/recurrence.hpp>

#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

template <class Lines>
struct recurrence_parameters {
  Lines lines;
  bool are_rows;
  std::int64_t first_block;
};

template <class Lines>
__global__ void __launch_bounds__(warp_size)
    recurrence_kernel(const __grid_constant__ recurrence_parameters<Lines> with) {
  using item = typename Lines::item;
  using state = typename Lines::state;
  struct alignas(item) alignas(state)
      slot { // has the elements of a step, and then the state after it
    std::byte bytes[sizeof(item) > sizeof(state) ? sizeof(item) : sizeof(state)];
  };
  static_assert(sizeof(slot) <= 256, "lazuli: on the device, a state of a recurrence and the "
                                     "elements of one step may each have 256 bytes");
  constexpr int stretch =
      sizeof(slot) <= 8
          ? 32
          : (sizeof(slot) <= 16 ? 16 : (sizeof(slot) <= 32 ? 8 : 4)); // 256 bytes in flight
  __shared__ slot slots[warp_size][stretch + 1];
  __shared__ index_t starts[warp_size][Lines::operands | 1];

  const Lines& lines = with.lines;
  const auto lane = static_cast<int>(threadIdx.x);
  const index_t first_line = (with.first_block + blockIdx.x) * warp_size;
  const auto count = static_cast<int>(::min(lines.count - first_line, index_t{warp_size}));
  lines.find_start(first_line + ::min(lane, count - 1), starts[lane]);
  wait_for_earlier_kernels();
  __syncwarp();
  state now = lines.template first_state<device_calls>(starts[lane]);
  const auto line_of = [&](int turn) {
    return with.are_rows ? turn * (warp_size / stretch) + lane / stretch : lane;
  };
  const auto step_of = [&](int turn) { return with.are_rows ? lane % stretch : turn; };
  for (index_t first = 0; first < lines.length; first += stretch) {
    const auto steps = static_cast<int>(::min(lines.length - first, index_t{stretch}));
    uninitialized<item> read[stretch];
#pragma unroll
    for (int turn = 0; turn < stretch; ++turn) {
      ::new (&read[turn].value) item(lines.template item_of<device_calls>(
          starts[line_of(turn)], first + ::min(step_of(turn), steps - 1)));
    }
#pragma unroll
    for (int turn = 0; turn < stretch; ++turn) {
      ::new (&slots[line_of(turn)][step_of(turn)]) item(read[turn].value);
    }
    __syncwarp();
#pragma unroll 4
    for (int step = 0; step < steps; ++step) {
      lines.template advance<device_calls>(
          now, item(*reinterpret_cast<const item*>(&slots[lane][step])));
      ::new (&slots[lane][step]) state(now);
    }
    __syncwarp();
#pragma unroll
    for (int turn = 0; turn < stretch; ++turn) {
      if (line_of(turn) < count && step_of(turn) < steps) {
        lines.store(starts[line_of(turn)], first + step_of(turn),
                    *reinterpret_cast<const state*>(&slots[line_of(turn)][step_of(turn)]));
      }
    }
    __syncwarp();
  }
}

template <class Lines>
void run_lines(const Lines& lines, bool are_rows, device /*space*/) {
  recurrence_parameters<Lines> with{lines, are_rows, 0};
  detail::launch_many<recurrence_kernel<Lines>>(divide_up(lines.count, warp_size), {warp_size},
                                                with, with.first_block);
}

} // namespace lazuli::detail

#endif
