// Exchange with Thrust, with no copy.
#pragma once

#include <lazuli/array/container.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/array/wrap.hpp>
#include <lazuli/base/c_order.hpp>

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli {

/// A `thrust::device_ptr`, or an iterator of a `thrust::device_vector`.
template <class I>
concept thrust_device_iterator =
    requires { typename I::iterator_category; } && thrust::is_contiguous_iterator_v<I> &&
    std::convertible_to<typename thrust::iterator_system<I>::type, thrust::device_system_tag>;

/// A `thrust::device_vector`, with any allocator. A `thrust::host_vector` is a `container`.
template <class V>
concept thrust_device_vector = requires(V& vector) {
  { vector.data() } -> thrust_device_iterator;
  { vector.size() } -> integer;
};

/// A view of the elements from `first` on, which fill the shape in C order.
template <std::same_as<device> Space = device, thrust_device_iterator I, int Rank>
array_or_view auto wrap(I first, const shape<Rank>& extents) {
  return lazuli::wrap<Space>(thrust::raw_pointer_cast(&*first), extents);
}

/// A view of the elements between two iterators.
template <std::same_as<device> Space = device, thrust_device_iterator I>
array_or_view auto wrap(I first, I last) {
  return lazuli::wrap<Space>(first, shape{last - first});
}

/// A view of a vector's elements, which fill the shape in C order. It borrows an lvalue and owns an
/// rvalue.
template <std::same_as<device> Space = device, thrust_device_vector V, int Rank>
array_or_view auto wrap(V&& items, const shape<Rank>& extents) {
  return detail::wrap_all<Space>(std::forward<V>(items), extents,
                                 [](auto& all) { return thrust::raw_pointer_cast(all.data()); });
}

/// The same as a vector.
template <std::same_as<device> Space = device, thrust_device_vector V>
array_or_view auto wrap(V&& items) {
  const shape extents{items.size()};
  return lazuli::wrap<Space>(std::forward<V>(items), extents);
}

/// The elements of an array or a view in C order, whatever their strides, for Thrust's algorithms.
/// It keeps the storage alive. On the device, asking for an iterator counts as a use on the current
/// stream, so give the algorithm `thrust::cuda::par.on(lz::current_stream())`.
template <element T, int Rank, memory_space Space>
class thrust_range {
public:
  explicit thrust_range(view<T, Rank, Space> elements) : elements_(std::move(elements)) {}

  [[nodiscard]] auto begin() const {
    if constexpr (std::same_as<Space, host>) {
      return elements_.begin();
    } else {
      const detail::c_order<Rank> offset_of(detail::node_of(elements_).layout);
      return thrust::make_permutation_iterator(
          thrust::device_ptr<T>(elements_.data()),
          thrust::make_transform_iterator(thrust::counting_iterator<index_t>(0), offset_of));
    }
  }

  [[nodiscard]] auto end() const { return begin() + size(); }
  [[nodiscard]] index_t size() const { return elements_.size(); }

private:
  view<T, Rank, Space> elements_;
};

template <array_or_view E>
thrust_range(E&&)
    -> thrust_range<detail::element_t<E>, detail::rank_of<E>, typename detail::node_t<E>::space>;

} // namespace lazuli
