// Sparse products on the device.
#pragma once

#include <lazuli/linalg/lease.hpp>
#include <lazuli/linalg/routines.hpp>
#include <lazuli/linalg/sparse/job.hpp>

#include <cusparse.h>

#include <cstddef>

namespace lazuli::detail {

inline void check_cusparse(cusparseStatus_t status, const char* operation) {
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>({operation, " cannot allocate what it needs on device ", current_device()});
  }
  if (status != CUSPARSE_STATUS_SUCCESS) {
    fail<cuda_error>({operation, " failed: ", cusparseGetErrorString(status)});
  }
}

struct cusparse_handles {
  static constexpr const char* name = "cuSPARSE";

  cusparseStatus_t create() { return cusparseCreate(&library); }
  static void check(cusparseStatus_t status) { check_cusparse(status, "cusparseCreate"); }

  cusparseHandle_t library = nullptr;
};

// A description of an operand, in host memory, which queued work does not need.
template <class Handle, auto Destroy>
class cusparse_operand {
public:
  template <class Create, class... Arguments>
  explicit cusparse_operand(Create create, Arguments... arguments) {
    check_cusparse(create(&handle_, arguments...), "describing an operand to cuSPARSE");
  }

  cusparse_operand(const cusparse_operand&) = delete;
  cusparse_operand& operator=(const cusparse_operand&) = delete;
  ~cusparse_operand() { Destroy(handle_); }

  operator Handle() const { return handle_; }

private:
  Handle handle_ = nullptr;
};

template <>
struct sparse_engine<device> {
  static constexpr const char* name = cusparse_handles::name;

  template <class T, class Index>
  static void multiply(const sparse_job<T, Index>& job, const setting& where) {
    constexpr cudaDataType type = cuda_type<T>;
    constexpr cusparseIndexType_t counts =
        sizeof(Index) == 4 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const relaxed_capture_mode relaxed;
    const lease<cusparse_handles> handles;
    check_cusparse(cusparseSetStream(handles->library, current_stream()), "cusparseSetStream");
    const cusparse_operand<cusparseConstSpMatDescr_t, cusparseDestroySpMat> a(
        cusparseCreateConstCsr, job.rows, job.columns, job.stored, job.starts, job.indices,
        job.values, counts, counts, CUSPARSE_INDEX_BASE_ZERO, type);
    const T one = 1;
    const T zero = 0;
    const auto with_workspace = [&](auto ask, auto run, const auto&... arguments) {
      std::size_t bytes = 0;
      check_cusparse(ask(handles->library, arguments..., &bytes), "a sparse product");
      const scratch workspace(where, static_cast<index_t>(bytes) + 1);
      check_cusparse(run(handles->library, arguments..., workspace.data()), "a sparse product");
    };
    if (job.width == 1) {
      const cusparse_operand<cusparseConstDnVecDescr_t, cusparseDestroyDnVec> x(
          cusparseCreateConstDnVec, job.columns, job.x, type);
      const cusparse_operand<cusparseDnVecDescr_t, cusparseDestroyDnVec> y(cusparseCreateDnVec,
                                                                           job.rows, job.y, type);
      with_workspace(cusparseSpMV_bufferSize, cusparseSpMV, as_it_is, &one, a, x, &zero, y, type,
                     CUSPARSE_SPMV_ALG_DEFAULT);
    } else {
      const cusparse_operand<cusparseConstDnMatDescr_t, cusparseDestroyDnMat> x(
          cusparseCreateConstDnMat, job.columns, job.width, job.x_pitch, job.x, type,
          CUSPARSE_ORDER_ROW);
      const cusparse_operand<cusparseDnMatDescr_t, cusparseDestroyDnMat> y(
          cusparseCreateDnMat, job.rows, job.width, job.y_pitch, job.y, type, CUSPARSE_ORDER_ROW);
      with_workspace(cusparseSpMM_bufferSize, cusparseSpMM, as_it_is, as_it_is, &one, a, x, &zero,
                     y, type, CUSPARSE_SPMM_CSR_ALG2);
    }
  }
};

} // namespace lazuli::detail
