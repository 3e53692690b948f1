// Matrix products on the device.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/linalg/gemm.hpp>
#include <lazuli/linalg/lease.hpp>
#include <lazuli/linalg/routines.hpp>

#include <cublas_v2.h>

#include <concepts>

namespace lazuli::detail {

inline void check_cublas(cublasStatus_t status, const char* operation) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>({operation, " cannot allocate what it needs on device ", current_device()});
  }
  if (status != CUBLAS_STATUS_SUCCESS) {
    fail<cuda_error>({operation, " failed: ", cublasGetStatusString(status)});
  }
}

struct cublas_handles {
  static constexpr const char* name = "cuBLAS";

  cublasStatus_t create() {
    const cublasStatus_t status = cublasCreate(&library);
    // Partial sums of 16-bit floats stay in float.
    return status != CUBLAS_STATUS_SUCCESS
               ? status
               : cublasSetMathMode(library, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  }

  static void check(cublasStatus_t status) { check_cublas(status, "cublasCreate"); }

  cublasHandle_t library = nullptr;
};

template <>
class blas<device> {
public:
  static constexpr const char* name = cublas_handles::name;

  // Setting the stream also goes back to the handle's own workspace. A graph gets one to keep,
  // or cuBLAS would add nodes that allocate, and such a graph cannot be part of another.
  explicit blas(const setting& where) {
    check_cublas(cublasSetStream(handle(), current_stream()), "cublasSetStream");
    if (capturing != nullptr) {
      workspace_ = scratch(where, workspace_bytes);
      check_cublas(cublasSetWorkspace(handle(), workspace_.data(), workspace_bytes),
                   "cublasSetWorkspace");
    }
  }

  [[nodiscard]] cublasHandle_t handle() const { return handles_->library; }

  template <class T>
  void multiply(const gemm_call& call, compute_t<T> alpha, compute_t<T> beta) const {
    constexpr cudaDataType type = cuda_type<T>;
    constexpr auto sums = std::same_as<real_t<T>, double> ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    const auto& [m, n, k, batch, a, b, c] = call;
    const cublasOperation_t on_a = a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t on_b = b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    check_cublas(batch == 1
                     ? cublasGemmEx_64(handle(), on_a, on_b, m, n, k, &alpha, a.data, type,
                                       a.leading, b.data, type, b.leading, &beta, c.data, type,
                                       c.leading, sums, CUBLAS_GEMM_DEFAULT)
                     : cublasGemmStridedBatchedEx_64(
                           handle(), on_a, on_b, m, n, k, &alpha, a.data, type, a.leading,
                           a.batch_stride, b.data, type, b.leading, b.batch_stride, &beta, c.data,
                           type, c.leading, c.batch_stride, batch, sums, CUBLAS_GEMM_DEFAULT),
                 "matmul");
  }

private:
  // What cuBLAS asks for on Hopper.
  static constexpr index_t workspace_bytes = index_t{32} << 20;

  relaxed_capture_mode relaxed_; // cuBLAS may allocate
  lease<cublas_handles> handles_;
  scratch workspace_;
};

} // namespace lazuli::detail
