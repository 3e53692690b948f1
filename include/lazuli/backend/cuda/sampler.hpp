// Reads a texture in a kernel.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/base/texel.hpp>

#include <cuda_runtime_api.h>

#include <type_traits>

namespace lazuli {

/// Takes one coordinate for each axis, in the array's order. Whole numbers fall on elements.
template <texel T, int Rank>
class texture_sampler {
  using channel = detail::channel_t<T>;
  static constexpr int channels = detail::channel_count<T>;

public:
  /// 32-bit integers and `complex<float>` stay as they are. Any other channel becomes a `float`.
  using result_type = std::conditional_t<
      (integer<T> && sizeof(T) == 4) || detail::complex_number<T>, T,
      std::conditional_t<channels == 1, float, std::conditional_t<channels == 2, float2, float4>>>;

  texture_sampler() = default;

  texture_sampler(cudaTextureObject_t object, const shape<Rank>& extents, bool normalized,
                  bool fractions)
      : object_(object), fractions_(fractions ? 1 : 0) {
    for (int axis = 0; axis < Rank; ++axis) {
      scales_[axis] = normalized ? 1 / static_cast<float>(extents[axis]) : 1;
    }
  }

#ifdef __CUDACC__
  template <number... Coordinates>
    requires(sizeof...(Coordinates) == Rank)
  __device__ __forceinline__ result_type operator()(Coordinates... coordinates) const {
    int axis = 0;
    const float at[] = {(static_cast<float>(coordinates) + 0.5F) * scales_[axis++]...};
    if constexpr (!integer<channel>) {
      return result_of(fetch<float4>(at), 1.0F);
    } else {
      if constexpr (std::is_unsigned_v<channel> && sizeof(channel) < 4) {
        if (fractions_ != 0) {
          return result_of(fetch<float4>(at), static_cast<float>(channel(~0U)));
        }
      }
      return result_of(fetch<std::conditional_t<std::is_signed_v<channel>, int4, uint4>>(at), 1);
    }
  }
#endif

private:
#ifdef __CUDACC__
  template <class Four>
  __device__ __forceinline__ Four fetch(const float (&at)[Rank]) const {
    if constexpr (Rank == 1) {
      return tex1D<Four>(object_, at[0]);
    } else if constexpr (Rank == 2) {
      return tex2D<Four>(object_, at[1], at[0]);
    } else {
      return tex3D<Four>(object_, at[2], at[1], at[0]);
    }
  }

  template <class Four, class Scale>
  __device__ __forceinline__ static result_type result_of(const Four& all, Scale scale) {
    using part = std::conditional_t<integer<result_type>, result_type, float>;
    const auto scaled = [&](auto x) { return static_cast<part>(x) * static_cast<part>(scale); };
    if constexpr (channels == 1) {
      return scaled(all.x);
    } else if constexpr (channels == 2) {
      return {scaled(all.x), scaled(all.y)};
    } else {
      return {scaled(all.x), scaled(all.y), scaled(all.z), scaled(all.w)};
    }
  }
#endif

  cudaTextureObject_t object_ = 0;
  float scales_[3] = {}; // all three, so that there is no padding to make equal samplers differ
  int fractions_ = 0;
};

} // namespace lazuli
