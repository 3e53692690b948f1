// cuBLAS and cuFFT follow the current stream, and go into graphs.
#include "support/spaces.hpp"

#ifdef __CUDACC__

#include "support/stall.hpp"

#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>

#include <thread>

using c64 = lz::complex<float>;

TEST_CASE("products and transforms are ordered between streams (device)", "[device][ordering]") {
  test::need_gpu();
  lz::device_array<float, 2> a = lz::zeros<float>(64, 64);
  lz::device_array<float, 2> product = matmul(a, a);
  lz::device_array<c64, 2> spectrum = rfft(product);
  const lz::stream first;
  const lz::stream second;
  test::twice([&](bool tells) {
    test::on(first, [&] {
      test::stall();
      a = tells ? 2 : 1;
      product = matmul(a, a);
    });
    test::on(second, [&] { spectrum = rfft(product); });
    CHECK(spectrum(5, 0).item() == c64(tells ? 16384 : 4096));
  });
}

TEST_CASE("a graph keeps its plans and workspaces (device)", "[device]") {
  test::need_gpu();
  lz::device_array<float, 2> a = lz::zeros<float>(8, 4099);
  lz::device_array<float, 2> out(8, 8);
  lz::graph steps;
  std::thread([&] {
    steps = lz::graph::capture([&] {
      a += 1;
      out = matmul(irfft(rfft(a), 4099), transpose(a));
    });
  }).join();
  const lz::graph outer = lz::graph::capture([&] { steps.launch(); });
  a = 1;
  outer.launch();
  CHECK(allclose(out, 4 * 4099, 1e-4));
}

TEST_CASE("the plans for cuFFT are bounded in number (device)", "[device]") {
  test::need_gpu();
  const lz::device_array<c64> ones = lz::ones<c64>(50);
  lz::device_array<c64, 2> out = lz::zeros<c64>(50, 50);
  for (int n = 1; n <= 50; ++n) {
    out(n - 1, lz::slice(n)) = fft(ones, n);
  }
  lz::detail::cufft_plans spare(0);
  CHECK(lz::detail::thread_cache_or(spare).size() == 32);
  CHECK(allclose(out(lz::_, 0), lz::arange(1, 51)));
}

#endif
