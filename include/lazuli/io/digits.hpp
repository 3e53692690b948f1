// The decimal digits of one floating-point number.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/types.hpp>

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>

namespace lazuli::detail {

// A finite number as [-]whole.fraction, times 10 to the exponent.
struct decimal {
  std::string whole;
  std::string fraction;
  int exponent = 0;

  decimal& trim() {
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return *this;
  }

  // The same number with exponent 0, given one with a single digit before the point.
  [[nodiscard]] decimal positional() const {
    const std::string sign = whole.substr(0, whole.size() - 1);
    std::string digits = whole.back() + fraction;
    const auto places = static_cast<std::size_t>(std::abs(exponent));
    if (exponent < 0) {
      return {sign + "0", std::string(places - 1, '0') + digits};
    }
    digits.resize(digits.size() > places ? digits.size() : places + 1, '0');
    return {sign + digits.substr(0, places + 1), digits.substr(places + 1)};
  }

  [[nodiscard]] std::string exponent_text(std::size_t width = 2) const {
    const std::string digits = std::to_string(std::abs(exponent));
    return (exponent < 0 ? "e-" : "e+") +
           std::string(width > digits.size() ? width - digits.size() : 0, '0') + digits;
  }
};

template <class T, class... Format>
std::string chars_of(T x, Format... format) {
  char text[64];
  return {text, std::to_chars(text, text + sizeof(text), x, format...).ptr};
}

inline decimal split_decimal(const std::string& text) {
  const std::size_t e = text.find('e');
  const std::string mantissa = text.substr(0, e);
  const std::size_t point = mantissa.find('.');
  return {mantissa.substr(0, point), point == std::string::npos ? "" : mantissa.substr(point + 1),
          e == std::string::npos ? 0 : std::stoi(text.substr(e + 1))};
}

// The fewest digits that read back as the same T, with one of them before the point.
template <class T>
decimal shortest_decimal(double x) {
  if constexpr (narrow_float<T>) {
    for (int places = 0;; ++places) {
      const std::string text = chars_of(x, std::chars_format::scientific, places);
      double read = 0;
      std::from_chars(text.data(), text.data() + text.size(), read);
      if (convert<double>(convert<T>(read)) == x) {
        return split_decimal(text);
      }
    }
  } else {
    return split_decimal(chars_of(static_cast<T>(x), std::chars_format::scientific));
  }
}

} // namespace lazuli::detail
