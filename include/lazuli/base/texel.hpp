// The element types that CUDA arrays and textures can hold.
#pragma once

#include <lazuli/base/shape.hpp>
#include <lazuli/base/types.hpp>

#include <vector_types.h>

#include <concepts>
#include <type_traits>

namespace lazuli {
namespace detail {

template <class T>
struct channels_of {
  using channel = real_t<T>;
};

template <class T>
  requires std::same_as<T, float2> || std::same_as<T, float4> || std::same_as<T, uchar2> ||
           std::same_as<T, uchar4> || std::same_as<T, ushort2> || std::same_as<T, ushort4>
struct channels_of<T> {
  using channel = decltype(T::x);
};

template <class T>
using channel_t = typename channels_of<T>::channel;

template <class T>
inline constexpr int channel_count = int{sizeof(T)} / int{sizeof(channel_t<T>)};

} // namespace detail

/// An integer of up to 32 bits, `half`, `float`, `complex<float>`, or CUDA's vector of two or four
/// `float`, `unsigned char` or `unsigned short`.
template <class T>
concept texel =
    !detail::standard_complex<T> &&
    ((integer<T> && sizeof(T) <= 4) || std::same_as<T, half> ||
     std::same_as<detail::channel_t<T>, float> || (!integer<T> && integer<detail::channel_t<T>>));

} // namespace lazuli
