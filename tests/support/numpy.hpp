// Compares results with those that tests/numpy/make_cases.py has written.
#pragma once

#include "support/spaces.hpp"

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace test {

inline std::string numpy_case(const std::string& name) {
  const char* folder = std::getenv("LAZULI_NUMPY_CASES"); // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) {
    SKIP("NumPy 2.3 or later, or SciPy, is not installed");
  }
  return folder + ("/" + name);
}

// Tells tests/numpy/check_coverage.py the source of an expression that has been compared.
inline void note_compared(const char* source) {
  if (const char* log = std::getenv("LAZULI_NUMPY_LOG")) { // NOLINT(concurrency-mt-unsafe)
    std::ofstream(log, std::ios::app) << source << '\n';
  }
}

inline std::string contents(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// Exact for every element type.
using wide = std::complex<long double>;

template <class T>
std::vector<wide> widened(const std::vector<T>& values) {
  std::vector<wide> result;
  for (const T x : values) {
    if constexpr (std::integral<T>) {
      result.emplace_back(static_cast<long double>(x));
    } else {
      const auto z = lz::detail::convert<lz::complex<double>>(x);
      result.emplace_back(z.real(), z.imag());
    }
  }
  return result;
}

// Real NaNs, infinities and the signs of zeros must match; of complex ones, only that they occur.
inline bool agrees(wide got, wide wanted, long double tolerance, long double tiny,
                   bool is_complex) {
  if (!std::isfinite(std::abs(wanted))) {
    return is_complex ? !std::isfinite(std::abs(got))
                      : got == wanted || (std::isnan(got.real()) && std::isnan(wanted.real()));
  }
  if (tolerance == 0 && !is_complex) {
    return got == wanted && std::signbit(got.real()) == std::signbit(wanted.real());
  }
  return std::abs(got - wanted) <= tolerance * (std::abs(wanted) + tiny);
}

// The operands `a` and `b` of type T, and a check of each function of them.
template <class T, class Space>
struct against_numpy {
  lz::array<T, 1, Space> a = lz::load<T, 1, Space>(file("a"));
  lz::array<T, 1, Space> b = lz::load<T, 1, Space>(file("b"));

  static std::string file(const std::string& name) {
    return numpy_case("functions/" + lz::detail::type_name<T>() + "." + name + ".npy");
  }

  template <class E>
  void check(const std::string& name, const E& e, int ulps) const {
    compare(name, lz::eval(e), ulps);
  }

  template <class R>
  void compare(const std::string& name, const lz::array<R, 1, Space>& result, int ulps) const {
    using limits = cuda::std::numeric_limits<lz::detail::real_t<R>>;
    const auto epsilon = lz::detail::convert<double>(limits::epsilon());
    const auto tiny = lz::detail::convert<double>(limits::min());
    const auto got = widened(lz::to_vector(result));
    const auto wanted = widened(lz::to_vector(lz::load<R, 1, lz::host>(file(name))));
    const auto first = widened(lz::to_vector(a));
    const auto second = widened(lz::to_vector(b));
    REQUIRE(got.size() == wanted.size());
    std::size_t i = 0;
    while (i < got.size() &&
           agrees(got[i], wanted[i], ulps * epsilon, tiny, lz::detail::complex_number<T>)) {
      ++i;
    }
    if (i < got.size()) {
      FAIL_CHECK(file(name) << ": " << first[i] << " and " << second[i] << " give " << got[i]
                            << ", not " << wanted[i] << ", off by " << got[i] - wanted[i]);
    } else {
      SUCCEED();
    }
  }
};

} // namespace test

/// Checks an expression against the case of that name, to within that many units in the last place.
#define LAZULI_SAME(with, name, e, ulps) ((with).check(name, e, ulps), test::note_compared(#e))

/// The same for a function of one or two operands.
#define LAZULI_SAME_1(with, name, ulps) LAZULI_SAME(with, #name, lz::name((with).a), ulps)
#define LAZULI_SAME_2(with, name, ulps) LAZULI_SAME(with, #name, lz::name((with).a, (with).b), ulps)
