// A tuple that is an aggregate: usable in kernels, and far cheaper to compile than std::tuple.
#pragma once

#include <lazuli/base/config.hpp>

#include <cstddef>
#include <utility>

namespace lazuli::detail {

template <std::size_t I, class T>
struct pack_item {
  T value;
};

template <class Indices, class... T>
struct indexed_pack;

template <std::size_t... I, class... T>
// NOLINTNEXTLINE(misc-multiple-inheritance)
struct indexed_pack<std::index_sequence<I...>, T...> : pack_item<I, T>... {};

// Written `pack<A, B>{{a}, {b}}`, which evaluates a before b.
template <class... T>
using pack = indexed_pack<std::index_sequence_for<T...>, T...>;

template <std::size_t I, class T>
LAZULI_INLINE const T& item_at(const pack_item<I, T>& item) {
  return item.value;
}

template <class F, std::size_t... I, class... T>
decltype(auto) unpack(const indexed_pack<std::index_sequence<I...>, T...>& items, const F& f) {
  return f(detail::item_at<I>(items)...);
}

} // namespace lazuli::detail
