// What the C interfaces of BLAS, LAPACK and their kin have in common.
#pragma once

#include <lazuli/base/pack.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/base/types.hpp>

#include <library_types.h>

#include <climits>
#include <concepts>

namespace lazuli::detail {

// Of a routine's four forms, for float, double and their complex numbers, the one for T.
template <class T>
auto for_type(auto s, auto d, auto c, auto z) {
  return detail::item_at<(complex_number<T> ? 2 : 0) + (sizeof(real_t<T>) == 8 ? 1 : 0)>(
      pack<decltype(s), decltype(d), decltype(c), decltype(z)>{{s}, {d}, {c}, {z}});
}

inline int narrowed(index_t value) {
  if (value > INT_MAX) {
    fail<value_error>({"this routine of BLAS or LAPACK counts in 32 bits, and cannot take an "
                       "extent or a stride of ",
                       value});
  }
  return static_cast<int>(value);
}

template <class T>
inline constexpr cudaDataType cuda_type = std::same_as<T, half>             ? CUDA_R_16F
                                          : std::same_as<T, bfloat16>       ? CUDA_R_16BF
                                          : std::same_as<T, float>          ? CUDA_R_32F
                                          : std::same_as<T, double>         ? CUDA_R_64F
                                          : std::same_as<T, complex<float>> ? CUDA_C_32F
                                                                            : CUDA_C_64F;

} // namespace lazuli::detail
