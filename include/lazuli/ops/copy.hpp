// Copies: the only operations that cross between host and device.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/container.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/event.hpp>
#include <lazuli/runtime/wrapped.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace lazuli {

/// What a copy can read: an array-like, a container, or a CUDA array or a region of one.
template <class E>
concept copyable = array_like<E> || container<E> || detail::opaque<E>;

/// What it can write.
template <class E>
concept copy_destination = array_or_view<E> || container<E> || detail::opaque<E>;

namespace detail {

template <class Space, class E>
LAZULI_PER_COMPILER auto copy_to(const E& source) {
  return array<held_t<value_t<E>>, E::rank, Space>(source);
}

template <class Destination, class Source>
LAZULI_PER_COMPILER void copy_into(Destination& destination, const Source& from) {
  const auto& node = detail::node_of(from);
  if constexpr (container<Destination>) {
    if constexpr (check_writable<std::remove_pointer_t<decltype(std::data(destination))>>()) {
      detail::log_if_stale(node);
      detail::transfer(detail::unflatten(detail::container_leaf(destination), node.shape()),
                       node.source, {nullptr, node.waits});
    }
  } else if constexpr (array_or_view<Destination>) {
    if constexpr (check_writable<element_t<Destination>>()) {
      destination = from;
    }
  } else {
    destination = from;
  }
}

} // namespace detail

/// An expression with the values of `source`, in the space of the destination or of the other
/// operands: `v = copy(source)`, `c = a + copy(source)`. If either side is on the host, the copy is
/// complete when the statement returns.
template <class E>
  requires array_like<E> || detail::opaque<E>
LAZULI_PER_COMPILER array_like auto copy(E&& source) {
  if constexpr (detail::opaque<E>) {
    return detail::as_expression(
        detail::copy_node<detail::node_t<E>>{detail::internals::of(source)});
  } else if constexpr (detail::is_copy<detail::node_t<E>>) {
    return std::remove_cvref_t<E>(std::forward<E>(source));
  } else {
    return detail::as_expression(
        detail::copy_node<detail::node_t<E>>{detail::own_node(std::forward<E>(source))});
  }
}

/// The same from a container. That is a vector, but as a whole right side it fills any destination
/// of its size, in C order. The result borrows an lvalue and owns an rvalue.
template <container C>
LAZULI_PER_COMPILER array_like auto copy(C&& source) {
  using node = detail::copy_node<decltype(detail::container_leaf(source)), true>;
  if constexpr (std::is_lvalue_reference_v<C>) {
    return detail::as_expression(node{detail::container_leaf(source)});
  } else {
    auto* owner = new detail::wrapped_buffer<host>(detail::no_device);
    const detail::shared_buffer storage(owner);
    return detail::as_expression(
        node{detail::container_leaf(owner->keep(std::forward<C>(source)), storage)});
  }
}

/// `destination = copy(source)`. A container as the destination is never resized: it must have the
/// source's size, and is filled in C order.
template <copy_destination Destination, copyable Source>
LAZULI_PER_COMPILER void copy(Destination&& destination, const Source& source) {
  detail::copy_into(destination, lazuli::copy(source));
}

/// The same without waiting for the device. Host access to an array waits for the copy by itself;
/// any other memory must stay as it is until the event. Only pinned memory is sure to let the call
/// return early.
template <copy_destination Destination, copyable Source>
LAZULI_PER_COMPILER event copy_async(Destination&& destination, Source&& source) {
  auto from = lazuli::copy(std::forward<Source>(source));
  detail::internals::of(from).waits = false;
  detail::copy_into(destination, from);

  int id = detail::no_device;
  if constexpr (!container<Destination>) {
    id = destination.device();
  }
  id = id != detail::no_device ? id : detail::device_of(detail::internals::of(from).source);
  if (id == detail::no_device) {
    return {};
  }
  const device_scope scope(id);
  detail::queue::of(id).end_batch();
  return event().record();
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
template <class E>
  requires array_like<E> || detail::opaque<E>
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
