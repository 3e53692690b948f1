// Products and transforms, beside direct calls with a handle or a plan that is made beforehand.
#include "row.hpp"

#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>

#include <cublas_v2.h>
#include <cufftXt.h>

#include <array>

namespace bench {
namespace {

using c64 = lz::complex<float>;

cublasHandle_t cublas() {
  static cublasHandle_t handle = [] {
    cublasHandle_t made = nullptr;
    cublasCreate(&made);
    return made;
  }();
  return handle;
}

constexpr float one = 1;
constexpr float zero = 0;

// cuBLAS stores by columns, so it is given the factors in reverse.
template <int N>
struct sgemm {
  static constexpr double term_size = N;

  lz::device_array<float, 2> a = random<float>(lz::shape{N, N}), b = random<float>(a.shape());
  lz::device_array<float, 2> out{a.shape()};

  void fused() { out = matmul(transpose(a), b); }

  void by_hand() {
    cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_T, N, N, N, &one, b.data(), N, a.data(), N, &zero,
                out.data(), N);
  }
};

struct hgemm {
  static constexpr int n = 8192;
  static constexpr double term_size = n;

  lz::device_array<lz::half, 2> a = random<lz::half>(lz::shape{n, n}),
                                b = random<lz::half>(a.shape());
  lz::device_array<lz::half, 2> out{a.shape()};

  // The factor is so small that the last call's result is the first's.
  static constexpr float beta = 1e-6F;

  void fused() { out = 0.5 * matmul(a, b) + beta * out; }

  void by_hand() {
    const float factors[] = {0.5, beta};
    cublasGemmEx(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, factors, b.data(), CUDA_R_16F, n,
                 a.data(), CUDA_R_16F, n, factors + 1, out.data(), CUDA_R_16F, n,
                 CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  }
};

struct batched {
  static constexpr int n = 128;
  static constexpr int count = 4096;
  static constexpr double term_size = n;

  lz::device_array<float, 3> a = random<float>(lz::shape{count, n, n}),
                             b = random<float>(a.shape());
  lz::device_array<float, 3> out{a.shape()};

  void fused() { out = matmul(a, b); }

  void by_hand() {
    constexpr int area = n * n;
    cublasSgemmStridedBatched(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.data(), n, area,
                              a.data(), n, area, &zero, out.data(), n, area, count);
  }
};

struct gemv {
  static constexpr double term_size = side;

  lz::device_array<float, 2> a = random<float>(lz::shape{side, side});
  lz::device_array<float> x = random<float>(lz::shape{side}), out{x.shape()};

  void fused() { out = matmul(a, x); }

  void by_hand() {
    cublasSgemv(cublas(), CUBLAS_OP_T, side, side, &one, a.data(), side, x.data(), 1, &zero,
                out.data(), 1);
  }
};

class direct_plan {
public:
  template <std::size_t Rank>
  direct_plan(std::array<int, Rank> lengths, cufftType type, int batch) {
    cufftPlanMany(&handle_, Rank, lengths.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
  }

  direct_plan(const direct_plan&) = delete;
  direct_plan& operator=(const direct_plan&) = delete;
  ~direct_plan() { cufftDestroy(handle_); }

  void run(void* from, void* to, int direction = CUFFT_FORWARD) const {
    cufftXtExec(handle_, from, to, direction);
  }

private:
  cufftHandle handle_ = 0;
};

// Complex results are compared as pairs of floats.
template <int Rows, int Length, int Axes, bool Inverse = false>
struct c2c {
  static constexpr double term_size = Inverse ? 1 : Length * (Axes == 2 ? Rows / 100 : 1);

  lz::device_array<float, 2> in = random<float>(lz::shape{Rows, 2 * Length}), out{in.shape()};
  lz::device_view<c64, 2> x = lz::view_as<c64>(in), y = lz::view_as<c64>(out);
  direct_plan plan = Axes == 1 ? direct_plan(std::array{Length}, CUFFT_C2C, Rows)
                               : direct_plan(std::array{Rows, Length}, CUFFT_C2C, 1);

  void fused() {
    if constexpr (Axes == 2) {
      y = fftn(x);
    } else if constexpr (Inverse) {
      y = ifft(x);
    } else {
      y = fft(x);
    }
  }

  void by_hand() {
    plan.run(in.data(), out.data(), Inverse ? CUFFT_INVERSE : CUFFT_FORWARD);
    if constexpr (Inverse) {
      out *= 1.F / Length;
    }
  }
};

struct r2c {
  static constexpr int length = 4096;
  static constexpr int rows = elements / length;
  static constexpr double term_size = length;

  lz::device_array<float, 2> x = random<float>(lz::shape{rows, length});
  lz::device_array<float, 2> out{lz::shape{rows, length + 2}};
  direct_plan plan{std::array{length}, CUFFT_R2C, rows};

  void fused() { lz::view_as<c64>(out) = rfft(x); }
  void by_hand() { plan.run(x.data(), out.data()); }
};

// The large products come last: they draw so much power that the device is slower for a while.
const bool added = add_row<c2c<32768, 4096, 1>>("fft_rows") &&
                   add_row<c2c<32768, 4096, 1, true>>("fft_inverse") &&
                   add_row<c2c<8192, 8192, 2>>("fft_2d") && add_row<r2c>("fft_real") &&
                   add_row<c2c<1, 1024, 1>>("fft_small") && add_row<sgemm<128>>("matmul_small") &&
                   add_row<gemv>("matmul_vector") && add_row<batched>("matmul_batched") &&
                   add_row<sgemm<4096>>("matmul") && add_row<hgemm>("matmul_update_f16");

} // namespace
} // namespace bench
