// Standard containers, seen as leaves and as views.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/wrap.hpp>
#include <lazuli/runtime/shared.hpp>

#include <iterator>
#include <type_traits>
#include <utility>

namespace lazuli {

/// Contiguous host elements: a `std::vector`, a `std::array`, a `std::span`, a built-in array.
template <class C>
concept container = !array_like<C> && requires(C& c) {
  requires std::is_pointer_v<decltype(std::data(c))>;
  requires element<std::remove_pointer_t<decltype(std::data(c))>>;
  { std::size(c) } -> integer;
};

namespace detail {

template <class C>
auto container_leaf(C& items, shared_buffer storage = {}) {
  using T = std::remove_const_t<std::remove_pointer_t<decltype(std::data(items))>>;
  return leaf<T, 1, host>{std::move(storage), const_cast<T*>(std::data(items)),
                          dense_layout(shape{std::size(items)})};
}

// Borrows an lvalue and owns an rvalue. `first` gives the address of a container's elements.
template <class Space, class C, int Rank, class First>
auto wrap_all(C&& items, const shape<Rank>& extents, const First& first) {
  check_shape(extents);
  if (size_of(extents) != to_index(std::size(items))) {
    fail<shape_error>(
        {"wrap: a container of size ", std::size(items), " cannot have shape ", extents});
  }
  if constexpr (std::is_lvalue_reference_v<C>) {
    return lazuli::wrap<Space>(first(items), extents);
  } else {
    const shared owner(new kept<std::remove_const_t<C>>(std::forward<C>(items)));
    return lazuli::wrap<Space>(first(static_cast<C&>(owner->value)), extents, owner);
  }
}

} // namespace detail

/// A view of a container's elements, which fill the shape in C order. It borrows an lvalue and owns
/// an rvalue. `Space` is for a span of device memory.
template <memory_space Space = host, container C, int Rank>
  requires(!std::is_array_v<std::remove_reference_t<C>>) // that is a pointer with a shape
array_or_view auto wrap(C&& items, const shape<Rank>& extents) {
  return detail::wrap_all<Space>(std::forward<C>(items), extents,
                                 [](auto& all) { return std::data(all); });
}

template <memory_space Space = host, container C, std::size_t Rank>
  requires(!std::is_array_v<std::remove_reference_t<C>>)
array_or_view auto wrap(C&& items, detail::braced<Rank> extents) {
  return lazuli::wrap<Space>(std::forward<C>(items), detail::listed<shape>(extents));
}

/// The same as a vector.
template <memory_space Space = host, container C>
array_or_view auto wrap(C&& items) {
  const shape extents{std::size(items)};
  return lazuli::wrap<Space>(std::forward<C>(items), extents);
}

} // namespace lazuli
