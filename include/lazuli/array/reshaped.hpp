// What `reshape` makes of an array or a view that has several axes.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/array/tree.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/expr/reshape.hpp>

#include <type_traits>
#include <utility>

namespace lazuli {

/// A view for which there may be no strides. It is read, indexed and assigned to like any other.
/// What needs strides throws `value_error` if there are none: conversion to a `view`, `strides()`,
/// `data()` and `mdspan()`. `Node` is not part of the interface: hold one in an `auto`.
template <element T, class Node>
class reshaped : public detail::tree<reshaped<T, Node>, Node> {
public:
  using space_type = typename Node::space;

  reshaped(const reshaped&) = default;
  ~reshaped() = default;

  /// Writes the elements. The right side broadcasts to the shape.
  template <source_of<std::remove_const_t<T>> E>
  LAZULI_PER_COMPILER const reshaped& operator=(const E& source) const {
    if constexpr (detail::check_writable<T>()) {
      detail::write(this->node_, source);
    }
    return *this;
  }

  LAZULI_PER_COMPILER const reshaped& operator=(const reshaped& source) const&& {
    return this->template operator= <reshaped>(source);
  }

  /// Does not compile, as for a `view`.
  const reshaped& operator=(const reshaped& /*source*/) const& {
    static_assert(detail::never<T>, "lazuli: assigning a named view from a view of the same type "
                                    "is ambiguous; write v(lz::ellipsis) = w to copy elements");
    return *this;
  }

  [[nodiscard]] index_t nbytes() const { return this->node_.plain.bytes(); }
  [[nodiscard]] int device() const { return this->node_.plain.device_id(); }

  [[nodiscard]] bool is_contiguous(order ordering = order::c) const {
    return this->node_.strided && detail::is_contiguous(this->node_.plain.layout, ordering);
  }

  [[nodiscard]] lazuli::strides<Node::rank> strides() const {
    return detail::as_leaf(this->node_).layout.strides;
  }

  [[nodiscard]] T* data() const {
    return detail::as_leaf(this->node_).exposed(detail::intent_for<T>);
  }

  [[nodiscard]] auto mdspan() const {
    return detail::mdspan_maker<T>::make(data(), this->node_.plain.layout);
  }

private:
  reshaped(detail::internals /*key*/, Node node) : reshaped::tree(std::move(node)) {}

  friend detail::internals;
};

} // namespace lazuli
