// Makes a failed wait go to the error handler of the message's communicator.
#pragma once

#include <lazuli/interop/mpi/calls.hpp>

#include <utility>

namespace lazuli::detail {

// A communicator's handler, which may be kept after that has been freed.
class error_handler {
public:
  error_handler() = default;
  explicit error_handler(MPI_Comm of) { MPI_Comm_get_errhandler(of, &handle_); }
  error_handler(error_handler&& other) noexcept { std::swap(handle_, other.handle_); }

  error_handler& operator=(error_handler&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  ~error_handler() {
    if (handle_ != MPI_ERRHANDLER_NULL && mpi_is_running()) {
      MPI_Errhandler_free(&handle_);
    }
  }

  // Calls a wait or a test. MPICH gives their errors to the handler of MPI_COMM_WORLD, so this one
  // takes its place meanwhile.
  template <class Call>
  [[nodiscard]] int in_charge_of(const Call& call) const {
#ifdef MPICH
    if (const error_handler of_world(MPI_COMM_WORLD); of_world.handle_ != handle_) {
      MPI_Comm_set_errhandler(MPI_COMM_WORLD, handle_);
      const int outcome = call();
      MPI_Comm_set_errhandler(MPI_COMM_WORLD, of_world.handle_);
      return outcome;
    }
#endif
    return call();
  }

private:
  MPI_Errhandler handle_ = MPI_ERRHANDLER_NULL;
};

} // namespace lazuli::detail
