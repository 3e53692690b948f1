// Views of memory that Lazuli did not allocate.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/wrapped.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

template <int Rank>
void check_reach(const layout<Rank>& of, index_t element_size) {
  // Beyond any address space, and far enough below 2^63 for the planner's sums.
  index_t room = (index_t{1} << 60) / element_size;
  for (int axis = 0; axis < Rank; ++axis) {
    const index_t steps = of.shape[axis] - 1;
    if (steps > 0 && (of.strides[axis] > room / steps || of.strides[axis] < -(room / steps))) {
      fail<value_error>(
          {"wrap: shape ", of.shape, " with strides ", of.strides, " reaches beyond any memory"});
    }
    room -= steps > 0 ? steps * magnitude(of.strides[axis]) : 0;
  }
}

inline int device_holding(const void* pointer) {
  cudaPointerAttributes found{};
  check_cuda(cudaPointerGetAttributes(&found, pointer), "wrap: cudaPointerGetAttributes");
  if (found.type == cudaMemoryTypeUnregistered || found.devicePointer != pointer) {
    fail<value_error>({"wrap<device>: the device cannot use this pointer; for host memory, use "
                       "wrap<host> and lz::copy"});
  }
  return found.device;
}

} // namespace detail

/// A `std::shared_ptr` or a `std::unique_ptr` to anything, or `nullptr`.
template <class Owner>
concept owner_pointer = std::is_null_pointer_v<Owner> || requires(Owner owner) {
  owner.get();
  owner.reset();
};

/// A view of the elements at `first`, with signed strides in elements. If there is an `owner`, it
/// is kept until the last view is gone and the work queued on them is done.
template <memory_space Space, element T, int Rank, owner_pointer Owner = std::nullptr_t>
view<T, Rank, Space> wrap(T* first, const shape<Rank>& extents, const strides<Rank>& steps,
                          Owner owner = nullptr) {
  const detail::layout<Rank> where{extents, steps, 0};
  detail::check_shape(extents, sizeof(T));
  detail::check_reach(where, sizeof(T));
  const bool empty = detail::size_of(extents) == 0;
  if (first == nullptr && !empty) {
    detail::fail<value_error>({"wrap: a null pointer cannot hold shape ", extents});
  }
  if (reinterpret_cast<std::uintptr_t>(first) % alignof(T) != 0) {
    detail::fail<value_error>(
        {"wrap: the pointer is not aligned to the ", alignof(T), " bytes that its type needs"});
  }
  int id = detail::no_device;
  if constexpr (std::same_as<Space, device>) {
    id = empty ? current_device() : detail::device_holding(first);
  }
  auto* foreign = new detail::wrapped_buffer<Space>(id);
  detail::shared_buffer storage(foreign);
  if constexpr (!std::is_null_pointer_v<Owner>) {
    foreign->keep(std::move(owner));
  }
  using U = std::remove_const_t<T>;
  return detail::internals::make<view<T, Rank, Space>>(
      detail::leaf<U, Rank, Space>{std::move(storage), const_cast<U*>(first), where});
}

/// The same with strides in bytes, which must be whole elements.
template <memory_space Space, element T, int Rank, owner_pointer Owner = std::nullptr_t>
view<T, Rank, Space> wrap(T* first, const shape<Rank>& extents, const byte_strides<Rank>& bytes,
                          Owner owner = nullptr) {
  constexpr index_t size = sizeof(T);
  strides<Rank> steps;
  for (int axis = 0; axis < Rank; ++axis) {
    if (extents[axis] > 1 && bytes[axis] % size != 0) {
      detail::fail<value_error>(
          {"wrap: byte strides ", bytes, " are not multiples of the element size, ", size});
    }
    steps[axis] = bytes[axis] / size;
  }
  return lazuli::wrap<Space>(first, extents, steps, std::move(owner));
}

/// The same for contiguous elements in C order.
template <memory_space Space, element T, int Rank, owner_pointer Owner = std::nullptr_t>
view<T, Rank, Space> wrap(T* first, const shape<Rank>& extents, Owner owner = nullptr) {
  return lazuli::wrap<Space>(first, extents, detail::dense_layout(extents).strides,
                             std::move(owner));
}

template <memory_space Space, element T, std::size_t Rank, owner_pointer Owner = std::nullptr_t>
view<T, static_cast<int>(Rank), Space> wrap(T* first, detail::braced<Rank> extents,
                                            Owner owner = nullptr) {
  return lazuli::wrap<Space>(first, detail::listed<shape>(extents), std::move(owner));
}

} // namespace lazuli
