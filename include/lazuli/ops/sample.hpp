// Reading a texture within an expression.
#pragma once

#include <lazuli/array/texture.hpp>
#include <lazuli/ops/apply.hpp>

#include <utility>

namespace lazuli {
namespace detail::fn {

struct sample {
  static constexpr int cost = costly;

#ifdef __CUDACC__
  template <class Sampler, class... Coordinates>
  __device__ __forceinline__ auto operator()(const Sampler& from, const Coordinates&... at) const {
    return from(at...);
  }
#endif
};

} // namespace detail::fn

/// The texture's values at these coordinates, one for each axis, broadcast together. Whole numbers
/// fall on elements. Linear interpolation has weights of 8 bits.
template <texel T, int Rank, class... E>
  requires((array_like<E> || number<E>) && ...)
array_like auto sample(const texture<T, Rank>& from, E&&... coordinates) {
  static_assert(sizeof...(E) == Rank, "lazuli: sample needs a coordinate for each axis");
  static_assert(((detail::kind_of<detail::common_t<E>> <= detail::kind::floating) && ...),
                "lazuli: coordinates are real numbers");
  return detail::map_expression<typename texture_sampler<T, Rank>::result_type>(
      detail::fn::sample{}, detail::internals::of(from),
      detail::operand_node<float>(std::forward<E>(coordinates))...);
}

} // namespace lazuli
