// The block of memory that an array shares with its views and expressions.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/runtime/owners.hpp>
#include <lazuli/runtime/pool.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace lazuli::detail {

class buffer {
public:
  buffer(void* memory, int device_id) : memory_(memory), device_id_(device_id) {}
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  virtual ~buffer() = default;

  [[nodiscard]] void* memory() const { return memory_; }
  [[nodiscard]] int device_id() const { return device_id_; }

  // Changes whenever a statement writes the memory, if the library owns it.
  [[nodiscard]] std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }

  // Threads may lose each other's counts, which is cheaper and still leaves the version changed.
  void note_write() const {
    version_.store(memory_ == nullptr ? 0 : version() + 1, std::memory_order_relaxed);
  }

private:
  friend class shared_buffer;

  void* memory_;
  int device_id_;
  std::atomic<long> holders_{1};
  mutable std::atomic<std::uint64_t> version_{0};
};

// A counted reference to a buffer. Every leaf of every expression holds one, and what
// std::shared_ptr inlines for each of them is a large part of a statement's compile time.
class shared_buffer {
public:
  shared_buffer() = default;
  explicit shared_buffer(buffer* fresh) : buffer_(fresh) {}
  shared_buffer(const shared_buffer& other) noexcept : buffer_(other.buffer_) { hold(buffer_); }
  shared_buffer(shared_buffer&& other) noexcept : buffer_(std::exchange(other.buffer_, nullptr)) {}
  ~shared_buffer() { let_go(buffer_); }

  shared_buffer& operator=(shared_buffer other) noexcept {
    std::swap(buffer_, other.buffer_);
    return *this;
  }

  explicit operator bool() const { return buffer_ != nullptr; }
  const buffer* operator->() const { return buffer_; }
  [[nodiscard]] bool is_shared() const { return buffer_ != nullptr && buffer_->holders_ > 1; }

  void note_write() const {
    if (buffer_ != nullptr) {
      buffer_->note_write();
    }
  }

private:
  [[gnu::noinline]] static void hold(buffer* held) noexcept {
    if (held != nullptr) {
      ++held->holders_;
    }
  }

  [[gnu::noinline]] static void let_go(buffer* held) noexcept {
    if (held != nullptr && --held->holders_ == 0) {
      delete held;
    }
  }

  buffer* buffer_ = nullptr;
};

template <class Space>
class owned_buffer;

template <>
class owned_buffer<host> : public buffer {
public:
  owned_buffer(std::size_t bytes, int /*device_id*/) : buffer(allocate(bytes), no_device) {}
  ~owned_buffer() override { ::operator delete(memory(), alignment); }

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
  ~owned_buffer() override { pool_free(memory(), device_id()); }
};

// Somebody else's memory, with whatever keeps it alive.
template <class Space>
class wrapped_buffer : public buffer {
public:
  explicit wrapped_buffer(int id) : buffer(nullptr, id) {}

  ~wrapped_buffer() override {
    if constexpr (std::same_as<Space, host>) {
      delete held_;
    } else if (held_ != nullptr) {
      retire_owner(held_, device_id());
    }
  }

  template <class Owner>
  Owner& keep(Owner owner) {
    auto* held = new held_as<Owner>(std::move(owner));
    held_ = held;
    return held->owner;
  }

private:
  held_owner* held_ = nullptr;
};

// On the device, `no_device` means the current one.
template <class Space>
[[gnu::noinline]] shared_buffer allocate(std::size_t bytes, int device_id) {
  if constexpr (std::same_as<Space, device>) {
    device_id = device_id == no_device ? current_device() : device_id;
  }
  return shared_buffer(new owned_buffer<Space>(bytes, device_id));
}

} // namespace lazuli::detail
