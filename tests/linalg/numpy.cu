#include "support/library.hpp"

#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>

using lz::_, lz::astype, lz::fft_norm;
using c64 = lz::complex<float>;

LAZULI_TEST("products agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("matmul", matmul(a, transpose(b(0))), 4);
  LAZULI_CASE("matmul.vector", matmul(astype<float>(a), astype<float>(b(0, 0))), 4);
  LAZULI_CASE("matmul.row", matmul(astype<c64>(z(0, _, 0)), astype<c64>(z)), 4);
  LAZULI_CASE("matmul.half", matmul(astype<lz::half>(a(0)), transpose(n(0))), 1);
}

LAZULI_TEST("transforms agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  const auto single = lz::eval(astype<c64>(z));
  LAZULI_CASE("fft", fft(z), 8);
  LAZULI_CASE("ifft", ifft(z), 8);
  LAZULI_CASE("rfft", rfft(a), 8);
  LAZULI_CASE("irfft", irfft(z), 8);
  LAZULI_CASE("fft.ortho", fft(single, 101, 1, fft_norm::ortho), 8);
  LAZULI_CASE("ifft.ortho", ifft(single, 101, 1, fft_norm::ortho), 8);
  LAZULI_CASE("rfft.ortho", rfft(astype<float>(a), 101, 1, fft_norm::ortho), 8);
  LAZULI_CASE("irfft.ortho", irfft(single, 101, 1, fft_norm::ortho), 8);
  LAZULI_CASE("fft.forward", fft(n, 3, 0, fft_norm::forward), 8);
  LAZULI_CASE("fftn", fftn(reshape(a, 2, 2, 5, 3, 2)), 8);
  LAZULI_CASE("ifftn", ifftn(z, lz::axes(2, 0)), 8);
}
