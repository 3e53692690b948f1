// The forward transform of one line on the host, in double.
#pragma once

#if __has_include(<kissfft/kissfft.hh>)

#include <kissfft/kissfft.hh>

#include <bit>
#include <complex>
#include <cstddef>
#include <numbers>
#include <vector>

namespace lazuli::detail {

// KISS FFT takes time in proportion to each prime factor of the length. With a large one, the
// transform is done as a convolution of a longer line (Bluestein, 1970).
class line_fft {
public:
  using value = std::complex<double>;

  explicit line_fft(std::size_t length)
      : line_(is_smooth(length) ? length : std::bit_ceil(2 * length - 1)), other_(line_.size()),
        library_(line_.size(), false) {
    if (line_.size() == length) {
      return;
    }
    for (std::size_t i = 0, square = 0; i < length;
         square = (square + 2 * i++ + 1) % (2 * length)) {
      const double half_turns = static_cast<double>(square) / static_cast<double>(length);
      chirp_.push_back(std::polar(1.0, -std::numbers::pi * half_turns));
      line_[i] = line_[(line_.size() - i) % line_.size()] =
          std::conj(chirp_[i]) / static_cast<double>(line_.size());
    }
    filter_.resize(line_.size());
    library_.transform(line_.data(), filter_.data());
  }

  // Where the caller puts the line.
  value* input() { return line_.data(); }

  const value* transform() {
    if (!chirp_.empty()) {
      for (std::size_t i = 0; i < line_.size(); ++i) {
        line_[i] = i < chirp_.size() ? line_[i] * chirp_[i] : 0;
      }
      library_.transform(line_.data(), other_.data());
      for (std::size_t i = 0; i < line_.size(); ++i) {
        line_[i] = std::conj(other_[i] * filter_[i]);
      }
    }
    library_.transform(line_.data(), other_.data());
    for (std::size_t i = 0; i < chirp_.size(); ++i) {
      other_[i] = std::conj(other_[i]) * chirp_[i];
    }
    return other_.data();
  }

private:
  // Up to this factor, the direct way is the faster.
  static constexpr std::size_t largest_factor = 47;

  static bool is_smooth(std::size_t length) {
    for (std::size_t factor = 2; factor <= largest_factor; ++factor) {
      while (length % factor == 0) {
        length /= factor;
      }
    }
    return length == 1;
  }

  std::vector<value> line_;
  std::vector<value> other_;
  kissfft<double> library_;
  std::vector<value> chirp_;
  std::vector<value> filter_;
};

} // namespace lazuli::detail

#endif
