// Statements in which reductions along the rows feed an element-wise result.
#include "row.hpp"

#include <lazuli/lazuli.hpp>

#include <cub/block/block_reduce.cuh>

namespace bench {
namespace {

using matrix = lz::device_array<float, 2>;
using lz::keepdims;

constexpr int width = 4096;
constexpr int height = elements / width;
constexpr int each = width / block;
constexpr float epsilon = 1e-5F;

// A thread's share of the row that its block takes.
struct share {
  alignas(16) float values[each];

  __device__ explicit share(const float* row) {
    for (int i = 0; i < each / 4; ++i) {
      reinterpret_cast<float4*>(values)[i] = reinterpret_cast<const float4*>(row)[place(i)];
    }
  }

  __device__ void store(float* row) const {
    for (int i = 0; i < each / 4; ++i) {
      reinterpret_cast<float4*>(row)[place(i)] = reinterpret_cast<const float4*>(values)[i];
    }
  }

  template <class Op>
  __device__ float over_row(Op op) {
    __shared__ cub::BlockReduce<float, block>::TempStorage exchange;
    __shared__ float result;
    const float total = cub::BlockReduce<float, block>(exchange).Reduce(values, op);
    if (threadIdx.x == 0) {
      result = total;
    }
    __syncthreads();
    return result;
  }

  __device__ static int place(int i) { return i * block + static_cast<int>(threadIdx.x); }
};

__global__ void softmax_kernel(float* out, const float* in) {
  share x(in + std::size_t{blockIdx.x} * width);
  const float top = x.over_row(cuda::maximum<>{});
  for (float& value : x.values) {
    value = expf(value - top);
  }
  const float total = x.over_row(cuda::std::plus<>{});
  for (float& value : x.values) {
    value /= total;
  }
  x.store(out + std::size_t{blockIdx.x} * width);
}

struct softmax {
  static constexpr double term_size = 1e-2;

  matrix x = random<float>(lz::shape{height, width}, 8), out{x.shape()};

  void fused() {
    const auto e = exp(x - max(x, -1, keepdims));
    out = e / sum(e, -1, keepdims);
  }

  void unfused() {
    matrix column(height, 1);
    column = max(x, -1, keepdims);
    out = x - column;
    out = exp(out);
    column = sum(out, -1, keepdims);
    out /= column;
  }

  void by_hand() { softmax_kernel<<<height, block>>>(out.data(), x.data()); }
};

__global__ void layer_norm_kernel(float* out, const float* in, const float* gain,
                                  const float* bias) {
  share x(in + std::size_t{blockIdx.x} * width);
  const float mean = x.over_row(cuda::std::plus<>{}) / width;
  share squares = x;
  for (float& value : squares.values) {
    value = (value - mean) * (value - mean);
  }
  __syncthreads();
  const float deviation = sqrtf(squares.over_row(cuda::std::plus<>{}) / width + epsilon);
  const share g(gain);
  const share b(bias);
  for (int i = 0; i < each; ++i) {
    x.values[i] = (x.values[i] - mean) / deviation * g.values[i] + b.values[i];
  }
  x.store(out + std::size_t{blockIdx.x} * width);
}

struct layer_norm {
  matrix x = random<float>(lz::shape{height, width}), out{x.shape()};
  lz::device_array<float> gain = random<float>(lz::shape{width}),
                          bias = random<float>(gain.shape());

  void fused() {
    const auto d = x - mean(x, -1, keepdims);
    out = d / sqrt(mean(d * d, -1, keepdims) + epsilon) * gain + bias;
  }

  void unfused() {
    matrix column(height, 1);
    matrix squares(x.shape());
    column = mean(x, -1, keepdims);
    out = x - column;
    squares = out * out;
    column = mean(squares, -1, keepdims);
    column += epsilon;
    column = sqrt(column);
    out /= column;
    out *= gain;
    out += bias;
  }

  void by_hand() {
    layer_norm_kernel<<<height, block>>>(out.data(), x.data(), gain.data(), bias.data());
  }
};

const bool row_rows = add_row<softmax>("softmax") && add_row<layer_norm>("layernorm");

} // namespace
} // namespace bench
