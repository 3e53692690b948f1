// The parts of complex numbers. A real number is its own real part.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/complex.hpp>
#include <lazuli/ops/apply.hpp>

#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

template <int Part, class T, int Rank, class Space>
leaf<real_t<T>, Rank, Space> parts_in(const leaf<T, Rank, Space>& whole) {
  layout<Rank> parts = whole.layout;
  parts.offset = 2 * parts.offset + Part;
  for (int axis = 0; axis < Rank; ++axis) {
    parts.strides[axis] *= parts.shape[axis] > 1 ? 2 : 1;
  }
  return {whole.storage, reinterpret_cast<real_t<T>*>(whole.start), parts};
}

template <int Part, class Source, class Plain>
auto parts_in(const reshape_node<Source, Plain>& whole) {
  const auto source = parts_in<Part>(whole.source); // unqualified, to find this overload
  const auto plain = detail::parts_in<Part>(whole.plain);
  return reshape_node<std::remove_const_t<decltype(source)>, std::remove_const_t<decltype(plain)>>{
      source, whole.layout, plain, whole.strided};
}

template <int Part, class E>
auto part_of(E&& e) {
  if constexpr (array_or_view<E> && complex_number<value_t<E>>) {
    return detail::rewrap<E>(detail::parts_in<Part>(detail::node_of(e)));
  } else if constexpr (array_or_view<E> && Part == 0) {
    return detail::rewrap<E>(detail::node_of(e));
  } else {
    return detail::apply<fn::part<Part>>(std::forward<E>(e));
  }
}

} // namespace detail

LAZULI_UNARY(conj, conj)

/// In radians, from -pi to pi.
LAZULI_UNARY(angle, angle)

/// The square of `abs`, without its root.
LAZULI_UNARY(abs2, abs2)

/// Of an array or view, a view, which can be assigned to.
template <array_like E>
auto real(E&& z) {
  return detail::part_of<0>(std::forward<E>(z));
}

/// Of a complex array or view, a view, which can be assigned to.
template <array_like E>
auto imag(E&& z) {
  return detail::part_of<1>(std::forward<E>(z));
}

} // namespace lazuli
