// Messages that are under way.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/interop/mpi/calls.hpp>
#include <lazuli/interop/mpi/error_handler.hpp>

#include <functional>
#include <utility>
#include <vector>

namespace lazuli::mpi {

/// Keeps the memory of messages until they are done. The destructor waits too, but only `wait` and
/// `ready` can report an error.
class request {
public:
  /// One that is done.
  request() = default;

  request(request&& other) noexcept
      : on_error_(std::move(other.on_error_)), started_(std::move(other.started_)),
        done_(std::move(other.done_)), finish_(std::exchange(other.finish_, nullptr)),
        status_(other.status_) {}

  /// Waits for what this one stood for.
  request& operator=(request other) noexcept {
    std::swap(on_error_, other.on_error_);
    started_.swap(other.started_);
    done_.swap(other.done_);
    finish_.swap(other.finish_);
    status_ = other.status_;
    return *this;
  }

  ~request() {
    try {
      if (detail::mpi_is_running()) {
        wait();
      }
    } catch (...) { // NOLINT(bugprone-empty-catch): destructors never throw
    }
  }

  /// Waits for MPI. What was received may be used at once, in statements on any stream. For
  /// `ireceive`, the status tells the source and the tag.
  MPI_Status wait() {
    advance(/*waits=*/true);
    return status_;
  }

  /// Lets MPI make progress, and is as good as `wait` if it gives true.
  [[nodiscard]] bool ready() { return advance(/*waits=*/false); }

private:
  using statuses = std::vector<MPI_Status>;

  // `finish` holds the memory, and is called once.
  request(detail::internals /*key*/, MPI_Comm comm, std::vector<MPI_Request> started,
          std::function<void(const statuses&)> finish)
      : on_error_(comm), started_(std::move(started)), finish_(std::move(finish)) {}

  // One message at a time, since MPI_Waitall may stop at a failure while the other messages still
  // hold the memory.
  bool advance(bool waits) {
    while (finish_ && done_.size() < started_.size()) {
      MPI_Request& next = started_[done_.size()];
      MPI_Status status{};
      int is_done = 1;
      const int outcome = on_error_.in_charge_of(
          [&] { return waits ? MPI_Wait(&next, &status) : MPI_Test(&next, &is_done, &status); });
      if (is_done == 0 && outcome == MPI_SUCCESS) {
        return false;
      }
      status.MPI_ERROR = outcome;
      done_.push_back(status);
    }
    if (const auto finish = std::exchange(finish_, nullptr)) {
      for (const MPI_Status& each : done_) {
        detail::check_mpi(each.MPI_ERROR, "a message");
      }
      status_ = done_.front();
      finish(done_);
    }
    return true;
  }

  friend detail::internals;

  detail::error_handler on_error_;
  std::vector<MPI_Request> started_;
  statuses done_;
  std::function<void(const statuses&)> finish_;
  MPI_Status status_{};
};

} // namespace lazuli::mpi
