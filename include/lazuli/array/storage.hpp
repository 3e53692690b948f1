// The options that may follow a shape when an array is made, and the storage that they give.
#pragma once

#include <lazuli/base/layout.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/runtime/deferred_memory.hpp>
#include <lazuli/runtime/memory.hpp>
#include <lazuli/runtime/resource.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {

struct pitched_t {};
struct pinned_t {};
struct shareable_t {};

/// Pads the rows so that each starts on a boundary: of 512 bytes on the device, which suits a
/// texture, and of 64 on the host.
inline constexpr pitched_t pitched{};

/// Page-locked host memory, which copies faster and asynchronously. It is slow to allocate.
inline constexpr pinned_t pinned{};

/// Device memory that `ipc_export` can show to another process. It is slow to allocate.
inline constexpr shareable_t shareable{};

namespace detail {

template <class Option>
concept resource_pointer = requires(Option pointer) {
  requires memory_resource<std::remove_reference_t<decltype(*pointer)>>;
};

template <class Option>
inline constexpr bool chooses_memory =
    std::same_as<Option, pinned_t> || std::same_as<Option, shareable_t> ||
    memory_resource<Option> || resource_pointer<Option>;

} // namespace detail

/// An `order`, `pitched`, `pinned`, `shareable`, or a memory resource: borrowed if it is given by
/// reference or pointer, and kept alive if by `shared_ptr`.
template <class Option>
concept array_option = std::same_as<std::remove_cvref_t<Option>, order> ||
                       std::same_as<std::remove_cvref_t<Option>, pitched_t> ||
                       detail::chooses_memory<std::remove_cvref_t<Option>>;

namespace detail {

// cudaMallocPitch's, and enough for the start and the pitch of a texture on any device.
inline constexpr index_t device_pitch_alignment = 512;

// An array's own storage from its first element to its last, with the padding of pitched rows.
template <class T, int Rank, class Space>
leaf<T, 1, Space> as_block(const leaf<T, Rank, Space>& of) {
  return of.with_layout(dense_layout(shape{of.size() == 0 ? 0 : reach_of(of.layout).high + 1}));
}

template <class Space>
class storage_options {
public:
  storage_options() = default;

  template <class... Options>
  static storage_options of(Options&&... options) {
    static_assert((0 + ... + int{chooses_memory<std::remove_cvref_t<Options>>}) <= 1,
                  "lazuli: choose one of pinned, shareable and a memory resource");
    storage_options all;
    (all.add(std::forward<Options>(options)), ...);
    return all;
  }

  // Whether storage from one will do for the other.
  [[nodiscard]] bool is_like(const storage_options& other, int rank) const {
    return (rank < 2 || (ordering_ == other.ordering_ && pitched_ == other.pitched_)) &&
           allocate_ == other.allocate_ && resource_ == other.resource_;
  }

  // Uninitialised elements, or for `explain` only their layout.
  template <class T, int Rank>
  [[nodiscard, gnu::noinline]] leaf<T, Rank, Space> make(const shape<Rank>& extents, int device_id,
                                                         bool layout_only = false) const {
    constexpr index_t size = sizeof(T);
    check_shape(extents, size);
    shape<Rank> padded = extents;
    index_t slack = 0; // for moving the start to a boundary
    if (Rank > 1 && pitched_) {
      index_t& row = padded[ordering_ == order::c ? Rank - 1 : 0];
      const index_t step = boundary / smaller(size & -size, boundary);
      row = row > INT64_MAX - step ? INT64_MAX : divide_up(row, step) * step;
      check_shape(padded, 2 * size);
      slack = boundary - 1;
    }
    const layout<Rank> where{extents, dense_layout(padded, ordering_).strides, 0};
    if (layout_only) {
      return {{}, nullptr, where};
    }
    shared_buffer storage = allocate(size_of(padded) * size + slack, device_id, alignof(T));
    auto* start = static_cast<std::byte*>(storage->memory());
    start += -reinterpret_cast<std::intptr_t>(start) & slack;
    return {std::move(storage), reinterpret_cast<T*>(start), where};
  }

private:
  static constexpr bool on_device = std::same_as<Space, device>;
  static constexpr index_t boundary = on_device ? device_pitch_alignment : index_t{max_alignment};

  void add(order ordering) { ordering_ = ordering; }
  void add(pitched_t /*tag*/) { pitched_ = true; }

  // Without a device there is nothing to pin memory for.
  void add(pinned_t /*tag*/) {
    static_assert(!on_device, "lazuli: pinned is for host arrays");
    allocate_ = [](const storage_options& /*options*/, std::size_t bytes, int id) {
      return device_count() == 0 ? detail::allocate<host>(bytes, id)
                                 : shared_buffer(new pinned_buffer(bytes == 0 ? 1 : bytes));
    };
  }

  void add(shareable_t /*tag*/) {
    static_assert(on_device, "lazuli: shareable is for device arrays");
    allocate_ = [](const storage_options& /*options*/, std::size_t bytes, int id) {
      return shared_buffer(new shareable_buffer(bytes, device_scope(id)));
    };
  }

  template <class Resource>
    requires memory_resource<std::remove_cvref_t<Resource>>
  void add(Resource&& resource) {
    using type = std::remove_reference_t<Resource>;
    static_assert(std::is_lvalue_reference_v<Resource> && memory_resource<type>,
                  "lazuli: an array does not copy a memory resource; give it one that has a name "
                  "and is not const, or a shared_ptr to one");
    static_assert(on_device || !stream_ordered_resource<type>,
                  "lazuli: a stream-ordered memory resource is for device arrays");
    resource_ = const_cast<std::remove_const_t<type>*>(&resource);
    allocate_ = [](const storage_options& options, std::size_t bytes, int id) {
      return shared_buffer(new resource_buffer<Space, type>(*static_cast<type*>(options.resource_),
                                                            options.owner_, bytes, id));
    };
  }

  template <resource_pointer Pointer>
  void add(Pointer pointer) {
    if (pointer == nullptr) {
      fail<value_error>({"the pointer to a memory resource is null"});
    }
    add(*pointer);
    owner_ = shared<counted>(new kept<Pointer>(std::move(pointer)));
  }

  [[nodiscard, gnu::noinline]] shared_buffer allocate(index_t bytes, int device_id,
                                                      std::size_t alignment) const {
    if (on_device && allocate_ == nullptr && !pitched_ && recording != nullptr) {
      return allocate_deferred(static_cast<std::size_t>(bytes), device_id);
    }
    if (allocate_ == nullptr) {
      return detail::allocate<Space>(static_cast<std::size_t>(bytes), device_id);
    }
    if constexpr (on_device) {
      device_id = device_id == no_device ? current_device() : device_id;
    }
    shared_buffer storage = allocate_(*this, static_cast<std::size_t>(bytes), device_id);
    if (reinterpret_cast<std::uintptr_t>(storage->memory()) % alignment != 0) {
      fail<value_error>({"the memory resource gave a pointer that is not aligned to the ",
                         alignment, " bytes that the element type needs"});
    }
    return storage;
  }

  order ordering_ = order::c;
  bool pitched_ = false;
  shared_buffer (*allocate_)(const storage_options&, std::size_t bytes, int device_id) = nullptr;
  void* resource_ = nullptr;
  shared<counted> owner_;
};

} // namespace detail
} // namespace lazuli
