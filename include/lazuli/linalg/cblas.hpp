// Matrix products on the host.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/linalg/gemm.hpp>
#include <lazuli/linalg/routines.hpp>

#if __has_include(<cblas.h>)
#include <cblas.h>
#endif

namespace lazuli::detail {

template <>
class blas<host> {
public:
  static constexpr const char* name = "CBLAS";

  explicit blas(const setting& /*where*/) {}

#if __has_include(<cblas.h>)
  template <class T>
  static void multiply(const gemm_call& call, T alpha, T beta) {
    const int m = narrowed(call.m);
    const int n = narrowed(call.n);
    const int k = narrowed(call.k);
    const int lda = narrowed(call.a.leading);
    const int ldb = narrowed(call.b.leading);
    const int ldc = narrowed(call.c.leading);
    const bool ta = call.a.transposed;
    const bool tb = call.b.transposed;
    const auto op = [](bool transposed) { return transposed ? CblasTrans : CblasNoTrans; };
    const auto gemm = for_type<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm);
    const auto gemv = for_type<T>(cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv);
    for (index_t i = 0; i < call.batch; ++i) {
      const auto at = [i](const blas_matrix& of) {
        return reinterpret_cast<T*>(of.data) + i * of.batch_stride;
      };
      // gemm would first copy the matrix, which takes longer than multiplying it by a vector.
      if (n == 1) {
        gemv(CblasColMajor, op(ta), ta ? k : m, ta ? m : k, passed(alpha), at(call.a), lda,
             at(call.b), tb ? ldb : 1, passed(beta), at(call.c), 1);
      } else if (m == 1) {
        gemv(CblasColMajor, op(!tb), tb ? n : k, tb ? k : n, passed(alpha), at(call.b), ldb,
             at(call.a), ta ? 1 : lda, passed(beta), at(call.c), ldc);
      } else {
        gemm(CblasColMajor, op(ta), op(tb), m, n, k, passed(alpha), at(call.a), lda, at(call.b),
             ldb, passed(beta), at(call.c), ldc);
      }
    }
  }
#else
  template <class T>
  static void multiply(const gemm_call& /*call*/, T /*alpha*/, T /*beta*/) {
    static_assert(never<T>, "lazuli: matmul on the host needs <cblas.h>; install a CBLAS, such as "
                            "OpenBLAS");
  }
#endif

private:
  // CBLAS takes a complex scalar by address.
  template <class T>
  static auto passed(const T& scalar) {
    if constexpr (complex_number<T>) {
      return &scalar;
    } else {
      return scalar;
    }
  }
};

} // namespace lazuli::detail
