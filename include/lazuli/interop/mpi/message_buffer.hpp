// One block, in C order, that MPI can read or write on behalf of a view or an expression.
#pragma once

#include <lazuli/array/view.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/interop/mpi/environment.hpp>
#include <lazuli/ops/copy.hpp>
#include <lazuli/runtime/memory.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

namespace lazuli::detail {

// Memory for a device's messages: pinned, or on that device if there is one. MPI shares device
// memory by IPC, which takes none from a pool. Both kinds are slow to allocate, so they are reused.
inline shared_buffer message_memory(std::size_t bytes, int device_id) {
  constexpr std::size_t least = std::size_t{64} << 10;
  constexpr std::size_t most_kept = std::size_t{64} << 20;
  if (bytes > most_kept) { // a copy this large is as fast from pageable memory as pinning would be
    return device_id == no_device
               ? allocate<host>(bytes, no_device)
               : shared_buffer(new shareable_buffer(bytes, device_scope(device_id)));
  }
  static std::mutex mutex;
  static auto& kept = *new std::vector<std::pair<std::size_t, shared_buffer>>; // outlives CUDA
  const std::size_t size = std::bit_ceil(std::max(bytes, least));
  const std::scoped_lock lock(mutex);
  std::erase_if(kept, [](const auto& each) { return each.second->is_lost(); });
  for (const auto& [its_size, memory] : kept) {
    if (its_size == size && memory->device_id() == device_id && !memory.is_shared()) {
      return memory;
    }
  }
  const auto made = device_id == no_device
                        ? shared_buffer(new pinned_buffer(size))
                        : shared_buffer(new shareable_buffer(size, device_scope(device_id)));
  return kept.emplace_back(size, made).second;
}

// `Space` is that of the view or the expression. The block may be on the host all the same.
template <class T, int Rank, class Space>
class message_buffer {
public:
  // The elements of `e` themselves if MPI can use those, and else uninitialised ones.
  template <class E>
  message_buffer(const E& e, bool device_will_do) : extents_(e.shape()) {
    const auto& node = detail::node_of(e);
    on_device_ = std::same_as<Space, device> && device_will_do && mpi::takes_device_pointers();
    if constexpr (std::same_as<node_t<E>, leaf<T, Rank, Space>>) {
      in_place_ = is_contiguous(node.layout) &&
                  (std::same_as<Space, host> ||
                   (on_device_ && dynamic_cast<shareable_buffer*>(node.storage.get()) != nullptr));
      if (in_place_) {
        storage_ = node.storage;
        first_ = node.data();
        return;
      }
    }
    check_shape(extents_, sizeof(T));
    const std::size_t bytes = as_size(size()) * sizeof(T);
    if constexpr (std::same_as<Space, host>) {
      storage_ = allocate<host>(bytes, no_device);
    } else {
      const int id = detail::device_of(node);
      storage_ = message_memory(bytes, !on_device_       ? no_device
                                       : id == no_device ? current_device()
                                                         : id);
    }
    first_ = static_cast<T*>(storage_->memory());
  }

  [[nodiscard]] index_t size() const { return size_of(extents_); }

  // Waits until no queued work stands in MPI's way.
  [[nodiscard]] T* data(intent to) const {
    if (storage_) {
      storage_->use_on_host(to);
    }
    return first_;
  }

  template <class E>
  LAZULI_PER_COMPILER void fill_from(const E& source) const {
    unless_in_place([&](const auto& block) { lazuli::copy(block, source); });
  }

  template <class V>
  LAZULI_PER_COMPILER void empty_into(const V& destination) const {
    if (in_place_ && storage_) {
      storage_->note_write();
      detail::log_write(detail::underlying(detail::node_of(destination)));
    }
    unless_in_place([&](const auto& block) { lazuli::copy_async(destination, block); });
  }

private:
  template <class Use>
  void unless_in_place(const Use& use) const {
    const auto where = dense_layout(extents_);
    if (!in_place_ && !on_device_) {
      use(detail::as_view<T>(leaf<T, Rank, host>{storage_, first_, where}));
    } else if (!in_place_) {
      use(detail::as_view<T>(leaf<T, Rank, Space>{storage_, first_, where}));
    }
  }

  shape<Rank> extents_;
  shared_buffer storage_;
  T* first_ = nullptr;
  bool on_device_ = false;
  bool in_place_ = false;
};

// An expression that reads no array is evaluated on the host.
template <class E, class T = value_t<E>>
using message_buffer_for = message_buffer<T, rank_of<E>, space_or_host<node_t<E>>>;

// A view of a destination, refused now if it would be once a message has been taken for it.
template <array_or_view V>
auto destination_view(V& destination) {
  check_writable<element_t<V>>();
  const auto& node = detail::node_of(destination);
  detail::check_target(detail::underlying(node));
  return detail::as_view<value_t<V>>(node);
}

} // namespace lazuli::detail
