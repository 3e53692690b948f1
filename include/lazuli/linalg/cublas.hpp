// Matrix products on the device.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/linalg/gemm.hpp>
#include <lazuli/runtime/capture.hpp>
#include <lazuli/runtime/queue.hpp>

#include <cublas_v2.h>

#include <atomic>
#include <concepts>
#include <cstdlib>
#include <utility>

namespace lazuli::detail {

inline void check_cublas(cublasStatus_t status, const char* operation) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>({operation, " cannot allocate what it needs on device ", current_device()});
  }
  if (status != CUBLAS_STATUS_SUCCESS) {
    fail<cuda_error>({operation, " failed: ", cublasGetStatusString(status)});
  }
}

// A handle for the current device, which one call has to itself. It is kept for the next call and
// never destroyed, since that waits for the device and so would spoil the captures of other
// threads.
class cublas_lease {
public:
  cublas_lease() {
    if (has_unloaded) {
      fail<cuda_error>({"matmul: cuBLAS has shut down, as it does before the destructors of static "
                        "objects that are older than the first matmul"});
    }
    if (!take_idle()) {
      create();
    }
  }

  cublas_lease(const cublas_lease&) = delete;
  cublas_lease& operator=(const cublas_lease&) = delete;

  ~cublas_lease() {
    const locked lock(idle_mutex);
    own_->next = std::exchange(idle, own_);
  }

  operator cublasHandle_t() const { return own_->handle; }

private:
  struct entry {
    cublasHandle_t handle;
    int device_id;
    context made_in;
    entry* next;
  };

  bool take_idle() {
    const int id = current_device();
    const locked lock(idle_mutex);
    for (entry** link = &idle; *link != nullptr; link = &(*link)->next) {
      if ((*link)->device_id == id && (*link)->made_in.is_alive()) {
        own_ = std::exchange(*link, (*link)->next);
        return true;
      }
    }
    return false;
  }

  [[gnu::cold]] void create() {
    cublasHandle_t handle = nullptr;
    check_cublas(outside_capture([&] { return cublasCreate(&handle); }), "cublasCreate");
    // It runs before the exit handlers that cuBLAS has just registered.
    [[maybe_unused]] static const int registered = std::atexit([] { has_unloaded = true; });
    // Partial sums of 16-bit floats stay in float.
    check_cublas(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
                 "cublasSetMathMode");
    own_ = new entry{handle, current_device(), context::current(), nullptr};
  }

  static inline pthread_mutex_t idle_mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline entry* idle = nullptr;
  static inline std::atomic<bool> has_unloaded{false};

  entry* own_ = nullptr;
};

template <class T>
inline constexpr cudaDataType cuda_type = std::same_as<T, half>             ? CUDA_R_16F
                                          : std::same_as<T, bfloat16>       ? CUDA_R_16BF
                                          : std::same_as<T, float>          ? CUDA_R_32F
                                          : std::same_as<T, double>         ? CUDA_R_64F
                                          : std::same_as<T, complex<float>> ? CUDA_C_32F
                                                                            : CUDA_C_64F;

template <>
class blas<device> {
public:
  static constexpr const char* name = "cuBLAS";

  // Setting the stream also goes back to the handle's own workspace. A graph gets one to keep,
  // or cuBLAS would add nodes that allocate, and such a graph cannot be part of another.
  explicit blas(const setting& where) {
    check_cublas(cublasSetStream(handle_, current_stream()), "cublasSetStream");
    if (capturing != nullptr) {
      workspace_ = scratch(where, workspace_bytes);
      check_cublas(cublasSetWorkspace(handle_, workspace_.data(), workspace_bytes),
                   "cublasSetWorkspace");
    }
  }

  template <class T>
  void multiply(const gemm_call& call, compute_t<T> alpha, compute_t<T> beta) const {
    constexpr cudaDataType type = cuda_type<T>;
    constexpr auto sums = std::same_as<real_t<T>, double> ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    const auto& [m, n, k, batch, a, b, c] = call;
    const cublasOperation_t on_a = a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t on_b = b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    check_cublas(batch == 1
                     ? cublasGemmEx_64(handle_, on_a, on_b, m, n, k, &alpha, a.data, type,
                                       a.leading, b.data, type, b.leading, &beta, c.data, type,
                                       c.leading, sums, CUBLAS_GEMM_DEFAULT)
                     : cublasGemmStridedBatchedEx_64(
                           handle_, on_a, on_b, m, n, k, &alpha, a.data, type, a.leading,
                           a.batch_stride, b.data, type, b.leading, b.batch_stride, &beta, c.data,
                           type, c.leading, c.batch_stride, batch, sums, CUBLAS_GEMM_DEFAULT),
                 "matmul");
  }

private:
  // What cuBLAS asks for on Hopper.
  static constexpr index_t workspace_bytes = index_t{32} << 20;

  relaxed_capture_mode relaxed_; // cuBLAS may allocate
  cublas_lease handle_;
  scratch workspace_;
};

} // namespace lazuli::detail
