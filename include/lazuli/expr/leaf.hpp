// The node that reads an array.
//
// Every node has `value_type`, `space`, `rank`, `shape()` and `lower(next)`, which writes its
// operands to the table and returns its `evaluator`. An evaluator has `facts`, and its
// `load(tile)` starts the reads for a tile of positions, in table order, and returns
// something whose `[k]` is the value at the k-th of them.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/runtime/deferred_memory.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

template <class T>
struct leaf_evaluator {
  using value_type = T;
  static constexpr tree_facts facts{{sizeof(T), sizeof(T)}, 1, 1};

  LAZULI_EITHER_SPACE
  template <class Tile, bool Shared = shares<Tile, leaf_evaluator>>
  LAZULI_INLINE auto load(Tile& tile) const {
    if constexpr (Shared) {
      return tile.once(*this);
    } else {
      return tile.template next_elements<T>();
    }
  }
};

// Only a statement that is being recorded gets provisional addresses.
template <int Rank>
[[gnu::noinline]] void add_array(operand*& next, const layout<Rank>& of, void* start, index_t size,
                                 const void* type, buffer* storage) {
  add_operand(next, of,
              is_provisional(start) ? real_address(start, storage, !is_being_recorded()) : start,
              size, type, storage);
}

template <class T, int Rank, class Space>
struct leaf {
  using value_type = T;
  using space = Space;
  using evaluator = leaf_evaluator<T>;
  static constexpr int rank = Rank;

  shared_buffer storage;
  T* start = nullptr; // where its offsets count from; it may be provisional
  detail::layout<Rank> layout;
  std::uint64_t built = 0; // when it joined an expression, if LAZULI_LOG has `stale`

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }
  [[nodiscard]] index_t size() const { return size_of(layout.shape); }
  [[nodiscard]] index_t bytes() const { return size() * index_t{sizeof(T)}; }
  [[nodiscard]] int device_id() const { return storage ? storage->device_id() : no_device; }

  // The real address for `start`.
  [[nodiscard]] T* base() const {
    if constexpr (std::same_as<Space, device>) {
      if (is_provisional(start)) {
        return static_cast<T*>(real_address(start, storage.get()));
      }
    }
    return start;
  }

  // The offset of an empty selection may lie outside the storage.
  [[nodiscard]] T* data() const {
    return start == nullptr || size() == 0 ? base() : base() + layout.offset;
  }

  // The first element, once the host may use it, or for a user's kernel on the current stream.
  [[nodiscard]] T* exposed(intent to) const {
    if (storage) {
      storage->expose(to);
    }
    return data();
  }

  template <int To>
  [[nodiscard]] leaf<T, To, Space> with_layout(const detail::layout<To>& other) const {
    return {storage, start, other, built};
  }

  evaluator lower(operand*& next) const {
    add_array(next, layout, start, sizeof(T), &type_tag<T>, storage.get());
    return {};
  }
};

template <class Node>
inline constexpr bool is_leaf = false;

template <class T, int Rank, class Space>
inline constexpr bool is_leaf<leaf<T, Rank, Space>> = true;

// A leaf over new, uninitialised storage. The layout's elements must fill one block.
template <class T, class Space, int Rank>
leaf<T, Rank, Space> allocate_leaf(const layout<Rank>& dense, int device_id) {
  check_shape(dense.shape, sizeof(T));
  auto storage =
      allocate<Space>(static_cast<std::size_t>(size_of(dense.shape)) * sizeof(T), device_id);
  auto* base = static_cast<T*>(storage->memory());
  return {std::move(storage), base, dense};
}

} // namespace lazuli::detail
