// The things that can stand right of `=`, each turned into a tree and a way to run it.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/copying.hpp>
#include <lazuli/eval/scattering.hpp>
#include <lazuli/eval/transfer.hpp>
#include <lazuli/expr/scalar.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli {

/// What can be assigned to an array of T: an array-like, a number, or a T.
template <class E, class T>
concept source_of = array_like<E> || number<E> || std::same_as<std::remove_cvref_t<E>, T>;

namespace detail {

template <class T, class E>
decltype(auto) tree_of(const E& source) {
  if constexpr (array_like<E>) {
    return detail::node_of(source);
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
  if (report == nullptr) {
    detail::log_if_stale(node);
  }
  if constexpr (is_copy<node_type>) {
    if constexpr (node_type::flat) {
      detail::transfer(target, detail::unflatten(node.source, target.shape()),
                       {report, node.waits});
    } else {
      detail::transfer(target, node.source, {report, node.waits});
    }
  } else if constexpr (std::same_as<node_type, leaf<T, Rank, device>> &&
                       std::same_as<Space, device> && !compiles_kernels) {
    if (const recorded_statement lazy(report == nullptr,
                                      common_device(target.device_id(), node.device_id()));
        is_being_recorded()) {
      detail::assign(target, node);
    } else {
      detail::transfer(target, node, {report});
    }
  } else {
    detail::assign(target, node, report);
  }
  if (report == nullptr) {
    detail::log_write(target);
  }
}

template <class Source, class Plain, class E>
LAZULI_PER_COMPILER void write(const reshape_node<Source, Plain>& target, const E& source,
                               plan* report = nullptr) {
  using T = typename Plain::value_type;
  using space = typename Plain::space;
  if constexpr (std::same_as<space, host> || compiles_kernels) {
    if (!target.strided) {
      const auto values = stage<T, space>(dense_layout(target.shape()), target.plain.device_id(),
                                          report, "the destination has no strides");
      detail::write(values, source, report);
      const auto& elements = detail::underlying(target);
      detail::try_scatter<replace>(
          elements, detail::make_map<T*>(from_base<T>{elements.base()}, detail::offsets_of(target)),
          values, report);
      if (report == nullptr) {
        detail::log_write(elements);
      }
      return;
    }
  }
  detail::write(detail::as_leaf(target), source, report);
}

template <class Element>
constexpr bool check_writable() {
  static_assert(!std::is_const_v<Element>,
                "lazuli: cannot write to a const array, a view of const, or a broadcast view");
  return !std::is_const_v<Element>;
}

} // namespace detail
} // namespace lazuli
