// Matrix products on the device.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/linalg/gemm.hpp>
#include <lazuli/runtime/capture.hpp>
#include <lazuli/runtime/queue.hpp>

#include <cublas_v2.h>

#include <concepts>
#include <cstddef>
#include <vector>

namespace lazuli::detail {

inline void check_cublas(cublasStatus_t status, const char* operation) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>({operation, " cannot allocate what it needs on device ", current_device()});
  }
  if (status != CUBLAS_STATUS_SUCCESS) {
    fail<cuda_error>({operation, " failed: ", cublasGetStatusString(status)});
  }
}

// A handle is not for two threads, so each has its own for every device.
class cublas_handles {
public:
  cublas_handles() = default;
  cublas_handles(const cublas_handles&) = delete;
  cublas_handles& operator=(const cublas_handles&) = delete;

  ~cublas_handles() {
    for (int id = 0; cublasHandle_t each : handles_) {
      if (each != nullptr) {
        clean_up_on(id, [&] { cublasDestroy(each); });
      }
      ++id;
    }
  }

  static cublasHandle_t current() {
    static thread_local cublas_handles own;
    cublasHandle_t& handle = own.handles_[static_cast<std::size_t>(current_device())];
    if (handle == nullptr) {
      check_cublas(outside_capture([&] { return cublasCreate(&handle); }), "cublasCreate");
      // Partial sums of 16-bit floats stay in float.
      check_cublas(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
                   "cublasSetMathMode");
    }
    return handle;
  }

private:
  std::vector<cublasHandle_t> handles_{static_cast<std::size_t>(device_count())};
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
  explicit blas(const setting& where) : handle_(cublas_handles::current()) {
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

  cublasHandle_t handle_;
  scratch workspace_;
};

} // namespace lazuli::detail
