// Devices, and errors from the CUDA runtime.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/runtime/driver.hpp>
#include <lazuli/runtime/recording.hpp>

#include <cuda_runtime_api.h>

namespace lazuli {
namespace detail {

LAZULI_PER_LIBRARY [[LAZULI_ONE_COPY]] inline void check_cuda(cudaError_t status,
                                                              const char* operation) {
  if (!succeeded(status)) {
    fail<cuda_error>(
        {operation, " failed: ", cudaGetErrorString(status), " (", cudaGetErrorName(status), ")"});
  }
}

} // namespace detail

/// The number of CUDA devices: 0 if there is none, or no driver.
LAZULI_OUT_OF_LINE int device_count() noexcept {
  static const int count = [] {
    int found = 0;
    return detail::succeeded(cudaGetDeviceCount(&found)) ? found : 0;
  }();
  return count;
}

/// The calling thread's device, on which new arrays are allocated.
inline int current_device() {
  int id = 0;
  if (device_count() != 1) {
    detail::check_cuda(cudaGetDevice(&id), "finding a CUDA device");
  }
  return id;
}

namespace detail {

// Puts a device's context on top of the thread's. Going back with cudaSetDevice would make a
// context on device 0 for a thread that has never used it.
[[gnu::cold]] inline cudaError_t enter_device(int id) noexcept {
  const relaxed_capture_mode relaxed;
  const cudaError_t status = cudaInitDevice(id, 0, 0);
  CUcontext primary = nullptr;
  if (status != cudaSuccess || !driver().retain_primary(&primary, id)) {
    return status != cudaSuccess ? status : cudaErrorDeviceUninitialized;
  }
  const bool pushed = driver().push_context(primary);
  driver().release_primary(id); // the runtime keeps it
  return pushed ? cudaSuccess : cudaErrorDeviceUninitialized;
}

[[gnu::cold]] inline void leave_device() noexcept { driver().pop_context(nullptr); }

inline int attribute_of(int device_id, cudaDeviceAttr which) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, device_id), "cudaDeviceGetAttribute");
  return value;
}

} // namespace detail

/// Makes a device the calling thread's current one until the end of the scope.
class device_scope {
public:
  [[gnu::noinline]] explicit device_scope(int id) : switched_(id != current_device()) {
    if (id < 0 || id >= device_count()) {
      detail::fail<value_error>(
          {"there is no device ", id, ": the device count is ", device_count()});
    }
    if (switched_) {
      flush_recorded();
      detail::check_cuda(detail::enter_device(id), "changing the device");
    }
  }

  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;

  ~device_scope() {
    if (switched_) {
      flush_recorded();
      detail::leave_device();
    }
  }

private:
  // A statement's own visit to the device of its operands is no change.
  static void flush_recorded() noexcept {
    if (!detail::is_being_recorded()) {
      detail::flush_recorded_quietly();
    }
  }

  bool switched_;
};

namespace detail {

// Runs clean-up calls on a device. Unlike device_scope it cannot throw, which matters at exit,
// when the runtime may have shut down before the last array.
template <class F>
void clean_up_on(int id, const F& calls) noexcept {
  int previous = id;
  if (device_count() > 1 &&
      (!succeeded(cudaGetDevice(&previous)) || (previous != id && !succeeded(enter_device(id))))) {
    return;
  }
  const relaxed_capture_mode relaxed;
  calls();
  if (previous != id) {
    leave_device();
  }
}

} // namespace detail
} // namespace lazuli
