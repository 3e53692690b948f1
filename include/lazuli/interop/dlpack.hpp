// DLPack tensors as views, and views as DLPack tensors.
#pragma once

#include <lazuli/array/view.hpp>
#include <lazuli/array/wrap.hpp>
#include <lazuli/interop/array_kind.hpp>
#include <lazuli/interop/loan.hpp>

#include <dlpack/dlpack.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace lazuli {

/// DLPack's versioned tensor, or its legacy one.
template <class Managed>
concept dlpack_tensor =
    std::same_as<Managed, DLManagedTensorVersioned> || std::same_as<Managed, DLManagedTensor>;

namespace detail {

using any_owner = std::unique_ptr<void, void (*)(void*)>;

// Elements that other code offers. The owner keeps them, and the tensor's shape and strides.
struct offer {
  template <dlpack_tensor Managed>
  static offer taking(Managed* managed) {
    if (managed == nullptr) {
      fail<value_error>({"from_dlpack: the tensor is null"});
    }
    any_owner owner(managed, [](void* done) {
      if (auto* tensor = static_cast<Managed*>(done); tensor->deleter != nullptr) {
        tensor->deleter(tensor);
      }
    });
    bool writable = true;
    if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
      if (managed->version.major != DLPACK_MAJOR_VERSION) {
        fail<value_error>({"from_dlpack: the tensor is of DLPack ", managed->version.major, ".",
                           managed->version.minor, ", not 1.x"});
      }
      writable = (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY) == 0;
    }
    return {managed->dl_tensor, writable, std::move(owner)};
  }

  [[nodiscard]] array_kind kind() const { return array_kind::of(tensor, writable); }

  DLTensor tensor;
  bool writable;
  any_owner owner{nullptr, nullptr};
};

template <class T, int Rank, class Space>
view<T, Rank, Space> accept(offer given) {
  static_assert(number<T>, "lazuli: DLPack has only arrays of numbers");
  constexpr array_kind wanted = array_kind::of_view<T, Rank, Space>();
  if (!wanted.accepts(given.kind())) {
    fail<value_error>({"from_dlpack: ", wanted.refusal(given.kind())});
  }
  const DLTensor& tensor = given.tensor;
  if (Rank > 0 && tensor.shape == nullptr) {
    fail<value_error>({"from_dlpack: the tensor's shape is null"});
  }
  shape<Rank> extents;
  for (int axis = 0; axis < Rank; ++axis) {
    extents[axis] = tensor.shape[axis];
  }
  strides<Rank> steps = dense_layout(extents).strides;
  for (int axis = 0; axis < Rank && tensor.strides != nullptr; ++axis) {
    steps[axis] = tensor.strides[axis];
  }
  std::optional<device_scope> scope; // for a tensor with no elements
  if (tensor.device.device_type == kDLCUDA) {
    scope.emplace(tensor.device.device_id);
  }
  auto* start = static_cast<std::byte*>(tensor.data);
  T* first = start == nullptr ? nullptr : reinterpret_cast<T*>(start + tensor.byte_offset);
  return given.owner ? lazuli::wrap<Space>(first, extents, steps, std::move(given.owner))
                     : lazuli::wrap<Space>(first, extents, steps);
}

// `hand_over` is called with the loan that the tensor holds.
template <dlpack_tensor Managed, class HandOver>
Managed* lend(const any_view& elements, const HandOver& hand_over) {
  struct holder {
    explicit holder(const any_view& all) : lent(all) {}

    loan lent;
    Managed managed;
  };
  auto held = std::make_unique<holder>(elements);
  hand_over(held->lent);

  any_view& own = held->lent.elements;
  Managed& managed = held->managed;
  const bool empty = std::count(own.extents.begin(), own.extents.begin() + own.kind.rank, 0) > 0;
  managed.dl_tensor = {empty ? nullptr : own.first,
                       {own.kind.space, own.device_id},
                       own.kind.rank,
                       own.kind.type,
                       own.extents.data(),
                       own.strides.data(),
                       /*byte_offset*/ 0};
  managed.deleter = [](Managed* self) { delete static_cast<holder*>(self->manager_ctx); };
  if constexpr (std::same_as<Managed, DLManagedTensorVersioned>) {
    managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
    managed.flags = own.kind.writable ? 0 : DLPACK_FLAG_BITMASK_READ_ONLY;
  }
  managed.manager_ctx = held.release();
  return &managed;
}

} // namespace detail

/// A view that owns the tensor: its deleter is called once the last view is gone and the work
/// queued on it is done, or at once if this throws. A read-only tensor needs `const T`.
template <element T, int Rank, memory_space Space, dlpack_tensor Managed>
[[nodiscard]] view<T, Rank, Space> from_dlpack(Managed* tensor) {
  return detail::accept<T, Rank, Space>(detail::offer::taking(tensor));
}

/// A view that only borrows the elements.
template <element T, int Rank, memory_space Space>
[[nodiscard]] view<T, Rank, Space> from_dlpack(const DLTensor& tensor) {
  return detail::accept<T, Rank, Space>({tensor, true});
}

/// A tensor that shares ownership of the elements until its deleter is called. Like `data()`, this
/// makes them ready on the current stream.
template <dlpack_tensor Managed = DLManagedTensorVersioned, array_or_view E>
[[nodiscard]] Managed* to_dlpack(E&& v) {
  static_assert(!std::same_as<Managed, DLManagedTensor> || !std::is_const_v<detail::element_t<E>>,
                "lazuli: a legacy DLPack tensor cannot be read-only; export a versioned one");
  return detail::lend<Managed>(detail::any_view::of(v), [](detail::loan& lent) {
    lent.hand_to(current_stream(lent.elements.device_id));
    lent.expect_any_stream();
  });
}

} // namespace lazuli
