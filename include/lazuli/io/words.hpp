// Numbers as NumPy writes them: alone, or as words of one width for the elements of an array.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/io/digits.hpp>

#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace lazuli::detail {

// What printing needs to know of a floating type.
struct float_style {
  decimal (*shortest)(double);
  double (*rounded)(double);
  double array_limit; // from which scientific notation is used
  double scalar_limit;
};

template <class T>
inline constexpr float_style style_of{shortest_decimal<T>,
                                      [](double x) { return convert<double>(convert<T>(x)); },
                                      sizeof(T) == 2 ? 1e3 : (sizeof(T) == 4 ? 1e6 : 1e8),
                                      sizeof(T) == 2 ? 1e3 : (sizeof(T) == 4 ? 1e6 : 1e16)};

inline std::size_t longer(std::size_t width, const std::string& text) {
  return text.size() > width ? text.size() : width;
}

inline void align_right(std::vector<std::string>& words) {
  std::size_t width = 0;
  for (const std::string& word : words) {
    width = longer(width, word);
  }
  for (std::string& word : words) {
    word.insert(0, width - word.size(), ' ');
  }
}

inline std::string plus_unless_negative(double x, bool wanted) {
  return wanted && (std::isnan(x) || !std::signbit(x)) ? "+" : "";
}

inline const char* special_text(double x) {
  return std::isnan(x) ? "nan" : (x < 0 ? "-inf" : "inf");
}

inline bool needs_exponents(const std::vector<double>& values, const float_style& style) {
  double least = HUGE_VAL;
  double most = 0;
  for (const double x : values) {
    if (std::isfinite(x) && x != 0) {
      least = std::fmin(least, std::fabs(x));
      most = std::fmax(most, std::fabs(x));
    }
  }
  return most >= style.array_limit || least < style.rounded(1e-4) ||
         style.rounded(most / least) > 1e3;
}

inline std::vector<std::string> float_words(const std::vector<double>& values,
                                            const float_style& style, bool always_signed) {
  constexpr int precision = 8;
  const bool scientific = needs_exponents(values, style);
  const auto notation = scientific ? std::chars_format::scientific : std::chars_format::fixed;
  const auto digits_of = [&](double x) {
    const decimal exact = scientific ? style.shortest(x) : style.shortest(x).positional();
    return exact.fraction.size() <= precision
               ? exact
               : split_decimal(chars_of(x, notation, precision)).trim();
  };

  std::size_t places = 0;
  std::size_t exponent_width = 0;
  for (const double x : values) {
    if (std::isfinite(x)) {
      const decimal digits = digits_of(x);
      places = longer(places, digits.fraction);
      exponent_width = longer(exponent_width, digits.exponent_text().substr(2));
    }
  }

  std::vector<std::string> words;
  for (const double x : values) {
    std::string& word = words.emplace_back(plus_unless_negative(x, always_signed));
    if (!std::isfinite(x)) {
      word += special_text(x);
      continue;
    }
    decimal digits = digits_of(x);
    if (scientific && digits.fraction.size() < places) {
      digits = split_decimal(chars_of(x, notation, static_cast<int>(places)));
    }
    digits.fraction.resize(places, ' ');
    word += digits.whole + "." + digits.fraction +
            (scientific ? digits.exponent_text(exponent_width) : "");
  }
  align_right(words);
  return words;
}

template <number T>
std::vector<std::string> words_of(std::span<const T> values) {
  std::vector<std::string> words;
  if constexpr (std::integral<T>) {
    for (const T x : values) {
      words.push_back(std::same_as<T, bool> ? (x != T{} ? " True" : "False") : std::to_string(+x));
    }
    align_right(words);
  } else {
    std::vector<double> parts[2];
    for (const T x : values) {
      const auto z = convert<complex<double>>(x);
      parts[0].push_back(z.real());
      parts[1].push_back(z.imag());
    }
    words = float_words(parts[0], style_of<real_t<T>>, false);
    if constexpr (complex_number<T>) {
      std::vector<std::string> imaginary = float_words(parts[1], style_of<real_t<T>>, true);
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] += imaginary[i].insert(imaginary[i].find_last_not_of(' ') + 1, 1, 'j');
      }
    }
  }
  return words;
}

// `whole_suffix` follows a number that has no fraction and no exponent.
inline std::string float_text(double x, const float_style& style, const char* whole_suffix) {
  if (!std::isfinite(x)) {
    return special_text(x);
  }
  const bool scientific = x != 0 && (std::fabs(x) >= style.scalar_limit || std::fabs(x) < 1e-4);
  const decimal digits = scientific ? style.shortest(x) : style.shortest(x).positional();
  const std::string fraction = digits.fraction.empty() ? "" : "." + digits.fraction;
  if (scientific) {
    return digits.whole + fraction + digits.exponent_text();
  }
  return digits.whole + (fraction.empty() ? whole_suffix : fraction);
}

template <number T>
std::string scalar_text(T x) {
  if constexpr (std::same_as<T, bool>) {
    return x ? "True" : "False";
  } else if constexpr (std::integral<T>) {
    return std::to_string(+x);
  } else if constexpr (!complex_number<T>) {
    return float_text(convert<double>(x), style_of<T>, ".0");
  } else {
    std::string imaginary = float_text(x.imag(), style_of<real_t<T>>, "") + "j";
    if (x.real() == 0 && !std::signbit(x.real())) {
      return imaginary;
    }
    return "(" + float_text(x.real(), style_of<real_t<T>>, "") +
           plus_unless_negative(x.imag(), true) + imaginary + ")";
  }
}

} // namespace lazuli::detail
