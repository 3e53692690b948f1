// c = a*b + sin(x), in three element types.
#include "row.hpp"

#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include <type_traits>

namespace bench {
namespace {

template <class T>
struct formula {
  using real = std::conditional_t<sizeof(T) == 8, double, float>;

  __device__ T operator()(T a, T b, T x) const {
    return static_cast<T>(static_cast<real>(a) * static_cast<real>(b) + sin(static_cast<real>(x)));
  }
};

template <class T>
struct alignas(16) pack {
  static constexpr int size = 16 / sizeof(T);
  T items[size];
};

template <class T>
__global__ void headline_kernel(pack<T>* c, const pack<T>* a, const pack<T>* b, const pack<T>* x) {
  const int i = thread_x();
  const pack<T> in[] = {a[i], b[i], x[i]};
  pack<T> out;
#pragma unroll
  for (int k = 0; k < pack<T>::size; ++k) {
    out.items[k] = formula<T>{}(in[0].items[k], in[1].items[k], in[2].items[k]);
  }
  c[i] = out;
}

template <class T, int Size>
struct headline {
  using vector = lz::device_array<T>;
  static constexpr lz::shape<1> extents{Size};

  vector a = random<T>(extents), b = random<T>(extents), x = random<T>(extents);
  vector out{extents};

  void fused() { out = a * b + sin(x); }

  void unfused() {
    vector product(extents);
    vector sine(extents);
    product = a * b;
    sine = sin(x);
    out = product + sine;
  }

  void with_thrust() {
    const auto in = thrust::make_zip_iterator(a.data(), b.data(), x.data());
    thrust::transform(thrust_policy(), in, in + Size, out.data(),
                      thrust::make_zip_function(formula<T>{}));
  }

  void by_hand() {
    const auto packs = [](vector& v) { return reinterpret_cast<pack<T>*>(v.data()); };
    headline_kernel<<<Size / pack<T>::size / block, block>>>(packs(out), packs(a), packs(b),
                                                             packs(x));
  }
};

const bool headline_rows = add_row<headline<float, elements>>("headline") &&
                           add_row<headline<double, elements / 2>>("headline_f64") &&
                           add_row<headline<lz::half, elements>>("headline_f16");

} // namespace
} // namespace bench
