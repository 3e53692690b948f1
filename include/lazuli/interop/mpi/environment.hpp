// Starting MPI, and what it and each rank make of the GPUs.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/interop/mpi/calls.hpp>
#include <lazuli/runtime/device.hpp>

#if __has_include(<mpi-ext.h>) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <cstdlib>
#include <exception>
#include <string_view>

namespace lazuli::detail {

inline int device_for_rank(MPI_Comm comm, int devices_on_node) {
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, mpi::rank(comm), MPI_INFO_NULL, &node),
            "MPI_Comm_split_type");
  const int place = mpi::rank(node);
  MPI_Comm_free(&node);
  return devices_on_node == 0 ? no_device : place % devices_on_node;
}

} // namespace lazuli::detail

namespace lazuli::mpi {

/// Whether device memory is handed to MPI as it is, and not through pinned memory. Open MPI and
/// MPICH are asked. `LAZULI_MPI_DEVICE_POINTERS=1` or `0` in the environment answers in their
/// place.
[[nodiscard]] inline bool takes_device_pointers() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here sets the environment
  if (const char* given = std::getenv("LAZULI_MPI_DEVICE_POINTERS")) {
    const std::string_view answer = given;
    if (answer != "0" && answer != "1") {
      detail::fail<value_error>({"LAZULI_MPI_DEVICE_POINTERS must be 0 or 1, not '", answer, "'"});
    }
    return answer == "1";
  }
#ifdef MPIX_GPU_SUPPORT_CUDA
  int supported = 0;
  return detail::mpi_is_running() &&
         MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported != 0;
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
  return detail::mpi_is_running() && MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

/// Deals a node's devices out to its ranks in turn, and makes this rank's the calling thread's
/// current one. Every rank must call it. It returns the device, or -1 if there is none.
inline int select_device(MPI_Comm comm) {
  const int chosen = detail::device_for_rank(comm, device_count());
  if (chosen != detail::no_device) {
    detail::check_cuda(cudaSetDevice(chosen), "cudaSetDevice");
  }
  return chosen;
}

/// Starts MPI unless it is running, and calls `select_device(MPI_COMM_WORLD)`. It ends MPI if it
/// started it, but not while an exception passes: that would wait for the other ranks.
class environment {
public:
  environment() : started_(!detail::mpi_is_running()) {
    if (int ended = 0; MPI_Finalized(&ended) == MPI_SUCCESS && ended != 0) {
      detail::fail<value_error>({"MPI has ended, and cannot be started again"});
    }
    if (int level = 0; started_) {
      detail::check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level),
                        "MPI_Init_thread");
    }
    select_device(MPI_COMM_WORLD);
  }

  environment(const environment&) = delete;
  environment& operator=(const environment&) = delete;

  ~environment() {
    if (started_ && detail::mpi_is_running() && std::uncaught_exceptions() == exceptions_) {
      MPI_Finalize();
    }
  }

private:
  bool started_;
  int exceptions_ = std::uncaught_exceptions();
};

} // namespace lazuli::mpi
