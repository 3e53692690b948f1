// Device arrays that two processes share.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/runtime/memory.hpp>
#include <lazuli/runtime/synchronize.hpp>

#include <unistd.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace lazuli {
namespace detail {

// Its layout is what processes exchange; a change needs another `format`.
struct ipc_fields {
  static constexpr std::uint64_t this_format = 0x31'43'50'49'5A'4C; // "LZIPC1"

  std::uint64_t format;
  cudaIpcMemHandle_t block;
  char bus[16];  // the device's PCI address, since its number differs between processes
  char type[16]; // NumPy's name
  index_t process;
  index_t element_size;
  index_t writable;
  index_t offset; // in bytes, from the block to the first element
  index_t rank;
  index_t extents[max_rank];
  index_t strides[max_rank];
};

// Closing it waits for this process's work on the memory.
inline shared_buffer open_block(const ipc_fields& given) {
  int id = current_device();
  if (!succeeded(cudaDeviceGetByPCIBusId(&id, given.bus))) {
    fail<value_error>({"ipc_open: this process cannot see the device at ", given.bus});
  }
  const device_scope scope(id);
  const relaxed_capture_mode relaxed;
  void* block = nullptr;
  const cudaError_t status =
      cudaIpcOpenMemHandle(&block, given.block, cudaIpcMemLazyEnablePeerAccess);
  if (!succeeded(status) && given.process == getpid()) {
    fail<value_error>({"ipc_open: the handle is this process's own; use the array itself"});
  }
  check_cuda(status, "ipc_open: cudaIpcOpenMemHandle");
  return shared_buffer(new context_buffer<device_buffer>(block, id, cudaIpcCloseMemHandle));
}

} // namespace detail

/// Plain bytes, to send to another process on the same machine by any means.
class ipc_handle {
  detail::ipc_fields node_{};

  friend detail::internals;
};

/// Describes elements of an array that was made with `shareable`, once the writes queued for it are
/// done. Keep the storage alive until the other process has dropped its views.
template <array_or_view E>
[[nodiscard]] ipc_handle ipc_export(E&& v) {
  static_assert(std::same_as<typename std::remove_cvref_t<E>::space_type, device>,
                "lazuli: only device arrays are shared between processes");
  using T = detail::value_t<E>;
  const auto& node = detail::as_leaf(detail::node_of(v));
  if (dynamic_cast<const detail::shareable_buffer*>(node.storage.get()) == nullptr) {
    detail::fail<value_error>({"ipc_export: make the array with lz::shareable"});
  }
  if (detail::capturing != nullptr) {
    detail::refuse_in_capture("export an array");
  }
  constexpr detail::intent allowed = detail::intent_for<detail::element_t<E>>;
  node.storage->use_on_host(allowed);

  ipc_handle handle;
  detail::ipc_fields& out = detail::internals::of(handle);
  const device_scope scope(node.device_id());
  detail::check_cuda(cudaIpcGetMemHandle(&out.block, node.storage->memory()),
                     "cudaIpcGetMemHandle");
  detail::check_cuda(cudaDeviceGetPCIBusId(out.bus, sizeof(out.bus), node.device_id()),
                     "cudaDeviceGetPCIBusId");
  out.format = detail::ipc_fields::this_format;
  detail::type_name<T>().copy(out.type, sizeof(out.type) - 1);
  out.process = getpid();
  out.element_size = sizeof(T);
  out.writable = allowed == detail::intent::write ? 1 : 0;
  out.offset =
      reinterpret_cast<std::byte*>(node.data()) - static_cast<std::byte*>(node.storage->memory());
  out.rank = node.rank;
  for (int axis = 0; axis < node.rank; ++axis) {
    out.extents[axis] = node.layout.shape[axis];
    out.strides[axis] = node.layout.strides[axis];
  }
  return handle;
}

/// A view of what another process exported; of `const T` if that was const. Work is not ordered
/// between processes: each must `synchronize` before it tells the other to go on.
template <element T, int Rank>
[[nodiscard]] device_view<T, Rank> ipc_open(const ipc_handle& handle) {
  using U = std::remove_const_t<T>;
  detail::ipc_fields given = detail::internals::of(handle);
  given.bus[sizeof(given.bus) - 1] = given.type[sizeof(given.type) - 1] = '\0';
  if (given.format != detail::ipc_fields::this_format) {
    detail::fail<value_error>({"ipc_open: these bytes are not a handle from ipc_export"});
  }
  if (given.rank != Rank || given.element_size != sizeof(U) ||
      given.type != detail::type_name<U>()) {
    detail::fail<value_error>({"ipc_open: the array has rank ", given.rank, " and ", given.type,
                               " of ", given.element_size, " bytes, not rank ", Rank, " and ",
                               detail::type_name<U>(), " of ", sizeof(U)});
  }
  if (given.writable == 0 && !std::is_const_v<T>) {
    detail::fail<value_error>({"ipc_open: the array was exported as const; open it with const T"});
  }
  detail::leaf<U, Rank, device> opened{detail::open_block(given), nullptr, {}};
  opened.start =
      reinterpret_cast<U*>(static_cast<std::byte*>(opened.storage->memory()) + given.offset);
  for (int axis = 0; axis < Rank; ++axis) {
    opened.layout.shape[axis] = given.extents[axis];
    opened.layout.strides[axis] = given.strides[axis];
  }
  return detail::internals::make<device_view<T, Rank>>(std::move(opened));
}

} // namespace lazuli
