// Two outputs, and subexpressions that are used several times.
#include "row.hpp"

#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

namespace bench {
namespace {

constexpr int options = elements / 2;
constexpr float rate = 0.02F;
constexpr float volatility = 0.3F;
constexpr float drift = rate + volatility * volatility / 2;
constexpr float root_half = 0.70710678F;

struct prices {
  __device__ thrust::tuple<float, float> operator()(float s, float k, float t) const {
    const float spread = volatility * sqrtf(t);
    const float d1 = (logf(s / k) + drift * t) / spread;
    const float n1 = 0.5F * (1 + erff(d1 * root_half));
    const float n2 = 0.5F * (1 + erff((d1 - spread) * root_half));
    const float discount = k * expf(-rate * t);
    return {s * n1 - discount * n2, discount * (1 - n2) - s * (1 - n1)};
  }
};

__global__ void prices_kernel(float4* call, float4* put, const float4* s, const float4* k,
                              const float4* t) {
  const int i = thread_x();
  const float4 in[] = {s[i], k[i], t[i]};
  float4 c;
  float4 p;
  thrust::tie(c.x, p.x) = prices{}(in[0].x, in[1].x, in[2].x);
  thrust::tie(c.y, p.y) = prices{}(in[0].y, in[1].y, in[2].y);
  thrust::tie(c.z, p.z) = prices{}(in[0].z, in[1].z, in[2].z);
  thrust::tie(c.w, p.w) = prices{}(in[0].w, in[1].w, in[2].w);
  call[i] = c;
  put[i] = p;
}

struct black_scholes {
  using vector = lz::device_array<float>;
  static constexpr lz::shape<1> extents{options};
  static constexpr double term_size = 100;

  vector s = 5 + random<float>(extents, 25), k = 1 + random<float>(extents, 99);
  vector t = 0.25F + random<float>(extents, 10);
  lz::device_array<float, 2> out{lz::shape{2, options}};

  void fused() {
    const auto spread = volatility * sqrt(t);
    const auto d1 = (log(s / k) + drift * t) / spread;
    const auto d2 = d1 - spread;
    const auto n1 = 0.5F * (1 + erf(d1 * root_half));
    const auto n2 = 0.5F * (1 + erf(d2 * root_half));
    const auto discount = k * exp(-rate * t);
    lz::tie(out(0), out(1)) = lz::fuse(s * n1 - discount * n2, discount * (1 - n2) - s * (1 - n1));
  }

  void with_thrust() {
    const auto in = thrust::make_zip_iterator(s.data(), k.data(), t.data());
    thrust::transform(thrust_policy(), in, in + options,
                      thrust::make_zip_iterator(out(0).data(), out(1).data()),
                      thrust::make_zip_function(prices{}));
  }

  void by_hand() {
    const auto packs = [](auto&& v) { return reinterpret_cast<float4*>(v.data()); };
    prices_kernel<<<options / 4 / block, block>>>(packs(out(0)), packs(out(1)), packs(s), packs(k),
                                                  packs(t));
  }
};

const bool black_scholes_row = add_row<black_scholes>("black_scholes");

} // namespace
} // namespace bench
