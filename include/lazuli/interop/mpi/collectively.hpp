// Work that one rank does alone, and whose failure the others must hear of before they wait for it.
#pragma once

#include <lazuli/interop/mpi/calls.hpp>

#include <climits>
#include <concepts>
#include <cstddef>
#include <exception>
#include <string>

namespace lazuli {
namespace detail {

template <class Work>
std::exception_ptr failure_of(Work& work) noexcept {
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

[[gnu::cold]] inline std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& thrown) {
    return thrown.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

// Every rank calls it. If any has a failure, all throw: their own, or else that of the lowest rank.
inline void share_failure(const std::exception_ptr& own, MPI_Comm comm) {
  constexpr std::size_t most_characters = 1024;
  int first = own ? mpi::rank(comm) : INT_MAX;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm), "MPI_Allreduce");
  if (first == INT_MAX) {
    return;
  }
  std::string text = own ? message_of(own) : "";
  text.resize(most_characters);
  check_mpi(MPI_Bcast(text.data(), most_characters, MPI_CHAR, first, comm), "MPI_Bcast");
  if (own) {
    std::rethrow_exception(own);
  }
  fail<mpi_error>({"rank ", first, " failed: ", text.c_str()});
}

} // namespace detail

namespace mpi {

/// Every rank calls it, and runs `work`, which must not communicate. If that throws anywhere, this
/// throws everywhere: the rank's own exception, or else an `mpi_error` with another rank's message.
template <std::invocable Work>
void collectively(MPI_Comm comm, Work&& work) {
  detail::check_comm(comm);
  detail::share_failure(detail::failure_of(work), comm);
}

} // namespace mpi
} // namespace lazuli
