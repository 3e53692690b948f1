// The element types and their kinds.
#pragma once

#include <lazuli/base/portable.hpp>

#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace lazuli {

using half = __half;
using bfloat16 = __nv_bfloat16;

template <class T>
using complex = cuda::std::complex<T>;

} // namespace lazuli

LAZULI_PORTABLE(
    types, namespace lazuli::detail {
      template <class T>
      concept narrow_float = std::same_as<T, half> || std::same_as<T, bfloat16>;

      template <class T>
      concept standard_complex =
          std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

      template <class T>
      concept complex_number = std::same_as<T, complex<float>> ||
                               std::same_as<T, complex<double>> || standard_complex<T>;

      // In the order in which values convert without `astype`.
      enum class kind : std::uint8_t { boolean, integer, floating, complex, other };

      template <class T>
      inline constexpr kind kind_of = std::same_as<T, bool>                       ? kind::boolean
                                      : std::integral<T>                          ? kind::integer
                                      : std::floating_point<T> || narrow_float<T> ? kind::floating
                                      : complex_number<T>                         ? kind::complex
                                                                                  : kind::other;

      template <class T>
      struct type_facts {
        using real = T;
        using computed = std::conditional_t<narrow_float<T>, float, T>;
      };

      template <complex_number T>
      struct type_facts<T> {
        using real = typename T::value_type;
        using computed = complex<real>;
      };

      // The type of each part of a complex number; any other type is its own.
      template <class T>
      using real_t = typename type_facts<T>::real;

      // The type in which arithmetic on T is done.
      template <class T>
      using compute_t = typename type_facts<T>::computed;

      // What a generated kernel knows of a struct, which it can only move.
      template <int Size, int Alignment>
      struct alignas(Alignment) raw_bytes {
        unsigned char bytes[Size];
      };
    })

namespace lazuli {
namespace detail {

// Every allocation starts on a cache line at least.
inline constexpr std::size_t max_alignment = 64;

// NumPy's name for a type of this kind and size.
[[gnu::cold]] inline std::string type_name(kind of, bool is_signed, std::size_t size) {
  const std::string bits = std::to_string(size * 8);
  switch (of) {
  case kind::boolean: return "bool";
  case kind::integer: return (is_signed ? "int" : "uint") + bits;
  case kind::floating: return "float" + bits;
  case kind::complex: return "complex" + bits;
  default: return "struct";
  }
}

template <class T>
std::string type_name() {
  return std::same_as<T, bfloat16> ? "bfloat16"
                                   : type_name(kind_of<T>, std::is_signed_v<T>, sizeof(T));
}

} // namespace detail

/// A `bool`, an integer, a floating-point number or a complex number.
template <class T>
concept number = detail::kind_of<std::remove_cvref_t<T>> != detail::kind::other;

/// What an array can hold: a number, or a trivially copyable struct.
template <class T>
concept element =
    std::is_trivially_copyable_v<T> && !std::is_array_v<T> &&
    !std::same_as<std::remove_cv_t<T>, long double> && alignof(T) <= detail::max_alignment;

} // namespace lazuli
