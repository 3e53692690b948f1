// What only CUDA's driver can do: name a context, and change it without making another.
#pragma once

#include <lazuli/base/config.hpp>

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace lazuli::detail {

// The runtime also keeps the last error for whoever asks next. It must not be one of ours, and one
// of the user's must stay.
LAZULI_PER_LIBRARY inline bool succeeded(cudaError_t status) noexcept {
  if (status != cudaSuccess && cudaPeekAtLastError() == status) {
    cudaGetLastError();
  }
  return status == cudaSuccess;
}

// The runtime finds it, so that nothing links to the driver. Null if there is no such function.
LAZULI_OUT_OF_LINE void* driver_entry(const char* name,
                                      [[maybe_unused]] unsigned version) noexcept {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  succeeded(cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableDefault, nullptr));
#else
  succeeded(cudaGetDriverEntryPoint(name, &found, cudaEnableDefault, nullptr));
#endif
  return found;
}

template <class Function>
class driver_function;

// Calling it gives whether it succeeded.
template <class... Parameters>
class driver_function<CUresult(Parameters...)> {
public:
  explicit driver_function(const char* name, unsigned version = 12000) noexcept
      : entry_(reinterpret_cast<CUresult (*)(Parameters...)>(driver_entry(name, version))) {}

  bool operator()(Parameters... arguments) const noexcept {
    return status(arguments...) == cudaSuccess;
  }

  // The runtime's errors have the driver's numbers.
  [[nodiscard]] cudaError_t status(Parameters... arguments) const noexcept {
    return entry_ == nullptr ? cudaErrorInsufficientDriver
                             : static_cast<cudaError_t>(entry_(arguments...));
  }

private:
  CUresult (*entry_)(Parameters...);
};

struct driver_calls {
  driver_function<decltype(cuCtxGetCurrent)> current_context{"cuCtxGetCurrent"};
  driver_function<decltype(cuCtxGetId)> context_id{"cuCtxGetId"};
  driver_function<decltype(cuCtxPushCurrent)> push_context{"cuCtxPushCurrent"};
  driver_function<decltype(cuCtxPopCurrent)> pop_context{"cuCtxPopCurrent"};
  driver_function<decltype(cuDevicePrimaryCtxRetain)> retain_primary{"cuDevicePrimaryCtxRetain"};
  driver_function<decltype(cuDevicePrimaryCtxRelease)> release_primary{"cuDevicePrimaryCtxRelease"};
  driver_function<decltype(cuThreadExchangeStreamCaptureMode)> exchange_capture_mode{
      "cuThreadExchangeStreamCaptureMode"};
};

LAZULI_OUT_OF_LINE const driver_calls& driver() noexcept {
  static const driver_calls found;
  return found;
}

// While any thread captures in CUDA's default mode, an allocation, a free or a wait in another
// thread fails and spoils that capture, unless it is made within one of these.
class relaxed_capture_mode {
public:
  relaxed_capture_mode() noexcept { exchange(); }
  relaxed_capture_mode(const relaxed_capture_mode&) = delete;
  relaxed_capture_mode& operator=(const relaxed_capture_mode&) = delete;
  ~relaxed_capture_mode() { exchange(); }

private:
  [[gnu::noinline]] void exchange() noexcept { driver().exchange_capture_mode(&other_); }

  CUstreamCaptureMode other_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

// The context in which an event, a stream, a handle or a block of memory was made. cudaDeviceReset
// destroys them all, and CUDA may crash if it is given one afterwards.
class context {
public:
  // Right after a call that has made something. The default is no context.
  [[gnu::noinline]] static context current() noexcept {
    context found;
    if (driver().current_context(&found.handle_)) {
      driver().context_id(found.handle_, &found.id_);
    }
    return found;
  }

  // A device's context keeps its handle through a reset, but not its number.
  [[nodiscard, gnu::noinline]] bool is_alive() const noexcept {
    unsigned long long now = 0;
    return handle_ != nullptr && driver().context_id(handle_, &now) && now == id_;
  }

  [[nodiscard]] bool was_reset() const noexcept { return handle_ != nullptr && !is_alive(); }

  // Makes calls that do not throw, from any thread, if the context still exists.
  template <class Calls>
  void if_alive(const Calls& calls) const noexcept {
    if (is_alive() && driver().push_context(handle_)) {
      const relaxed_capture_mode relaxed;
      calls();
      driver().pop_context(nullptr);
    }
  }

  // The same for a query or a wait. Once a context has been reset, all its work is over.
  template <class Call>
  [[nodiscard]] cudaError_t status_of(const Call& call) const noexcept {
    cudaError_t status = cudaSuccess;
    if_alive([&] { status = call(); });
    return status;
  }

  friend bool operator==(const context&, const context&) = default;

private:
  CUcontext handle_ = nullptr;
  unsigned long long id_ = 0;
};

} // namespace lazuli::detail
