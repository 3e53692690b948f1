// The array that owns its elements.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/literal.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/array/storage.hpp>
#include <lazuli/array/tree.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/base/config.hpp>

#include <concepts>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace lazuli {

/// An array is a value: copying one copies its elements. Its views and the expressions built from
/// it share its storage, and keep that alive.
template <element T, int Rank, memory_space Space>
class array : public detail::strided<array<T, Rank, Space>, T, Rank, Space> {
  static_assert(!std::is_const_v<T>, "lazuli: make the array const, not its element type");

  using leaf_type = detail::leaf<T, Rank, Space>;
  static constexpr bool on_device = std::same_as<Space, lazuli::device>;

public:
  /// An array with no storage, which takes the shape of what is first assigned to it.
  array() = default;

  /// Uninitialised elements, on the current device if they are on one. The options hold for the
  /// array's copies too, and for any storage that it is given later.
  template <array_option... Options>
  explicit array(const lazuli::shape<Rank>& extents, Options&&... options)
      : options_(detail::storage_options<Space>::of(std::forward<Options>(options)...)) {
    this->node_ = options_.template make<T>(extents, detail::no_device);
  }

  template <integer... Extents>
    requires(sizeof...(Extents) == Rank && Rank > 0)
  explicit array(Extents... extents) : array(lazuli::shape<Rank>(extents...)) {}

  /// Braces list values, one level for each axis.
  array(detail::literal<T, Rank> values)
      : array::strided(detail::leaf_of_literal<T, Rank, Space>(values)) {}

  // Without it, `A{e}` would take an expression of rank 0 for a value that it refuses to become.
  template <array_like E>
    requires(Rank == 0 && detail::rank_of<E> == 0)
  LAZULI_PER_COMPILER array(std::initializer_list<E> source) {
    if (source.size() != 1) {
      detail::fail<shape_error>({"a list of length ", source.size(), " does not fit shape ()"});
    }
    take(*source.begin());
  }

  template <number U>
    requires(Rank > 1)
  array(std::initializer_list<U> /*values*/) {
    static_assert(detail::never<U>, "lazuli: braces list values, one level for each axis; give "
                                    "extents in parentheses");
  }

  /// Evaluates an expression, or copies a view, into new storage.
  template <array_like E>
    requires(detail::rank_of<E> == Rank)
  LAZULI_PER_COMPILER array(const E& source) {
    using uploads_container = detail::copy_node<detail::leaf<T, 1, host>, true>;
    if constexpr (on_device && std::same_as<detail::node_t<E>, uploads_container>) {
      this->node_ = options_.template make<T>(source.shape(), detail::no_device);
      detail::copy_dense(this->node_, detail::node_of(source).source);
    } else {
      take(source);
    }
  }

  array(const array& other) : array::strided(), options_(other.options_) {
    if (other.node_.storage) {
      this->node_ = options_.template make<T>(other.shape(), other.device());
      const auto to = detail::as_block(this->node_);
      const auto from = detail::as_block(other.node_);
      if constexpr (on_device) {
        if (!detail::try_to_record_copy(to, from)) {
          detail::copy_dense(to, from);
        }
      } else if (from.size() > 0) {
        std::memcpy(static_cast<void*>(to.base()), other.data(),
                    static_cast<std::size_t>(from.bytes()));
      }
    }
  }

  /// Views of `other` follow the storage; `other` is left as if default-constructed.
  array(array&& other) noexcept
      : array::strided(std::exchange(other.node_, {})),
        options_(std::exchange(other.options_, {})) {}

  ~array() = default;

  /// A right side of the array's own rank gives it its shape: if that is new, so is the storage,
  /// and older views keep the old one. A lower rank or a scalar broadcasts.
  template <source_of<T> E>
  LAZULI_PER_COMPILER array& operator=(const E& source) {
    take(source);
    return *this;
  }

  template <class E, class Advice = detail::advice::write_lz_copy_around_the_container>
    requires(!source_of<E, T> && requires(const E& items) { items.data(); })
  array& operator=(const E& source) = delete;

  LAZULI_PER_COMPILER array& operator=(const array& other) {
    if (!other.node_.storage) {
      this->node_ = {};
    } else if (this != &other) {
      take(other);
    }
    return *this;
  }

  /// Takes the storage of `other`, unless that would detach views of an array that keeps its shape,
  /// or change its options or device, or a graph is being captured. Then it copies.
  // NOLINTNEXTLINE(*-noexcept-move-*, *-exception-escape): the copy can throw
  LAZULI_PER_COMPILER array& operator=(array&& other) {
    const bool fresh = !this->node_.storage;
    const bool watched =
        !fresh && this->node_.storage->owners() > 1 && this->shape() == other.shape();
    const bool alike = options_.is_like(other.options_, Rank) && this->device() == other.device();
    if (fresh || (alike && !watched && !in_capture())) {
      this->node_ = std::exchange(other.node_, {});
      options_ = other.options_;
    } else {
      *this = other;
    }
    return *this;
  }

  /// Exchanges storage; views follow it.
  friend void swap(array& a, array& b) noexcept {
    std::swap(a.node_, b.node_);
    std::swap(a.options_, b.options_);
  }

  /// The first element. On the device, asking counts as a use on the current stream: a write,
  /// unless the array is const. On the host it waits for copies that are under way.
  [[nodiscard]] T* data() { return this->node_.exposed(detail::intent::write); }
  [[nodiscard]] const T* data() const { return this->node_.exposed(detail::intent::read); }

  /// The elements, in a form that a kernel can take by value.
  [[nodiscard]] auto mdspan() { return detail::mdspan_maker<T>::make(data(), this->node_.layout); }
  [[nodiscard]] auto mdspan() const {
    return detail::mdspan_maker<const T>::make(data(), this->node_.layout);
  }

private:
  // Takes over a leaf that is dense in C order.
  array(detail::internals /*key*/, leaf_type node) : array::strided(std::move(node)) {}

  static bool in_capture() { return on_device && detail::capturing != nullptr; }

  // Whether a right side of this shape needs new storage.
  template <int From>
  [[nodiscard]] bool must_reallocate(const lazuli::shape<From>& extents) const {
    if constexpr (From == Rank) {
      return !this->node_.storage || this->shape() != extents;
    } else if (!this->node_.storage) {
      detail::fail<shape_error>({"a default-constructed array of rank ", Rank,
                                 " cannot take its shape from a right side of shape ", extents});
    }
    return false;
  }

  // Storage with this array's options, and on its device if it has one. `explain` gets no memory.
  [[nodiscard]] leaf_type new_storage(const lazuli::shape<Rank>& extents, int device_id,
                                      const plan* report) const {
    if (this->node_.storage && report == nullptr && in_capture()) {
      detail::fail<value_error>({"cannot reallocate an array of shape ", this->shape(), " as ",
                                 extents, " while a graph is being captured"});
    }
    return options_.template make<T>(extents, this->node_.storage ? this->device() : device_id,
                                     report != nullptr);
  }

  // Evaluates into the present storage, or else returns new storage that holds the result.
  template <class E>
  LAZULI_PER_COMPILER leaf_type evaluate(const E& source, plan* report) const {
    const auto& node = detail::tree_of<T>(source);
    [[maybe_unused]] const bool reallocates = must_reallocate(node.shape());
    if constexpr (detail::rank_of<decltype(node)> == Rank) {
      if (reallocates) {
        leaf_type fresh = new_storage(node.shape(), detail::device_of(node), report);
        detail::write(fresh, source, report);
        return fresh;
      }
    }
    detail::write(this->node_, source, report);
    return {};
  }

  template <class E>
  LAZULI_PER_COMPILER void take(const E& source) {
    if (leaf_type fresh = evaluate(source, nullptr); fresh.storage) {
      this->node_ = std::move(fresh);
    }
  }

  friend detail::internals;

  detail::storage_options<Space> options_;
};

template <array_like E>
array(const E&) -> array<detail::value_t<E>, detail::rank_of<E>, typename detail::node_t<E>::space>;

template <class T, int Rank = 1>
using device_array = array<T, Rank, device>;

template <class T, int Rank = 1>
using host_array = array<T, Rank, host>;

} // namespace lazuli
