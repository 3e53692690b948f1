// The block of memory that an array shares with its views and expressions.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/runtime/owners.hpp>
#include <lazuli/runtime/pool.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace lazuli::detail {

// Always held by a shared_ptr, which remembers the derived type's destructor.
class buffer {
public:
  buffer(void* memory, int device_id) : memory_(memory), device_id_(device_id) {}
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;

  [[nodiscard]] void* memory() const { return memory_; }
  [[nodiscard]] int device_id() const { return device_id_; }

private:
  void* memory_;
  int device_id_;
};

template <class Space>
class owned_buffer;

template <>
class owned_buffer<host> : public buffer {
public:
  owned_buffer(std::size_t bytes, int /*device_id*/) : buffer(allocate(bytes), no_device) {}
  ~owned_buffer() { ::operator delete(memory(), alignment); }

private:
  static constexpr std::align_val_t alignment{max_alignment};

  static void* allocate(std::size_t bytes) {
    void* memory = ::operator new(bytes, alignment, std::nothrow);
    if (memory == nullptr) {
      fail<out_of_memory>({"cannot allocate ", bytes, " bytes on the host"});
    }
    return memory;
  }
};

template <>
class owned_buffer<device> : public buffer {
public:
  owned_buffer(std::size_t bytes, int id) : buffer(pool_allocate(bytes, id), id) {}
  ~owned_buffer() { pool_free(memory(), device_id()); }
};

// Somebody else's memory, with whatever keeps it alive.
template <class Space>
class wrapped_buffer;

template <>
class wrapped_buffer<host> : public buffer {
public:
  wrapped_buffer(std::shared_ptr<const void> owner, int /*device_id*/)
      : buffer(nullptr, no_device), owner_(std::move(owner)) {}

private:
  std::shared_ptr<const void> owner_;
};

template <>
class wrapped_buffer<device> : public buffer {
public:
  wrapped_buffer(std::shared_ptr<const void> owner, int id)
      : buffer(nullptr, id),
        held_(owner.use_count() == 0 ? nullptr : new held_owner{std::move(owner)}) {}

  ~wrapped_buffer() {
    if (held_) {
      retire_owner(std::move(held_), device_id());
    }
  }

private:
  std::unique_ptr<held_owner> held_;
};

// On the device, `no_device` means the current one.
template <class Space>
std::shared_ptr<buffer> allocate(std::size_t bytes, int device_id) {
  if constexpr (std::same_as<Space, device>) {
    device_id = device_id == no_device ? current_device() : device_id;
  }
  return std::make_shared<owned_buffer<Space>>(bytes, device_id);
}

} // namespace lazuli::detail
