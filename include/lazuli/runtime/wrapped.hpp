// Somebody else's memory, whose owner is kept until the work queued on it is done.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/device_buffer.hpp>

#include <atomic>
#include <concepts>
#include <utility>

namespace lazuli::detail {

// Buffers that only queued work still needs. Threads push one at a time and take all at once, so
// there is no lock, and an owner's destructor may itself use the library.
class retired {
public:
  void push(buffer* waiting) noexcept {
    buffer_ = waiting;
    next_ = top.load();
    while (!top.compare_exchange_weak(next_, this)) {
    }
  }

  // Frees those whose work has finished, which is all of them if it waits.
  [[gnu::noinline]] static void release(bool waits = false) {
    retired* next = top.load() == nullptr || capturing != nullptr ? nullptr : top.exchange(nullptr);
    while (next != nullptr) {
      retired* each = std::exchange(next, next->next_);
      if (waits) {
        each->buffer_->uses.order(nullptr, intent::write);
      }
      if (each->buffer_->uses.is_over()) {
        delete each->buffer_;
      } else {
        each->push(each->buffer_);
      }
    }
  }

private:
  LAZULI_ONE_PER_PROCESS static inline std::atomic<retired*> top{nullptr};

  buffer* buffer_ = nullptr;
  retired* next_ = nullptr;
};

template <class Space>
class wrapped_buffer final : public buffer_in<Space> {
public:
  explicit wrapped_buffer(int id) : buffer_in<Space>(nullptr, id) {}

  template <class Owner>
  Owner& keep(Owner owner) {
    auto* held = new kept<Owner>(std::move(owner));
    owner_ = shared<counted>(held);
    return held->value;
  }

protected:
  bool finish() override {
    if (!owner_) {
      return true;
    }
    if constexpr (std::same_as<Space, device>) { // the user has the pointer without asking for it
      this->uses.append(queue::of(this->device_id()).exposures());
    }
    retired::release();
    if (this->uses.is_over()) {
      return true;
    }
    link_.push(this);
    return false;
  }

private:
  shared<counted> owner_;
  retired link_;
};

} // namespace lazuli::detail
