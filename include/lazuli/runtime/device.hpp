// Devices, and errors from the CUDA runtime.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>

#include <cuda_runtime_api.h>

namespace lazuli {
namespace detail {

// The runtime also keeps the last error for whoever asks next, who should not be blamed for ours.
inline bool succeeded(cudaError_t status) noexcept {
  if (status != cudaSuccess) {
    cudaGetLastError();
  }
  return status == cudaSuccess;
}

LAZULI_OUT_OF_LINE void check_cuda(cudaError_t status, const char* operation) {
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

/// Makes a device the calling thread's current one until the end of the scope.
class device_scope {
public:
  [[gnu::noinline]] explicit device_scope(int id)
      : previous_(current_device()), switched_(id != previous_) {
    if (id < 0 || id >= device_count()) {
      detail::fail<value_error>(
          {"there is no device ", id, ": the device count is ", device_count()});
    }
    if (switched_) {
      detail::check_cuda(cudaSetDevice(id), "cudaSetDevice");
    }
  }

  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;

  ~device_scope() {
    if (switched_) {
      detail::succeeded(cudaSetDevice(previous_));
    }
  }

private:
  int previous_;
  bool switched_;
};

namespace detail {

// Runs clean-up calls on a device. Unlike device_scope it cannot throw, which matters at exit,
// when the runtime may have shut down before the last array.
template <class F>
void clean_up_on(int id, const F& calls) noexcept {
  int previous = id;
  if (device_count() > 1 &&
      !(succeeded(cudaGetDevice(&previous)) && succeeded(cudaSetDevice(id)))) {
    return;
  }
  calls();
  if (previous != id) {
    succeeded(cudaSetDevice(previous));
  }
}

} // namespace detail
} // namespace lazuli
