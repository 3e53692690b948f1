// Generators whose values depend on nothing, or only on the index. They hold no memory, and take
// the space of whatever they are combined with or assigned to.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/position.hpp>
#include <lazuli/expr/scalar.hpp>
#include <lazuli/ops/logic.hpp>
#include <lazuli/ops/map.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli {

/// `value` everywhere, as a T if that is given.
template <class T = void, int Rank, class Value>
  requires element<Value> || number<Value>
auto full(const shape<Rank>& extents, const Value& value) {
  using held = std::conditional_t<std::is_void_v<T>, typename detail::weak<Value>::type, T>;
  detail::check_shape(extents, sizeof(held));
  if constexpr (detail::check_assignable<held, Value>()) {
    return detail::as_expression(
        detail::scalar<held, Rank>{detail::scalar_as<held>(value), {extents, {}, 0}});
  }
}

template <class T = void, std::size_t Rank, class Value>
  requires element<Value> || number<Value>
auto full(detail::braced<Rank> extents, const Value& value) {
  return lazuli::full<T>(detail::listed<shape>(extents), value);
}

template <number T = double, int Rank>
auto zeros(const shape<Rank>& extents) {
  return lazuli::full<T>(extents, false);
}

template <number T = double, std::size_t Rank>
auto zeros(detail::braced<Rank> extents) {
  return lazuli::zeros<T>(detail::listed<shape>(extents));
}

template <number T = double, integer... Extents>
auto zeros(Extents... extents) {
  return lazuli::zeros<T>(shape<sizeof...(Extents)>(extents...));
}

template <number T = double, int Rank>
auto ones(const shape<Rank>& extents) {
  return lazuli::full<T>(extents, true);
}

template <number T = double, std::size_t Rank>
auto ones(detail::braced<Rank> extents) {
  return lazuli::ones<T>(detail::listed<shape>(extents));
}

template <number T = double, integer... Extents>
auto ones(Extents... extents) {
  return lazuli::ones<T>(shape<sizeof...(Extents)>(extents...));
}

/// With the shape and the element type of `like`.
template <array_like E, class Value>
  requires element<Value> || number<Value>
auto full_like(const E& like, const Value& value) {
  return lazuli::full<detail::value_t<E>>(like.shape(), value);
}

template <array_like E>
auto zeros_like(const E& like) {
  return lazuli::full_like(like, false);
}

template <array_like E>
auto ones_like(const E& like) {
  return lazuli::full_like(like, true);
}

/// An uninitialised array with the shape, type, space and device of `like`.
template <array_like E>
[[nodiscard]] auto empty_like(const E& like) {
  using space = typename detail::node_t<E>::space;
  using result = detail::value_t<E>;
  if constexpr (std::same_as<space, device>) {
    const int id = detail::device_of(detail::node_of(like));
    const device_scope scope(id == detail::no_device ? current_device() : id);
    return array<result, detail::rank_of<E>, device>(like.shape());
  } else if constexpr (detail::check_has_space<detail::node_t<E>>()) {
    return array<result, detail::rank_of<E>, host>(like.shape());
  }
}

/// At each position, its index along `axis`, as an `index_t`.
template <int Rank>
auto indices(const shape<Rank>& extents, index_t axis) {
  detail::check_shape(extents, sizeof(index_t));
  detail::position<Rank> node{{extents, {}, 0}};
  node.layout.strides[detail::check_axis("indices", axis, Rank)] = 1;
  return detail::as_expression(node);
}

template <std::size_t Rank>
auto indices(detail::braced<Rank> extents, index_t axis) {
  return lazuli::indices(detail::listed<shape>(extents), axis);
}

/// Ones on a diagonal, the main one or that many above it, and zeros elsewhere.
template <number T = double>
auto eye(index_t rows, index_t columns, detail::signed_distance diagonal = 0) {
  const shape extents{rows, columns};
  detail::check_shape(extents, sizeof(T));
  const detail::position<2> above{{extents, {-1, 1}, 0}};
  return lazuli::astype<T>(detail::as_expression(above) ==
                           diagonal.checked("eye: the diagonal", columns));
}

template <number T = double>
auto eye(index_t rows) {
  return lazuli::eye<T>(rows, rows);
}

} // namespace lazuli
