// Messages that are under way.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/interop/mpi/calls.hpp>

#include <cstddef>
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
      : started_(std::move(other.started_)), finish_(std::exchange(other.finish_, nullptr)),
        status_(other.status_) {}

  /// Waits for what this one stood for.
  request& operator=(request other) noexcept {
    started_.swap(other.started_);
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
    if (finish_) {
      statuses all(started_.size());
      conclude(MPI_Waitall(static_cast<int>(all.size()), started_.data(), all.data()), all);
    }
    return status_;
  }

  /// Lets MPI make progress, and is as good as `wait` if it gives true.
  [[nodiscard]] bool ready() {
    int done = 1;
    if (finish_) {
      statuses all(started_.size());
      const int outcome =
          MPI_Testall(static_cast<int>(all.size()), started_.data(), &done, all.data());
      if (done != 0 || outcome != MPI_SUCCESS) {
        conclude(outcome, all);
      }
    }
    return done != 0;
  }

private:
  using statuses = std::vector<MPI_Status>;

  // `finish` holds the memory, and is called once.
  request(detail::inside /*key*/, std::vector<MPI_Request> started,
          std::function<void(const statuses&)> finish)
      : started_(std::move(started)), finish_(std::move(finish)) {}

  void conclude(int outcome, const statuses& all) {
    const auto finish = std::exchange(finish_, nullptr);
    for (std::size_t i = 0; i < all.size() && outcome != MPI_SUCCESS; ++i) {
      if (outcome == MPI_ERR_IN_STATUS && all[i].MPI_ERROR != MPI_ERR_PENDING) {
        detail::check_mpi(all[i].MPI_ERROR, "a message");
      }
    }
    detail::check_mpi(outcome, "a message");
    status_ = all.front();
    finish(all);
  }

  friend detail::inside;

  std::vector<MPI_Request> started_;
  std::function<void(const statuses&)> finish_;
  MPI_Status status_{};
};

} // namespace lazuli::mpi
