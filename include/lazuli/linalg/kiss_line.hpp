// The transform of one line on the host by KISS FFT, in double.
#pragma once

#if __has_include(<kissfft/kissfft.hh>)

#include <lazuli/linalg/complex_line.hpp>

#include <kissfft/kissfft.hh>

#include <complex>
#include <cstddef>

namespace lazuli::detail {

struct kiss_forward : kissfft<double> {
  using value = std::complex<double>;
  static constexpr const char* name = "KISS FFT";

  explicit kiss_forward(index_t length) : kissfft(static_cast<std::size_t>(length), false) {}
};

template <class Real>
class kiss_line : public complex_line<Real, kiss_forward> {
  using kiss_line::complex_line::complex_line;
};

} // namespace lazuli::detail

#endif
