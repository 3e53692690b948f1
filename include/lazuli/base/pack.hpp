// A tuple that is an aggregate: usable in kernels, and far cheaper to compile than std::tuple.
#pragma once

#include <lazuli/base/config.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <std::size_t I, class T>
struct pack_item {
  T value;
};

// Written `pack<A, B>{{a}, {b}}`, which evaluates a before b.
template <class Indices, class... T>
struct indexed_pack;

template <class... T>
using pack = indexed_pack<std::index_sequence_for<T...>, T...>;

template <std::size_t... I, class... T>
// NOLINTNEXTLINE(misc-multiple-inheritance)
struct indexed_pack<std::index_sequence<I...>, T...> : pack_item<I, T>... {};

// The sizes that deep trees are made of have members in place of bases: nvcc visits a base twice,
// so that its time doubles with each level of nested packs.
template <class A>
struct indexed_pack<std::index_sequence<0>, A> {
  pack_item<0, A> first;
};

template <class A, class B>
struct indexed_pack<std::index_sequence<0, 1>, A, B> {
  pack_item<0, A> first;
  pack_item<1, B> second;
};

template <class A, class B, class C>
struct indexed_pack<std::index_sequence<0, 1, 2>, A, B, C> {
  pack_item<0, A> first;
  pack_item<1, B> second;
  pack_item<2, C> third;
};

template <std::size_t I, class T>
LAZULI_INLINE const T& value_of(const pack_item<I, T>& item) {
  return item.value;
}

template <std::size_t I, class Indices, class... T>
LAZULI_INLINE const auto& item_at(const indexed_pack<Indices, T...>& items) {
  if constexpr (sizeof...(T) > 3) {
    return detail::value_of<I>(items);
  } else if constexpr (I == 0) {
    return items.first.value;
  } else if constexpr (I == 1) {
    return items.second.value;
  } else {
    return items.third.value;
  }
}

template <std::size_t I, class Indices, class... T>
LAZULI_INLINE auto& item_at(indexed_pack<Indices, T...>& items) {
  const auto& item = detail::item_at<I>(static_cast<const indexed_pack<Indices, T...>&>(items));
  return const_cast<std::remove_cvref_t<decltype(item)>&>(item);
}

template <class F, std::size_t... I, class... T>
decltype(auto) unpack(const indexed_pack<std::index_sequence<I...>, T...>& items, const F& f) {
  return f(detail::item_at<I>(items)...);
}

} // namespace lazuli::detail
