// The things that can stand right of `=`, each turned into a tree and a way to run it.
#pragma once

#include <lazuli/array/assign.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/transfer.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/scalar.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli {
namespace detail {

// What `copy(source)` returns. A flat source is a container: it fills any shape of its size.
template <class Node, bool Flat>
struct [[nodiscard]] copy_node {
  using value_type = typename Node::value_type;
  static constexpr int rank = Node::rank;
  static constexpr bool flat = Flat;

  Node source;
};

template <class E>
inline constexpr bool is_copy = false;
template <class Node, bool Flat>
inline constexpr bool is_copy<copy_node<Node, Flat>> = true;

} // namespace detail

/// What has a shape to give to an array: an array-like, or the result of `copy(source)`.
template <class E>
concept array_source = array_like<E> || detail::is_copy<std::remove_cvref_t<E>>;

/// What can be assigned to an array of T: an array source, a number, or a T.
template <class E, class T>
concept source_of = array_source<E> || number<E> || std::same_as<std::remove_cvref_t<E>, T>;

namespace detail {

template <class T, class E>
decltype(auto) tree_of(const E& source) {
  if constexpr (array_like<E>) {
    return detail::node_of(source);
  } else if constexpr (is_copy<E>) {
    return (source.source);
  } else if constexpr (check_assignable<T, E>()) {
    return scalar<T>{detail::scalar_as<T>(source)};
  } else {
    return scalar<T>{};
  }
}

template <class T, int Rank>
leaf<T, Rank, host> unflatten(const leaf<T, 1, host>& container, const shape<Rank>& extents) {
  if (container.size() != size_of(extents)) {
    fail<shape_error>(
        {"cannot copy between a container of size ", container.size(), " and shape ", extents});
  }
  return container.with_layout(dense_layout(extents));
}

// Writes a right side into elements that already have their shape.
template <class T, int Rank, class Space, class E>
LAZULI_PER_COMPILER void write(const leaf<T, Rank, Space>& target, const E& source,
                               plan* report = nullptr) {
  const auto& node = detail::tree_of<T>(source);
  using node_type = std::remove_cvref_t<decltype(node)>;
  if constexpr (is_copy<E>) {
    if constexpr (E::flat && std::same_as<node_type, leaf<T, 1, host>> &&
                  std::same_as<Space, device> && compiles_kernels) {
      // The commonest copy of all is spared the compile time of the host back end.
      detail::upload_block(target, detail::unflatten(node, target.shape()), report);
    } else if constexpr (E::flat) {
      detail::transfer(target, detail::unflatten(node, target.shape()), report);
    } else {
      detail::transfer(target, node, report);
    }
  } else if constexpr (std::same_as<node_type, leaf<T, Rank, device>> &&
                       std::same_as<Space, device> && !compiles_kernels) {
    common_device(target.device_id(), node.device_id());
    detail::transfer(target, node, report);
  } else {
    detail::assign(target, node, report);
  }
}

template <class Element>
constexpr bool check_writable() {
  static_assert(!std::is_const_v<Element>,
                "lazuli: cannot write to a const array, a view of const, or a broadcast view");
  return !std::is_const_v<Element>;
}

} // namespace detail
} // namespace lazuli
