// Reductions and a scan, beside direct calls to CUB and kernels for one shape.
#include "row.hpp"

#include <lazuli/lazuli.hpp>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace bench {
namespace {

using vector = lz::device_array<float>;
using matrix = lz::device_array<float, 2>;

// More than any of CUB's calls here needs.
struct workspace {
  lz::device_array<std::uint8_t> memory{lz::shape{1 << 24}};
  std::size_t bytes = 1 << 24;
};

template <class F>
auto items(F item) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), item);
}

const float4* packs(const float* first) { return reinterpret_cast<const float4*>(first); }

struct whole_sum : workspace {
  static constexpr double term_size = elements / 2.0;

  vector a = random<float>(lz::shape{elements});
  lz::device_array<float, 0> out{lz::shape<0>{}};

  void fused() { out = sum(a); }
  void by_hand() { cub::DeviceReduce::Sum(memory.data(), bytes, a.data(), out.data(), elements); }
};

constexpr float absolute = 1e-3F;
constexpr float relative = 0.5F;

struct error_of_pack {
  const float4 *x, *y, *z;

  __device__ static float term(float e, float a, float b) {
    const float ratio = e / (absolute + relative * fmaxf(fabsf(a), fabsf(b)));
    return ratio * ratio;
  }

  __device__ float operator()(int i) const {
    const float4 e = x[i];
    const float4 a = y[i];
    const float4 b = z[i];
    return term(e.x, a.x, b.x) + term(e.y, a.y, b.y) + term(e.z, a.z, b.z) + term(e.w, a.w, b.w);
  }
};

struct error_estimate : workspace {
  static constexpr double term_size = 16.0 * elements;
  static constexpr lz::shape<1> extents{elements};

  vector x = random<float>(extents), y = random<float>(extents), z = random<float>(extents);
  lz::device_array<float, 0> out{lz::shape<0>{}};

  void fused() { out = sum(square(x / (absolute + relative * maximum(abs(y), abs(z))))); }

  void unfused() {
    vector first(extents);
    vector second(extents);
    first = abs(y);
    second = abs(z);
    first = maximum(first, second);
    first *= relative;
    first += absolute;
    first = x / first;
    first = square(first);
    out = sum(first);
  }

  void by_hand() {
    cub::DeviceReduce::Sum(memory.data(), bytes,
                           items(error_of_pack{packs(x.data()), packs(y.data()), packs(z.data())}),
                           out.data(), elements / 4);
  }
};

struct row_start {
  LAZULI_FN int operator()(int row) const { return row * side; }
};

struct sum_rows : workspace {
  static constexpr double term_size = side / 2.0;

  matrix a = random<float>(lz::shape{side, side});
  vector out{lz::shape{side}};

  void fused() { out = sum(a, 1); }

  void by_hand() {
    cub::DeviceSegmentedReduce::Sum(memory.data(), bytes, a.data(), out.data(), side,
                                    items(row_start{}), items(row_start{}) + 1);
  }
};

// Adds `rows` rows, each of as many packs as there are threads.
__global__ void columns_kernel(float4* out, const float4* in, int rows) {
  const int width = static_cast<int>(gridDim.x * blockDim.x);
  float4 total{};
#pragma unroll 8
  for (int row = 0; row < rows; ++row) {
    const float4 next = in[row * width + thread_x()];
    total = {total.x + next.x, total.y + next.y, total.z + next.z, total.w + next.w};
  }
  out[thread_x()] = total;
}

template <int Columns>
struct sum_columns {
  static constexpr double term_size = elements / 2.0 / Columns;

  matrix a = random<float>(lz::shape{elements / Columns, Columns});
  vector out{lz::shape<1>{Columns}};
  matrix partial{lz::shape{2, elements / 256}};

  void fused() { out = sum(a, 0); }

  // Each launch folds the data into fewer, longer rows.
  void by_hand() {
    const float* in = a.data();
    for (int size = elements, step = 0; size > Columns; ++step) {
      const int rows = std::min(step == 0 ? 256 : 64, size / Columns);
      size /= rows;
      float* to = size == Columns ? out.data() : partial(step % 2).data();
      const int threads = std::min(block, size / 4);
      columns_kernel<<<static_cast<unsigned>(size / 4 / threads), static_cast<unsigned>(threads)>>>(
          reinterpret_cast<float4*>(to), packs(in), rows);
      in = to;
    }
  }
};

__global__ void short_rows_kernel(float* out, const float4* in) {
  const float4 row = in[thread_x()];
  out[thread_x()] = (row.x + row.y) + (row.z + row.w);
}

struct sum_short {
  matrix a = random<float>(lz::shape{elements / 4, 4});
  vector out{lz::shape{elements / 4}};

  void fused() { out = sum(a, 1); }
  void by_hand() {
    short_rows_kernel<<<elements / 4 / block, block>>>(out.data(), packs(a.data()));
  }
};

struct whole_argmax : workspace {
  vector a = random<float>(lz::shape{elements});
  vector greatest{lz::shape{1}};
  lz::device_array<lz::index_t, 0> out{lz::shape<0>{}};

  void fused() { out = argmax(a); }

  void by_hand() {
    cub::DeviceReduce::ArgMax(memory.data(), bytes, a.data(), greatest.data(), out.data(),
                              elements);
  }
};

struct product {
  const float *a, *b;

  __device__ float operator()(int i) const { return a[i] * b[i]; }
};

struct cumulative_sum : workspace {
  static constexpr double term_size = elements;
  static constexpr lz::shape<1> extents{elements};

  vector a = random<float>(extents), b = random<float>(extents), out{extents};

  void fused() { out = cumsum(a * b); }

  void unfused() {
    vector products(extents);
    products = a * b;
    out = cumsum(products);
  }

  void by_hand() {
    cub::DeviceScan::InclusiveSum(memory.data(), bytes, items(product{a.data(), b.data()}),
                                  out.data(), elements);
  }
};

const bool reduction_rows =
    add_row<whole_sum>("sum") && add_row<error_estimate>("errest") &&
    add_row<sum_rows>("sum_rows") && add_row<sum_columns<side>>("sum_cols") &&
    add_row<sum_short>("sum_short") && add_row<sum_columns<4>>("sum_tall") &&
    add_row<whole_argmax>("argmax") && add_row<cumulative_sum>("cumsum");

} // namespace
} // namespace bench
