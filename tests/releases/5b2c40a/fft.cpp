// The target lazuli::fft.
#include "check.hpp"

#include <lazuli/fft.hpp>

int main() {
  const lz::host_array<double, 2> a{{1, 2}, {3, 4}};
  check(has(real(lz::fft(a)), {3, -1, 7, -1}) && has(real(lz::ifft(a, lz::_, 0)), {2, 3, -1, -1}));
  check(has(real(lz::fft(a, 1, 1, lz::fft_norm::backward)), {1, 3}));
  check(has(lz::irfft(square(lz::rfft(a[0], 3)), 3), {1, 4, 4}));
  check(has(real(lz::fftn(a, lz::fft_norm::ortho)), {5, -1, -2, 0}));
  check(has(real(lz::ifftn(a, lz::axes(0), lz::fft_norm::forward)), {4, 6, -2, -2}));
}
