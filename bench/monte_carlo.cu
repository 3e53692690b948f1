// Statements on lazy random numbers.
#include "row.hpp"

#include <lazuli/lazuli.hpp>

#include <cub/block/block_reduce.cuh>

#include <cstdint>

namespace bench {
namespace {

using lz::detail::philox;

constexpr lz::random::key seed{42};
constexpr lz::index_t pairs = lz::index_t{1} << 30;
constexpr unsigned steps = 64;

__device__ inline float unit(std::uint32_t word) {
  return static_cast<float>(word >> 8) * 0x1p-24F;
}

__global__ void count_inside(unsigned long long* total, philox first, philox second) {
  unsigned inside = 0;
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned number = (blockIdx.x * steps + step) * block + threadIdx.x;
    const auto x = first(number, 0, 0);
    const auto y = second(number, 0, 0);
    for (int i = 0; i < 4; ++i) {
      const float u = unit(x.words[i]);
      const float v = unit(y.words[i]);
      inside += u * u + v * v < 1 ? 1 : 0;
    }
  }
  inside = cub::BlockReduce<unsigned, block>().Sum(inside);
  if (threadIdx.x == 0) {
    atomicAdd(total, inside);
  }
}

struct monte_carlo {
  // A few points lie so near the circle that a fused multiply-add decides.
  static constexpr double term_size = 100 / 1e-14;

  lz::device_array<lz::index_t, 0> out{lz::shape<0>{}};

  void fused() {
    const auto u = lz::random::uniform<float>(seed.split(0), pairs);
    const auto v = lz::random::uniform<float>(seed.split(1), pairs);
    out = count_nonzero(u * u + v * v < 1);
  }

  void by_hand() {
    out = 0;
    count_inside<<<pairs / 4 / steps / block, block>>>(
        reinterpret_cast<unsigned long long*>(out.data()), philox(seed.split(0).bits()),
        philox(seed.split(1).bits()));
  }
};

__global__ void fill_normal(float4* out, philox blocks) {
  const auto made =
      lz::detail::normal_batches<float>{{}, blocks}(static_cast<unsigned>(thread_x()));
  out[thread_x()] = {made.values[0], made.values[1], made.values[2], made.values[3]};
}

struct normal {
  lz::device_array<float> out{lz::shape{elements}};

  void fused() { out = lz::random::normal<float>(seed, elements); }

  void by_hand() {
    fill_normal<<<elements / 4 / block, block>>>(reinterpret_cast<float4*>(out.data()),
                                                 philox(seed.bits()));
  }
};

const bool added = add_row<monte_carlo>("monte_carlo") && add_row<normal>("normal");

} // namespace
} // namespace bench
