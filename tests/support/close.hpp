// Compares floating-point results with expected ones.
#pragma once

#include "support/spaces.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

namespace test {

// The largest difference, relative to the expected value or to `floor` if that is larger.
template <class T>
double worst_error(const std::vector<T>& got, const std::vector<double>& wanted, double floor = 1) {
  REQUIRE(got.size() == wanted.size());
  double worst = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double error =
        std::abs(static_cast<double>(got[i]) - wanted[i]) / std::fmax(std::abs(wanted[i]), floor);
    worst = std::isnan(error) ? INFINITY : std::fmax(worst, error);
  }
  return worst;
}

} // namespace test
