// Shared ownership, and a lock. Every leaf of every expression holds a reference, and what <memory>
// and <mutex> would add for that is a large part of a statement's compile time.
#pragma once

#include <lazuli/base/config.hpp>

#include <pthread.h>

#include <atomic>
#include <utility>

namespace lazuli::detail {

// The base of what `shared` points to.
class counted {
public:
  counted() = default;
  counted(const counted&) = delete;
  counted& operator=(const counted&) = delete;
  virtual ~counted() = default;

protected:
  [[nodiscard]] long holders() const { return holders_; }

  // Called when the last reference has gone. It may make a new one.
  virtual void dispose() noexcept { delete this; }

private:
  template <class T>
  friend class shared;

  [[LAZULI_ONE_COPY]] static void hold(counted* held) noexcept {
    if (held != nullptr) {
      ++held->holders_;
    }
  }

  [[LAZULI_ONE_COPY]] static void let_go(counted* held) noexcept {
    if (held != nullptr && --held->holders_ == 0) {
      held->dispose();
    }
  }

  std::atomic<long> holders_{0};
};

template <class T>
class shared {
public:
  shared() = default;
  explicit shared(T* held) noexcept : held_(held) { counted::hold(held_); }
  shared(const shared& other) noexcept : shared(other.held_) {}
  shared(shared&& other) noexcept : held_(std::exchange(other.held_, nullptr)) {}
  ~shared() { counted::let_go(held_); }

  shared& operator=(shared other) noexcept {
    std::swap(held_, other.held_);
    return *this;
  }

  explicit operator bool() const { return held_ != nullptr; }
  T* operator->() const { return held_; }
  [[nodiscard]] T* get() const { return held_; }
  void reset() noexcept { *this = {}; }
  [[nodiscard]] bool is_shared() const { return held_ != nullptr && held_->holders_ > 1; }

private:
  T* held_ = nullptr;
};

// Gives any value an owner whose type does not tell.
template <class Value>
struct kept : counted {
  explicit kept(Value given) : value(std::move(given)) {}

  Value value;
};

class locked {
public:
  explicit locked(pthread_mutex_t& mutex) : mutex_(mutex) { pthread_mutex_lock(&mutex_); }
  locked(const locked&) = delete;
  locked& operator=(const locked&) = delete;
  ~locked() { pthread_mutex_unlock(&mutex_); }

private:
  pthread_mutex_t& mutex_;
};

} // namespace lazuli::detail
