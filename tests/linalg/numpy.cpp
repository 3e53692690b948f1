#include "support/library.hpp"

#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>

using lz::_, lz::astype, lz::axes, lz::fft_norm, lz::shape;
using c64 = lz::complex<float>;

LAZULI_PORTABLE_TEST("products agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("matmul", matmul(a, transpose(b(0))), 4);
  LAZULI_CASE("matmul.vector", matmul(astype<float>(a), astype<float>(b(0, 0))), 4);
  LAZULI_CASE("matmul.row", matmul(astype<c64>(z(0, _, 0)), astype<c64>(z)), 4);
  LAZULI_CASE("matmul.half", matmul(astype<lz::half>(a(0)), transpose(n(0))), 1);
}

LAZULI_PORTABLE_TEST("transforms agree with NumPy") {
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
  LAZULI_CASE("linalg/fftn", fftn(z, shape{3, 8}, axes(2, 0), fft_norm::ortho), 8);
  LAZULI_CASE("linalg/rfftn", rfftn(a), 8);
  LAZULI_CASE("linalg/rfftn.2", rfftn(a, shape{7, 3}, axes(2, 1), fft_norm::forward), 8);
  LAZULI_CASE("linalg/irfftn", irfftn(z), 8);
  LAZULI_CASE("linalg/irfftn.2", irfftn(z, shape{4, 7}, fft_norm::ortho), 8);
  LAZULI_CASE("linalg/hfft", hfft(z), 8);
  LAZULI_CASE("linalg/hfft.2", hfft(z, 7, 1, fft_norm::forward), 8);
  LAZULI_CASE("linalg/ihfft", ihfft(a, _, 1), 8);
  LAZULI_CASE("linalg/fftfreq", lz::fftfreq(7, 0.1));
  LAZULI_CASE("linalg/fftfreq.2", lz::fftfreq<float>(6));
  LAZULI_CASE("linalg/rfftfreq", lz::rfftfreq(6, 3));
  LAZULI_CASE("linalg/fftshift", fftshift(n));
  LAZULI_CASE("linalg/ifftshift", ifftshift(n, 1));
  LAZULI_CASE("linalg/ifftshift.2", ifftshift(n, axes(1, -1)));
}
