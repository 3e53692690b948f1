// The operands and the answers of tests/numpy/make_library.py.
#pragma once

#include "support/numpy.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

namespace test {

// The shape and the type must be NumPy's. An error counts against the largest value.
template <class T, int Rank, class Space>
void compare_with_file(const std::string& name, const lz::array<T, Rank, Space>& result, int ulps) {
  INFO(name);
  const std::string path = numpy_case(name + ".npy");
  const auto expected = lz::load<T, Rank, lz::host>(path);
  REQUIRE(result.shape() == expected.shape());
  CHECK(contents(path).find(std::to_string(sizeof(T)) + "', 'fortran_order'") != std::string::npos);
  const auto got = widened(lz::to_vector(result));
  const auto wanted = widened(lz::to_vector(expected));
  long double largest = 0;
  for (const wide& each : wanted) {
    largest = std::isfinite(std::abs(each)) ? std::max(largest, std::abs(each)) : largest;
  }
  const long double allowed =
      largest * ulps *
      lz::detail::convert<double>(cuda::std::numeric_limits<lz::detail::real_t<T>>::epsilon());
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const bool is_right = std::isfinite(std::abs(wanted[i]))
                              ? std::abs(got[i] - wanted[i]) <= allowed
                              : agrees(got[i], wanted[i], 0, 0, lz::detail::complex_number<T>);
    wrong += is_right ? 0U : 1U;
  }
  CHECK(wrong == 0);
}

template <class Space>
struct library_cases {
  lz::array<double, 3, Space> a = (operand<double, 3>("a"));
  lz::array<double, 3, Space> b = (operand<double, 3>("b"));
  lz::array<lz::complex<double>, 3, Space> z = (operand<lz::complex<double>, 3>("z"));
  lz::array<int, 3, Space> n = (operand<int, 3>("n"));
  lz::array<int, 2, Space> i = (operand<int, 2>("i"));

  template <class T, int Rank>
  static auto operand(const std::string& name) {
    return lz::load<T, Rank, Space>(numpy_case("library/" + name + ".npy"));
  }
};

// A name without a folder is in library/.
template <class Space, class E>
void check_case(const std::string& name, const E& e, int ulps = 0) {
  compare_with_file(name.find('/') == std::string::npos ? "library/" + name : name,
                    lz::eval<Space>(e), ulps);
}

} // namespace test

/// Checks an array-like against the case of that name, to within that many units in the last place.
#define LAZULI_CASE(...) (test::check_case<Space>(__VA_ARGS__), test::note_compared(#__VA_ARGS__))
