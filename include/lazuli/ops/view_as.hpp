// The bytes of an array as elements of another type.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/view.hpp>

#include <type_traits>

namespace lazuli {
namespace detail {

// Elements of `from` bytes as elements of `to`, counted from the first.
template <int Rank>
layout<Rank> resized_elements(const layout<Rank>& source, index_t from, index_t to) {
  layout<Rank> result{source.shape, source.strides, 0};
  if constexpr (Rank > 0) {
    if (from == to) {
      return result;
    }
    constexpr int last = Rank - 1;
    const bool empty = size_of(source.shape) == 0;
    bool fits = source.shape[last] * from % to == 0 &&
                (empty || source.shape[last] == 1 || source.strides[last] == 1);
    for (int axis = 0; axis < last; ++axis) {
      const index_t bytes = empty || source.shape[axis] == 1 ? 0 : source.strides[axis] * from;
      fits = fits && bytes % to == 0;
      result.strides[axis] = bytes / to;
    }
    if (!fits) {
      fail<value_error>({"view_as: shape ", source.shape, " with strides ", source.strides,
                         " and elements of ", from, " bytes does not divide into elements of ", to,
                         "; rows must be contiguous, and a whole number of them long and apart"});
    }
    result.shape[last] = source.shape[last] * from / to;
    result.strides[last] = 1;
  }
  return result;
}

} // namespace detail

/// A view of the same bytes as elements of type U. If those have another size, the last axis must
/// be contiguous, and its extent changes to match.
template <element U, array_or_view E>
[[nodiscard]] array_or_view auto view_as(E&& v) {
  using T = detail::value_t<E>;
  using To = std::remove_const_t<U>;
  constexpr int rank = detail::rank_of<E>;
  static_assert(rank > 0 || sizeof(T) == sizeof(U),
                "lazuli: view_as needs an axis to change the size of the elements");
  const auto& from = detail::as_leaf(detail::node_of(v));
  if (from.size() > 0 && detail::address_of(from.data()) % index_t{alignof(U)} != 0) {
    detail::fail<value_error>(
        {"view_as: the first element is not aligned to ", alignof(U), " bytes"});
  }
  const detail::leaf<To, rank, typename detail::node_t<E>::space> bytes{
      from.storage, from.size() == 0 ? nullptr : reinterpret_cast<To*>(from.data()),
      detail::resized_elements(from.layout, sizeof(T), sizeof(U))};
  return detail::as_view<std::conditional_t<std::is_const_v<detail::element_t<E>>, const To, U>>(
      bytes);
}

} // namespace lazuli
