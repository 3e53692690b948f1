// How these programs assert, with nothing but the standard library.
#pragma once

#include <lazuli/core.hpp>

#include <cmath>
#include <complex>
#include <source_location>
#include <stdexcept>
#include <string>
#include <vector>

namespace lz = lazuli;

inline void check(bool holds, std::source_location at = std::source_location::current()) {
  if (!holds) {
    throw std::logic_error(std::string(at.file_name()) + ":" + std::to_string(at.line()) +
                           ": not what the release gave");
  }
}

// Whether these are the elements in C order, to five digits.
template <lz::array_like E>
bool has(const E& e, const std::vector<double>& expected) {
  const auto found = lz::to_vector(e);
  bool same = found.size() == expected.size();
  for (std::size_t i = 0; same && i < found.size(); ++i) {
    same =
        std::abs(static_cast<double>(found[i]) - expected[i]) <= 1e-5 * (1 + std::abs(expected[i]));
  }
  return same;
}

template <class Error, class Action>
bool throws(const Action& action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

inline constexpr int no_gpu = 77;
