// A transform of any kind and length on the host, from a library's forward transform of complex
// numbers.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/linalg/fft_job.hpp>

#include <algorithm>
#include <bit>
#include <complex>
#include <cstddef>
#include <numbers>
#include <vector>

namespace lazuli::detail {

// A library takes time in proportion to each prime factor of the length, or leaves its vector
// instructions.
inline bool has_large_factor(index_t length) {
  constexpr index_t largest_fast_factor = 47;
  for (index_t factor = 2; factor <= largest_fast_factor; ++factor) {
    while (length % factor == 0) {
      length /= factor;
    }
  }
  return length > 1;
}

// `Forward` is made from a length, and has `transform(from, to)` on its `value`s. With a large
// factor, the transform is done as a convolution of a longer line (Bluestein, 1970). An inverse
// transform is a forward one between two conjugations.
template <class Real, class Forward>
class complex_line {
public:
  static constexpr const char* name = Forward::name;

  complex_line(fft_kind kind, index_t length)
      : kind_(kind), length_(length), line_(padded(length)), other_(line_.size()),
        forward_(std::ssize(line_)) {
    const index_t size = std::ssize(line_);
    if (size == length) {
      return;
    }
    value* const line = line_.data();
    for (index_t i = 0, square = 0; i < length; square = (square + 2 * i++ + 1) % (2 * length)) {
      const auto turn = std::polar(1.0, -std::numbers::pi * static_cast<double>(square) /
                                            static_cast<double>(length));
      chirp_.emplace_back(turn);
      line[i] = line[(size - i) % size] = value(std::conj(turn) / static_cast<double>(size));
    }
    filter_.resize(line_.size());
    forward_.transform(line, filter_.data());
  }

  void run(const void* from, void* to) {
    read(from, line_.data());
    if (!chirp_.empty()) {
      multiply<false>(line_, chirp_, line_);
      std::fill(line_.begin() + length_, line_.end(), value{});
      forward_.transform(line_.data(), other_.data());
      multiply<false>(other_, filter_, line_);
      std::transform(line_.begin(), line_.end(), line_.begin(),
                     [](value z) { return std::conj(z); });
    }
    forward_.transform(line_.data(), other_.data());
    multiply<true>(other_, chirp_, other_);
    write(other_.data(), to);
  }

private:
  using value = typename Forward::value;
  using values = std::vector<value>;

  static std::size_t padded(index_t length) {
    if (!has_large_factor(length)) {
      return static_cast<std::size_t>(length);
    }
    const auto times = [&](index_t odd) {
      return static_cast<std::size_t>(odd) *
             std::bit_ceil(static_cast<std::size_t>(divide_up(2 * length - 1, odd)));
    };
    return std::min({times(1), times(3), times(5)});
  }

  // Without the checks for infinities of `*`, which keep a loop from being vectorised.
  template <bool Conjugates>
  static void multiply(const values& from, const values& factors, values& to) {
    for (std::size_t i = 0; i < factors.size(); ++i) {
      const auto x = from[i].real();
      const auto y = Conjugates ? -from[i].imag() : from[i].imag();
      to[i] = {x * factors[i].real() - y * factors[i].imag(),
               x * factors[i].imag() + y * factors[i].real()};
    }
  }

  void read(const void* from, value* line) const {
    const auto at = [&](index_t i) {
      return convert<value>(static_cast<const complex<Real>*>(from)[i]);
    };
    for (index_t i = 0; i < length_; ++i) {
      switch (kind_) {
      case fft_kind::forward: line[i] = at(i); break;
      case fft_kind::inverse: line[i] = std::conj(at(i)); break;
      case fft_kind::from_real: line[i] = static_cast<const Real*>(from)[i]; break;
      case fft_kind::to_real:
        line[i] = i == 0 || 2 * i == length_
                      ? value(at(i).real())
                      : (2 * i < length_ ? std::conj(at(i)) : at(length_ - i));
        break;
      }
    }
  }

  void write(const value* line, void* to) const {
    const index_t count = kind_ == fft_kind::from_real ? length_ / 2 + 1 : length_;
    for (index_t i = 0; i < count; ++i) {
      if (kind_ == fft_kind::to_real) {
        static_cast<Real*>(to)[i] = static_cast<Real>(line[i].real());
      } else {
        static_cast<complex<Real>*>(to)[i] =
            convert<complex<Real>>(kind_ == fft_kind::inverse ? std::conj(line[i]) : line[i]);
      }
    }
  }

  fft_kind kind_;
  index_t length_;
  values line_;
  values other_;
  Forward forward_;
  values chirp_;
  values filter_;
};

} // namespace lazuli::detail
