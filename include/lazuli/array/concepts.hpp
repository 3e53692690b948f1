// What the public functions accept, and how they get at the tree inside it.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/eval/stale.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/plan/plan.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli {

template <element T, int Rank, memory_space Space>
class array;

template <element T, int Rank, memory_space Space>
class view;

template <element T, class Node>
class reshaped;

template <class Node>
class expression;

namespace detail {

template <class E>
inline constexpr bool is_array = false;
template <class T, int Rank, class Space>
inline constexpr bool is_array<array<T, Rank, Space>> = true;

template <class E>
inline constexpr bool is_view = false;
template <class T, int Rank, class Space>
inline constexpr bool is_view<view<T, Rank, Space>> = true;
template <class T, class Node>
inline constexpr bool is_view<reshaped<T, Node>> = true;

template <class E>
inline constexpr bool is_expression = false;
template <class Node>
inline constexpr bool is_expression<expression<Node>> = true;

// The base of CUDA arrays and their regions, whose elements only copies and textures reach.
struct opaque_elements {};

template <class E>
concept opaque = std::derived_from<std::remove_cvref_t<E>, opaque_elements>;

} // namespace detail

/// An array or a view.
template <class E>
concept array_or_view =
    detail::is_array<std::remove_cvref_t<E>> || detail::is_view<std::remove_cvref_t<E>>;

/// An array, a view or an expression.
template <class E>
concept array_like = array_or_view<E> || detail::is_expression<std::remove_cvref_t<E>>;

/// The arguments of an element-wise function: array-likes and numbers, not all of them numbers.
template <class... E>
concept operands = (array_like<E> || ...) && ((array_like<E> || number<E>) && ...);

namespace detail {

template <class E>
using value_t = typename std::remove_cvref_t<E>::value_type;

template <class E>
inline constexpr int rank_of = std::remove_cvref_t<E>::rank;

// The elements of an array or view as seen through an E: const if they cannot be written.
template <array_or_view E>
using element_t = std::remove_pointer_t<decltype(std::declval<E&>().data())>;

// Where a tree is evaluated if nothing else says.
template <class Node>
using space_or_host = std::conditional_t<std::same_as<typename Node::space, device>, device, host>;

// The library's way past `private`.
struct internals {
  template <class E>
  static auto& of(E& holder) {
    return holder.node_;
  }

  template <class Array, class E>
  LAZULI_PER_COMPILER static void explain_assignment(const Array& target, const E& source,
                                                     plan& report) {
    target.evaluate(source, &report);
  }

  // The elements that assigning a right side of this shape to an array would write.
  template <class Array, int Rank>
  static auto storage_for(const Array& target, const shape<Rank>& extents, int device_id,
                          const plan* report) {
    [[maybe_unused]] const bool reallocates = target.must_reallocate(extents);
    if constexpr (Rank == Array::rank) {
      if (reallocates) {
        return target.new_storage(extents, device_id, report);
      }
    }
    return target.node_;
  }

  template <class Holder, class... Arguments>
  static Holder make(Arguments&&... arguments) {
    return Holder(internals{}, std::forward<Arguments>(arguments)...);
  }
};

// A tree is moved only out of an expression; an array keeps its storage.
template <array_like E>
decltype(auto) node_of(E&& e) {
  auto& node = internals::of(e);
  if constexpr (array_or_view<E> && is_leaf<std::remove_cvref_t<decltype(node)>> &&
                rank_of<E> == 0) {
    if (!node.storage) {
      fail<value_error>({"a default-constructed array or view of rank 0 has no element"});
    }
  }
  if constexpr (is_expression<E>) {
    return std::move(node);
  } else {
    return std::as_const(node);
  }
}

template <class E>
using node_t = std::remove_cvref_t<decltype(internals::of(std::declval<E&>()))>;

// What `as_leaf` gives for an array or a view.
template <class E>
using leaf_t = leaf<value_t<E>, rank_of<E>, typename node_t<E>::space>;

// The tree by value, for another to hold.
template <array_like E>
node_t<E> own_node(E&& e) {
  node_t<E> node = detail::node_of(std::forward<E>(e));
  if constexpr (array_or_view<E>) {
    detail::note_built_now(node);
  }
  return node;
}

template <class Node>
expression<Node> as_expression(Node node) {
  return internals::make<expression<Node>>(std::move(node));
}

template <class Element, class Node>
auto as_view(Node node) {
  if constexpr (is_leaf<Node>) {
    return internals::make<view<Element, Node::rank, typename Node::space>>(std::move(node));
  } else {
    return internals::make<reshaped<Element, Node>>(std::move(node));
  }
}

// A rearranged E: a view, as writable as E is, or else an expression.
template <class E, class Node>
auto rewrap(Node node) {
  if constexpr (array_or_view<E>) {
    using T = typename Node::value_type;
    using visible = std::conditional_t<std::is_const_v<element_t<E>>, const T, T>;
    return detail::as_view<visible>(std::move(node));
  } else {
    return detail::as_expression(std::move(node));
  }
}

} // namespace detail
} // namespace lazuli
