// Statements whose operands are broadcast or permuted.
#include "row.hpp"

#include <cstdint>

namespace bench {
namespace {

using matrix = lz::device_array<float, 2>;
constexpr lz::shape square{side, side};

__global__ void broadcast_kernel(float4* c, const float4* a, const float4* row,
                                 const float* column) {
  const int i = thread_x();
  const float4 v = a[i];
  const float4 r = row[i % (side / 4)];
  const float add = column[i / (side / 4)];
  c[i] = {v.x * r.x + add, v.y * r.y + add, v.z * r.z + add, v.w * r.w + add};
}

struct broadcast {
  matrix a = random<float>(square), column = random<float>(lz::shape{side, 1});
  lz::device_array<float> row = random<float>(lz::shape{side});
  matrix out{square};

  void fused() { out = a * row + column; }

  void unfused() {
    matrix product(square);
    product = a * row;
    out = product + column;
  }

  void with_thrust() {
    thrust_for_each_index(elements, [c = out.data(), v = a.data(), r = row.data(),
                                     k = column.data()] __device__(int i) {
      c[i] = v[i] * r[i % side] + k[i / side];
    });
  }

  void by_hand() {
    const auto packs = [](auto& v) { return reinterpret_cast<float4*>(v.data()); };
    broadcast_kernel<<<elements / 4 / block, block>>>(packs(out), packs(a), packs(row),
                                                      column.data());
  }
};

constexpr unsigned tile = 64;
constexpr unsigned tile_rows = 8;

__global__ void transpose_add_kernel(float* __restrict__ c, const float* __restrict__ a,
                                     const float* __restrict__ b) {
  __shared__ float staged[tile][tile + 1];
  float straight[tile / tile_rows];
  const unsigned here = (blockIdx.y * tile + threadIdx.y) * side + blockIdx.x * tile + threadIdx.x;
  const unsigned mirrored =
      (blockIdx.x * tile + threadIdx.y) * side + blockIdx.y * tile + threadIdx.x;
#pragma unroll
  for (unsigned y = 0; y < tile; y += tile_rows) {
    staged[threadIdx.y + y][threadIdx.x] = b[mirrored + y * side];
    straight[y / tile_rows] = a[here + y * side];
  }
  __syncthreads();
#pragma unroll
  for (unsigned y = 0; y < tile; y += tile_rows) {
    c[here + y * side] = straight[y / tile_rows] + staged[threadIdx.x][threadIdx.y + y];
  }
}

struct transpose_add {
  matrix a = random<float>(square), b = random<float>(square);
  matrix out{square};

  void fused() { out = a + transpose(b); }

  void unfused() {
    matrix turned(square);
    turned = transpose(b);
    out = a + turned;
  }

  void with_thrust() {
    thrust_for_each_index(elements, [c = out.data(), p = a.data(), q = b.data()] __device__(int i) {
      c[i] = p[i] + q[i % side * side + i / side];
    });
  }

  void by_hand() {
    transpose_add_kernel<<<dim3(side / tile, side / tile), dim3(tile, tile_rows)>>>(
        out.data(), a.data(), b.data());
  }
};

constexpr int images = 32;
constexpr int height = 1080;
constexpr int width = 1920;
constexpr int pixels = height * width;

// A thread takes four pixels.
__global__ void planar_kernel(float4* __restrict__ out, const uint3* in, const float* mean,
                              const float* scale) {
  const int i = thread_x();
  const uint3 loaded = in[i];
  const unsigned words[] = {loaded.x, loaded.y, loaded.z};
  const int first = i / (pixels / 4) * 3 * (pixels / 4) + i % (pixels / 4);
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    const auto at = [&](int pixel) {
      const int byte = 3 * pixel + channel;
      return (static_cast<float>((words[byte / 4] >> (8 * (byte % 4))) & 255) - mean[channel]) *
             scale[channel];
    };
    out[first + channel * (pixels / 4)] = {at(0), at(1), at(2), at(3)};
  }
}

struct hwc_to_chw {
  static constexpr lz::shape<4> planar{images, 3, height, width};

  lz::device_array<std::uint8_t, 4> v =
      random<std::uint8_t>(lz::shape{images, height, width, 3}, 256);
  lz::device_array<float, 3> mean = random<float>(lz::shape{3, 1, 1}, 256);
  lz::device_array<float, 3> scale = random<float>(lz::shape{3, 1, 1}, 0.01F);
  lz::device_array<float, 4> out{planar};

  void fused() { out = (permute_dims(v, lz::axes(0, 3, 1, 2)) - mean) * scale; }

  void unfused() {
    lz::device_array<float, 4> centred(planar);
    centred = permute_dims(v, lz::axes(0, 3, 1, 2)) - mean;
    out = centred * scale;
  }

  void with_thrust() {
    thrust_for_each_index(images * 3 * pixels, [c = out.data(), in = v.data(), m = mean.data(),
                                                s = scale.data()] __device__(int i) {
      const int channel = i / pixels % 3;
      const int pixel = i / (3 * pixels) * pixels + i % pixels;
      c[i] = (static_cast<float>(in[3 * pixel + channel]) - m[channel]) * s[channel];
    });
  }

  void by_hand() {
    planar_kernel<<<images * pixels / 4 / block, block>>>(reinterpret_cast<float4*>(out.data()),
                                                          reinterpret_cast<const uint3*>(v.data()),
                                                          mean.data(), scale.data());
  }
};

const bool layout_rows = add_row<broadcast>("broadcast") &&
                         add_row<transpose_add>("transpose_add") &&
                         add_row<hwc_to_chw>("hwc_to_chw");

} // namespace
} // namespace bench
