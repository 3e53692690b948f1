// Statements that read shifted slices of one array.
#include "row.hpp"

#include <thrust/functional.h>
#include <thrust/transform.h>

namespace bench {
namespace {

constexpr lz::slice inner(1, -1);
constexpr lz::slice before(lz::_, -2);
constexpr lz::slice after(2, lz::_);

// The elements that one thread of a hand-written kernel computes.
constexpr int per_thread = 4;

// Loads come before stores, so that they are all in flight at once.
template <class Value>
__device__ void store_several(float* out, int first, int step, int count, const Value& value_at) {
  float values[per_thread];
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    values[k] = value_at(first + min(k, count - 1) * step);
  }
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    if (k < count) {
      out[first + k * step] = values[k];
    }
  }
}

__global__ void diff_kernel(float* c, const float* a) {
  const auto first = static_cast<int>(blockIdx.x * block * per_thread + threadIdx.x);
  store_several(c, first, block, (elements - 1 - first + block - 1) / block,
                [&](int i) { return a[i + 1] - a[i]; });
}

struct diff {
  lz::device_array<float> a = random<float>(lz::shape{elements});
  lz::device_array<float> out{lz::shape{elements - 1}};

  void fused() { out = a(lz::slice(1, lz::_)) - a(lz::slice(lz::_, -1)); }
  void unfused() { fused(); } // it has only one operator

  void with_thrust() {
    thrust::transform(thrust_policy(), a.data() + 1, a.data() + elements, a.data(), out.data(),
                      cuda::std::minus<float>{});
  }

  void by_hand() {
    diff_kernel<<<blocks_for(elements, block * per_thread), block>>>(out.data(), a.data());
  }
};

__device__ inline float five_points(const float* a, int i) {
  return 0.2F * (a[i] + a[i - side] + a[i + side] + a[i - 1] + a[i + 1]);
}

__global__ void stencil2d_kernel(float* c, const float* a) {
  const int x = thread_x();
  const auto y = static_cast<int>(1 + blockIdx.y * per_thread);
  if (x > 0 && x < side - 1) {
    store_several(c, y * side + x, side, side - 1 - y, [&](int i) { return five_points(a, i); });
  }
}

struct stencil2d {
  lz::device_array<float, 2> a = random<float>(lz::shape{side, side});
  lz::device_array<float, 2> out{a.shape()};

  auto written() { return out(inner, inner); }

  void fused() {
    out(inner, inner) = 0.2 * (a(inner, inner) + a(before, inner) + a(after, inner) +
                               a(inner, before) + a(inner, after));
  }

  void unfused() {
    lz::device_array<float, 2> sum(side - 2, side - 2);
    sum = a(inner, inner) + a(before, inner);
    sum += a(after, inner);
    sum += a(inner, before);
    sum += a(inner, after);
    out(inner, inner) = 0.2 * sum;
  }

  void with_thrust() {
    constexpr int n = side - 2;
    thrust_for_each_index(n * n, [c = out.data(), in = a.data()] __device__(int k) {
      const int i = (k / n + 1) * side + k % n + 1;
      c[i] = five_points(in, i);
    });
  }

  void by_hand() {
    stencil2d_kernel<<<dim3(side / block, blocks_for(side - 2, per_thread)), block>>>(out.data(),
                                                                                      a.data());
  }
};

__global__ void periodic_kernel(float* c, const float* a) {
  const int x = thread_x();
  const auto first = static_cast<int>(blockIdx.y * per_thread);
  const auto wrapped = [](int i) { return i < 0 ? i + side : (i >= side ? i - side : i); };
  store_several(c, first * side + x, side, per_thread, [&](int i) {
    const int y = i / side;
    return 0.2F * (a[i] + a[wrapped(y - 1) * side + x] + a[wrapped(y + 1) * side + x] +
                   a[y * side + wrapped(x - 1)] + a[y * side + wrapped(x + 1)]);
  });
}

struct periodic {
  lz::device_array<float, 2> a = random<float>(lz::shape{side, side});
  lz::device_array<float, 2> out{a.shape()};

  void fused() {
    out = 0.2 * (a + roll(a, 1, 0) + roll(a, -1, 0) + roll(a, 1, 1) + roll(a, -1, 1));
  }

  void by_hand() {
    periodic_kernel<<<dim3(side / block, side / per_thread), block>>>(out.data(), a.data());
  }
};

constexpr int edge = 640;

__device__ inline float seven_points(const float* a, int i) {
  constexpr int plane = edge * edge;
  return (a[i] + a[i - plane] + a[i + plane] + a[i - edge] + a[i + edge] + a[i - 1] + a[i + 1]) *
         (1.F / 7);
}

__global__ void stencil3d_kernel(float* c, const float* a) {
  const int x = thread_x();
  const auto y = static_cast<int>(1 + blockIdx.y * per_thread);
  const auto z = static_cast<int>(1 + blockIdx.z);
  if (x > 0 && x < edge - 1) {
    store_several(c, (z * edge + y) * edge + x, edge, edge - 1 - y,
                  [&](int i) { return seven_points(a, i); });
  }
}

struct stencil3d {
  lz::device_array<float, 3> a = random<float>(lz::shape{edge, edge, edge});
  lz::device_array<float, 3> out{a.shape()};

  auto written() { return out(inner, inner, inner); }

  void fused() {
    out(inner, inner, inner) =
        (a(inner, inner, inner) + a(before, inner, inner) + a(after, inner, inner) +
         a(inner, before, inner) + a(inner, after, inner) + a(inner, inner, before) +
         a(inner, inner, after)) *
        (1.0 / 7);
  }

  void unfused() {
    lz::device_array<float, 3> sum(edge - 2, edge - 2, edge - 2);
    sum = a(inner, inner, inner) + a(before, inner, inner);
    sum += a(after, inner, inner);
    sum += a(inner, before, inner);
    sum += a(inner, after, inner);
    sum += a(inner, inner, before);
    sum += a(inner, inner, after);
    out(inner, inner, inner) = sum * (1.0 / 7);
  }

  void with_thrust() {
    constexpr int n = edge - 2;
    thrust_for_each_index(n * n * n, [c = out.data(), in = a.data()] __device__(int k) {
      const int i = ((k / (n * n) + 1) * edge + k / n % n + 1) * edge + k % n + 1;
      c[i] = seven_points(in, i);
    });
  }

  void by_hand() {
    constexpr int threads = 128;
    stencil3d_kernel<<<dim3(edge / threads, blocks_for(edge - 2, per_thread), edge - 2), threads>>>(
        out.data(), a.data());
  }
};

const bool stencil_rows = add_row<diff>("diff") && add_row<stencil2d>("stencil2d") &&
                          add_row<periodic>("periodic") && add_row<stencil3d>("stencil3d");

} // namespace
} // namespace bench
