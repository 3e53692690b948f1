// Copies: the only operations that cross between host and device.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/runtime/device.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace lazuli {

/// Contiguous host elements: a `std::vector`, a `std::array`, a `std::span`, a built-in array.
template <class C>
concept container = !array_like<C> && requires(C& c) {
  requires std::is_pointer_v<decltype(std::data(c))>;
  requires element<std::remove_pointer_t<decltype(std::data(c))>>;
  { std::size(c) } -> integer;
};

/// What a copy can read.
template <class E>
concept copyable = array_like<E> || container<E>;

namespace detail {

template <class C>
auto container_leaf(C& items, shared_buffer storage = {}) {
  using T = std::remove_const_t<std::remove_pointer_t<decltype(std::data(items))>>;
  return leaf<T, 1, host>{std::move(storage), const_cast<T*>(std::data(items)),
                          dense_layout(shape{std::size(items)})};
}

// Arrays hold lazuli::complex in place of std::complex.
template <class T>
using held_t = std::conditional_t<standard_complex<T>, compute_t<T>, T>;

template <class Space, class Node, bool Flat>
LAZULI_PER_COMPILER auto copy_to(const copy_node<Node, Flat>& source) {
  return array<held_t<typename Node::value_type>, Node::rank, Space>(source);
}

} // namespace detail

/// A right side that may be in another space than the destination: `v = copy(source)`. It is
/// complete on return if either side is on the host.
template <array_like E>
array_source auto copy(E&& source) {
  return detail::copy_node<detail::node_t<E>, false>{detail::node_of(std::forward<E>(source))};
}

/// The same from a container, which fills a destination of its size in C order. The result borrows
/// an lvalue and owns an rvalue.
template <container C>
array_source auto copy(C&& source) {
  using node = detail::copy_node<decltype(detail::container_leaf(source)), true>;
  if constexpr (std::is_lvalue_reference_v<C>) {
    return node{detail::container_leaf(source)};
  } else {
    auto* owner = new detail::wrapped_buffer<host>(detail::no_device);
    const detail::shared_buffer storage(owner);
    return node{detail::container_leaf(owner->keep(std::forward<C>(source)), storage)};
  }
}

/// `destination = copy(source)`. A container as the destination is never resized: it must have the
/// source's size, and is filled in C order.
template <class Destination, copyable Source>
  requires array_or_view<Destination> || container<Destination>
LAZULI_PER_COMPILER void copy(Destination&& destination, const Source& source) {
  if constexpr (container<Destination>) {
    const auto from = lazuli::copy(source);
    if constexpr (detail::check_writable<
                      std::remove_pointer_t<decltype(std::data(destination))>>()) {
      detail::transfer(detail::unflatten(detail::container_leaf(destination), from.source.shape()),
                       from.source);
    }
  } else if constexpr (detail::check_writable<detail::element_t<Destination>>()) {
    destination = lazuli::copy(source);
  }
}

/// A new array on the current device.
template <copyable E>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto to_device(const E& source) {
  return detail::copy_to<device>(lazuli::copy(source));
}

/// A new array on that device.
template <copyable E>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto to_device(const E& source, int device_id) {
  const device_scope scope(device_id);
  return lazuli::to_device(source);
}

/// A new host array.
template <copyable E>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto to_host(const E& source) {
  return detail::copy_to<host>(lazuli::copy(source));
}

/// The elements in C order.
template <array_like E>
[[nodiscard]] LAZULI_PER_COMPILER std::vector<detail::value_t<E>> to_vector(const E& source) {
  using T = detail::value_t<E>;
  if constexpr (std::same_as<T, bool> || !std::is_default_constructible_v<T>) {
    const auto values = lazuli::to_host(source);
    return std::vector<T>(values.data(), values.data() + values.size());
  } else {
    std::vector<T> values(static_cast<std::size_t>(source.size()));
    lazuli::copy(values, source);
    return values;
  }
}

} // namespace lazuli
