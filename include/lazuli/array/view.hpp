// A window on elements that something else allocated.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/reshaped.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/array/tree.hpp>
#include <lazuli/base/config.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli {

/// Strided elements of an array or of wrapped memory, whose storage the view keeps alive. Copying
/// a view copies no element; assigning to one writes its elements. Use `const T` to forbid that.
template <element T, int Rank, memory_space Space>
class view : public detail::strided<view<T, Rank, Space>, std::remove_const_t<T>, Rank, Space> {
  using leaf_type = detail::leaf<std::remove_const_t<T>, Rank, Space>;

public:
  /// A view of nothing, to `rebind` later.
  view() = default;
  view(const view&) = default;
  view(view&& other) noexcept : view::strided(std::exchange(other.node_, {})) {}
  ~view() = default;

  /// From an array or a view of the same type, rank and space. It may add `const`.
  template <array_or_view E>
    requires(!std::same_as<std::remove_cvref_t<E>, view> &&
             std::same_as<detail::leaf_t<E>, leaf_type> &&
             (std::is_const_v<T> || !std::is_const_v<detail::element_t<E>>))
  view(E&& other) : view::strided(detail::as_leaf(detail::internals::of(other))) {}

  /// A view of `const T` from an expression, which is evaluated into storage that the view keeps.
  template <class Node>
    requires(std::is_const_v<T> &&
             std::same_as<typename Node::value_type, std::remove_const_t<T>> &&
             Node::rank == Rank &&
             (std::same_as<typename Node::space, Space> || !memory_space<typename Node::space>))
  LAZULI_PER_COMPILER view(const expression<Node>& source)
      : view(array<std::remove_const_t<T>, Rank, Space>(source)) {}

  /// Writes the elements. The right side broadcasts to the view's shape.
  template <source_of<std::remove_const_t<T>> E>
  LAZULI_PER_COMPILER const view& operator=(const E& source) const {
    if constexpr (detail::check_writable<T>()) {
      detail::write(detail::node_of(*this), source);
    }
    return *this;
  }

  LAZULI_PER_COMPILER const view& operator=(const view& source) const&& {
    return this->template operator= <view>(source);
  }

  /// Does not compile: `std::swap` and `std::vector` would take it for rebinding, and overwrite
  /// data.
  const view& operator=(const view& /*source*/) const& {
    static_assert(detail::never<T>,
                  "lazuli: assigning a named view from a view of the same type is ambiguous; write "
                  "v(lz::ellipsis) = w to copy elements, or v.rebind(w) to look at w's. A struct "
                  "that holds a view needs an operator= of its own that does one of those");
    return *this;
  }

  /// Looks at other elements from now on. None is written.
  void rebind(view other) noexcept { this->node_ = std::move(other.node_); }

  /// The element at index 0 on every axis. On the device, asking counts as a use on the current
  /// stream: a write, unless T is const. On the host it waits for copies that are under way.
  [[nodiscard]] T* data() const { return this->node_.exposed(detail::intent_for<T>); }

  /// The elements, in a form that a kernel can take by value.
  [[nodiscard]] auto mdspan() const {
    return detail::mdspan_maker<T>::make(data(), this->node_.layout);
  }

private:
  view(detail::internals /*key*/, leaf_type node) : view::strided(std::move(node)) {}

  friend detail::internals;
};

template <class T, int Rank, class Space>
view(array<T, Rank, Space>&) -> view<T, Rank, Space>;
template <class T, int Rank, class Space>
view(const array<T, Rank, Space>&) -> view<const T, Rank, Space>;
template <class T, class Node>
view(const reshaped<T, Node>&) -> view<T, Node::rank, typename Node::space>;

template <class T, int Rank = 1>
using device_view = view<T, Rank, device>;

template <class T, int Rank = 1>
using host_view = view<T, Rank, host>;

} // namespace lazuli
