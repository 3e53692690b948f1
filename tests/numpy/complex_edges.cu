// The grids of tests/numpy/make_complex.py.
#include "support/numpy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>

namespace {

constexpr int ulps = 8;

// A quotient or a power is accurate as a whole, and its smaller part may be only noise.
enum class accurate : std::uint8_t { in_each_part, as_a_whole };

template <class Real>
bool same_part(long double got, long double wanted, long double scale, bool signs_count) {
  using limits = std::numeric_limits<Real>;
  if (!std::isfinite(wanted)) {
    return std::isnan(wanted) ? std::isnan(got) : got == wanted || (!signs_count && got == -wanted);
  }
  return std::abs(got - wanted) <= ulps * (limits::epsilon() * scale + limits::denorm_min()) &&
         (!signs_count || scale != std::abs(wanted) || std::signbit(got) == std::signbit(wanted));
}

template <class Real, class Space>
struct grid {
  using T = lz::complex<Real>;

  template <class Element = T>
  static lz::array<Element, 1, Space> load(const std::string& name) {
    return lz::load<Element, 1, Space>(
        test::numpy_case("complex/" + lz::detail::type_name<T>() + "." + name + ".npy"));
  }

  template <class E>
  void check(const std::string& name, const E& e, accurate how) const {
    compare(name, test::widened(lz::to_vector(e)),
            test::widened(lz::to_vector(load<typename E::value_type>(name))), how);
  }

  static void compare(const std::string& name, const std::vector<test::wide>& got,
                      const std::vector<test::wide>& wanted, accurate how) {
    const auto operand = [&](const char* of_divide, const char* of_pow) {
      return test::widened(lz::to_vector(load(name == "divide" ? of_divide
                                              : name == "pow"  ? of_pow
                                                               : "z")));
    };
    const auto first = operand("a", "base");
    const auto second = operand("b", "power");
    REQUIRE(got.size() == wanted.size());
    std::ostringstream wrong;
    for (std::size_t i = 0; i < got.size(); ++i) {
      const test::wide w = wanted[i];
      const bool whole =
          how == accurate::as_a_whole && !std::isnan(w.real()) && !std::isnan(w.imag());
      // Beside a part that has overflowed, the whole is at least the largest number.
      const long double size = std::min<long double>(std::abs(w), std::numeric_limits<Real>::max());
      // C leaves open the sign of what comes with or from a NaN. A part that underflows, as the
      // -y^2/2 of expm1(iy) does, keeps its sign only in extended precision.
      const bool underflows =
          (name == "expm1" && first[i].real() == 0 && w.real() == 0 && first[i].imag() != 0) ||
          (name == "divide" && size == 0 && std::abs(first[i]) != 0 &&
           std::isfinite(std::abs(second[i])));
      const bool signs_count = !underflows && !std::isnan(w.real()) && !std::isnan(w.imag()) &&
                               !std::isnan(first[i].real()) && !std::isnan(first[i].imag());
      const auto agrees = [&](long double x, long double y) {
        return same_part<Real>(x, y, whole ? size : std::abs(y), signs_count);
      };
      if (!agrees(got[i].real(), w.real()) || !agrees(got[i].imag(), w.imag())) {
        wrong << name << first[i] << second[i] << " is " << got[i] << ", not " << w << '\n';
      }
    }
    INFO(wrong.str().substr(0, 1500));
    CHECK(wrong.str().empty());
  }

  lz::array<T, 1, Space> a = load("z");
};

template <class Real, class Space>
void check_edges() {
  constexpr accurate parts = accurate::in_each_part;
  const grid<Real, Space> with;
  LAZULI_SAME_1(with, sqrt, parts);
  LAZULI_SAME_1(with, exp, parts);
  LAZULI_SAME_1(with, expm1, parts);
  LAZULI_SAME_1(with, log, parts);
  LAZULI_SAME_1(with, log1p, parts);
  LAZULI_SAME_1(with, log2, parts);
  LAZULI_SAME_1(with, log10, parts);
  LAZULI_SAME_1(with, sin, parts);
  LAZULI_SAME_1(with, cos, parts);
  LAZULI_SAME_1(with, tan, parts);
  LAZULI_SAME_1(with, asin, parts);
  LAZULI_SAME_1(with, acos, parts);
  LAZULI_SAME_1(with, atan, parts);
  LAZULI_SAME_1(with, sinh, parts);
  LAZULI_SAME_1(with, cosh, parts);
  LAZULI_SAME_1(with, tanh, parts);
  LAZULI_SAME_1(with, asinh, parts);
  LAZULI_SAME_1(with, acosh, parts);
  LAZULI_SAME_1(with, atanh, parts);
  LAZULI_SAME_1(with, abs, parts);
  LAZULI_SAME_1(with, sign, parts);
  LAZULI_SAME_1(with, round, parts);
  LAZULI_SAME_1(with, isnan, parts);
  LAZULI_SAME_1(with, isinf, parts);
  LAZULI_SAME_1(with, isfinite, parts);
  LAZULI_SAME_1(with, reciprocal, accurate::as_a_whole);
  LAZULI_SAME(with, "divide", divide(with.load("a"), with.load("b")), accurate::as_a_whole);
  LAZULI_SAME(with, "pow", pow(with.load("base"), with.load("power")), accurate::as_a_whole);
}

} // namespace

LAZULI_TEST("complex64 functions agree with NumPy at special and extreme values") {
  check_edges<float, Space>();
}

LAZULI_TEST("complex128 functions agree with NumPy at special and extreme values") {
  check_edges<double, Space>();
}
