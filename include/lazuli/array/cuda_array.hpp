// CUDA's own arrays, whose layout only the texture units know.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/backend/cuda/copy/opaque.hpp>
#include <lazuli/base/indexing.hpp>
#include <lazuli/base/texel.hpp>
#include <lazuli/eval/transfer.hpp>

#include <concepts>
#include <utility>

namespace lazuli {
namespace detail {

// A box of elements within a CUDA array. It can only be the source of a copy node.
template <class T, int Rank>
struct opaque_region {
  using value_type = T;
  using space = device;
  static constexpr int rank = Rank;

  shared_buffer storage;
  lazuli::shape<Rank> extents;
  lazuli::shape<Rank> corner{};
  detail::layout<0> layout{}; // makes it a terminal

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return extents; }
  [[nodiscard]] int device_id() const { return storage ? storage->device_id() : no_device; }

  template <int To>
  [[nodiscard]] opaque_region with_layout(const detail::layout<To>& /*other*/) const {
    static_assert(never<detail::layout<To>>,
                  "lazuli: a copy of a CUDA array cannot be indexed; take a region of the array");
    return *this;
  }

  // One call does it if the other side has rows, of T and of this shape.
  template <class U, int OtherRank, class Space>
  [[nodiscard]] bool try_directly(const leaf<U, OtherRank, Space>& other, intent to,
                                  const copy_mode& mode) const {
    if constexpr (std::same_as<held_t<U>, T> && OtherRank == Rank) {
      operand linear = detail::operand_of(other);
      return other.shape() == extents &&
             copy_opaque(*storage.get(), corner, make_nest(extents, {&linear, &linear + 1}),
                         {std::same_as<Space, device>, other.device_id()}, to, mode);
    } else {
      return false;
    }
  }

  [[nodiscard]] leaf<T, Rank, device> dense_temporary(const copy_mode& mode) const {
    return stage<T, device>(dense_layout(extents), device_id(), mode.report,
                            "a CUDA array is copied to or from rows of its own type and shape");
  }

  template <class U, int ToRank, class Space>
  LAZULI_PER_COMPILER void copy_to(const leaf<U, ToRank, Space>& target,
                                   const copy_mode& mode) const {
    if (!try_directly(target, intent::read, mode)) {
      const auto dense = dense_temporary(mode);
      static_cast<void>(try_directly(dense, intent::read, mode));
      detail::transfer(target, dense, mode);
    }
  }

  template <class Node>
  LAZULI_PER_COMPILER void copy_from(const Node& source, const copy_mode& mode) const {
    if constexpr (Node::rank <= Rank) {
      check_broadcast(source.shape(), extents);
    }
    if (size_of(extents) == 0) {
      return;
    }
    if constexpr (is_leaf<Node>) {
      if (try_directly(source, intent::write, mode)) {
        return;
      }
    }
    const auto dense = dense_temporary(mode);
    detail::transfer(dense, source, mode);
    static_cast<void>(try_directly(dense, intent::write, mode));
  }
};

template <class Index>
slice_range region_along(const Index& index, index_t extent) {
  if constexpr (std::same_as<Index, slice>) {
    const slice_range chosen = index.select(extent);
    if (chosen.step != 1) {
      fail<value_error>({"a region of a CUDA array has steps of 1, not ", chosen.step});
    }
    return chosen;
  } else {
    return {0, extent, 1};
  }
}

} // namespace detail

/// A box of the elements of a `cuda_array`, whose storage it keeps alive.
template <texel T, int Rank>
class cuda_array_region : public detail::opaque_elements {
  static_assert(Rank >= 1 && Rank <= 3, "lazuli: a CUDA array has rank 1, 2 or 3");

public:
  using value_type = T;
  static constexpr int rank = Rank;

  cuda_array_region(const cuda_array_region&) = default;
  ~cuda_array_region() = default;

  /// Does not compile: write `region = lz::copy(other)`.
  cuda_array_region& operator=(const cuda_array_region&) = delete;

  /// Writes the elements from `copy(source)`, which broadcasts to the region's shape.
  template <array_like E>
  LAZULI_PER_COMPILER const cuda_array_region& operator=(const E& source) const {
    using node = detail::node_t<E>;
    detail::log_if_stale(detail::node_of(source));
    if constexpr (!detail::is_copy<node>) {
      static_assert(detail::never<E>, "lazuli: only a copy can write a CUDA array; write "
                                      "`destination = lz::copy(source)`");
    } else if constexpr (const node& from = detail::node_of(source); node::flat) {
      node_.copy_from(detail::unflatten(from.source, shape()), {nullptr, from.waits});
    } else {
      node_.copy_from(from.source, {nullptr, from.waits});
    }
    return *this;
  }

  [[nodiscard]] lazuli::shape<Rank> shape() const { return node_.extents; }
  [[nodiscard]] index_t shape(index_t axis) const {
    return node_.extents[detail::check_axis("shape", axis, Rank)];
  }
  [[nodiscard]] index_t size() const { return detail::size_of(node_.extents); }
  [[nodiscard]] int device() const { return node_.device_id(); }

  /// A region, from `_` or a slice with a step of 1 for each of the first axes.
  template <class... Index>
    requires(sizeof...(Index) <= Rank &&
             ((std::same_as<Index, slice> || std::same_as<Index, all_t>) && ...))
  [[nodiscard]] cuda_array_region operator()(const Index&... indices) const {
    cuda_array_region part = *this;
    int axis = 0;
    [[maybe_unused]] const auto narrow = [&, this](const auto& index) {
      const detail::slice_range chosen = detail::region_along(index, node_.extents[axis]);
      part.node_.corner[axis] += chosen.first;
      part.node_.extents[axis++] = chosen.count;
    };
    (narrow(indices), ...);
    return part;
  }

protected:
  explicit cuda_array_region(detail::opaque_region<T, Rank> node) : node_(std::move(node)) {}

  detail::opaque_region<T, Rank> node_;

  friend detail::internals;
};

/// Elements in a layout that suits textures, on the current device. Copies are the only way in,
/// and never change its shape. It can be moved, which leaves nothing behind, but not copied.
template <texel T, int Rank = 1>
class cuda_array : public cuda_array_region<T, Rank> {
public:
  /// Uninitialised elements.
  explicit cuda_array(const lazuli::shape<Rank>& extents)
      : cuda_array::cuda_array_region({detail::allocate_opaque<T>(extents), extents}) {}

  template <integer... Extents>
    requires(sizeof...(Extents) == Rank)
  explicit cuda_array(Extents... extents) : cuda_array(lazuli::shape<Rank>(extents...)) {}

  /// The shape and the values of `copy(source)`.
  template <array_like E>
    requires(detail::rank_of<E> == Rank && detail::is_copy<detail::node_t<E>>)
  LAZULI_PER_COMPILER cuda_array(const E& source) : cuda_array(source.shape()) {
    *this = source;
  }

  cuda_array(cuda_array&& other) noexcept
      : cuda_array::cuda_array_region(std::exchange(other.node_, {})) {}

  cuda_array& operator=(cuda_array&& other) noexcept {
    this->node_ = std::exchange(other.node_, {});
    return *this;
  }

  ~cuda_array() = default;

  template <array_like E>
  LAZULI_PER_COMPILER cuda_array& operator=(const E& source) {
    (*this)() = source;
    return *this;
  }

  /// For your own calls to CUDA. Asking counts as a write on the current stream.
  [[nodiscard]] cudaArray_t handle() const {
    if (!this->node_.storage) {
      return nullptr;
    }
    this->node_.storage->expose(detail::intent::write);
    return detail::cuda_array_in(*this->node_.storage.get());
  }
};

} // namespace lazuli
