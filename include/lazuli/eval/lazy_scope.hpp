// Statements that are recorded, so that several can share a kernel.
#pragma once

#include <lazuli/backend/cuda/record/record.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/runtime/recording.hpp>

#include <exception>

namespace lazuli {

/// While it lives, the calling thread's device statements are checked at once but queued later,
/// fused where that is faster. It changes no result beyond rounding. They are queued before
/// anything of Lazuli's could see them; call `flush` before you use or free a pointer that you took
/// earlier.
class lazy_scope {
public:
  lazy_scope()
      : is_outermost_(detail::recording == nullptr),
        record_(is_outermost_ ? detail::open_record() : detail::current_record()) {
    detail::recording = &record_;
  }

  lazy_scope(const lazy_scope&) = delete;
  lazy_scope& operator=(const lazy_scope&) = delete;

  /// Flushes. If that fails while an exception is leaving the scope, the arrays that were to be
  /// written throw at their next use.
  // NOLINTNEXTLINE(bugprone-exception-escape)
  ~lazy_scope() noexcept(false) {
    try {
      flush();
    } catch (...) {
      if (std::uncaught_exceptions() == exceptions_) {
        leave();
        throw;
      }
    }
    leave();
  }

  /// Queues all that the thread has recorded, in enclosing scopes too. It does not wait.
  void flush() const {
    if (detail::recording != &record_) {
      detail::fail<value_error>({"a lazy_scope belongs to the thread that made it"});
    }
    detail::flush_recorded();
  }

private:
  friend plan explain(const lazy_scope& lazy);

  void leave() noexcept {
    if (is_outermost_) {
      detail::recording = nullptr;
      detail::close_record(record_);
    }
  }

  bool is_outermost_;
  detail::tape_record& record_;
  int exceptions_ = std::uncaught_exceptions();
};

/// The steps that `lazy.flush()` would take now. Nothing is compiled or run for them.
[[nodiscard]] inline plan explain(const lazy_scope& lazy) {
  return detail::describe_record(lazy.record_);
}

} // namespace lazuli
