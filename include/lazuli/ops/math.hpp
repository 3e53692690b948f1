// Exponentials, logarithms, trigonometry and special functions, from the accurate math library of
// each space. Integers give `double`.
#pragma once

#include <lazuli/backend/host/vector_math.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/complex_math.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>

// The functor for `std::name`.
#define LAZULI_REAL_MATH(name)                                                                     \
  namespace detail::fn {                                                                           \
  struct name : at_high_cost<takes_real_floating> {                                                \
    template <class... T>                                                                          \
    LAZULI_INLINE auto operator()(T... x) const {                                                  \
      return std::name(x...);                                                                      \
    }                                                                                              \
  };                                                                                               \
  }

// The functor and the public function for a `std::name` that `complex_math` extends to complex
// numbers.
#define LAZULI_MATH(name)                                                                          \
  namespace detail::fn {                                                                           \
  struct name : at_high_cost<takes_floating> {                                                     \
    template <std::floating_point T>                                                               \
    LAZULI_INLINE T operator()(T x) const {                                                        \
      return std::name(x);                                                                         \
    }                                                                                              \
    template <class T>                                                                             \
    LAZULI_INLINE complex<T> operator()(complex<T> z) const {                                      \
      return complex_math::name(z);                                                                \
    }                                                                                              \
  };                                                                                               \
  }                                                                                                \
  LAZULI_UNARY(name, name)

namespace lazuli {

LAZULI_MATH(sqrt)
LAZULI_MATH(exp)
LAZULI_MATH(expm1)
LAZULI_MATH(log)
LAZULI_MATH(log1p)
LAZULI_MATH(log2)
LAZULI_MATH(log10)
LAZULI_MATH(sin)
LAZULI_MATH(cos)
LAZULI_MATH(tan)
LAZULI_MATH(asin)
LAZULI_MATH(acos)
LAZULI_MATH(atan)
LAZULI_MATH(sinh)
LAZULI_MATH(cosh)
LAZULI_MATH(tanh)
LAZULI_MATH(asinh)
LAZULI_MATH(acosh)
LAZULI_MATH(atanh)

LAZULI_REAL_MATH(cbrt)
LAZULI_REAL_MATH(exp2)
LAZULI_REAL_MATH(erf)
LAZULI_REAL_MATH(erfc)
LAZULI_REAL_MATH(atan2)

namespace detail::fn {

struct hypot : at_high_cost<takes_real_floating> {
  template <class T>
  LAZULI_INLINE T operator()(T x, T y) const {
    return complex_math::hypot(x, y);
  }
};

struct rsqrt : at_high_cost<takes_real_floating> {
  template <class T>
  LAZULI_INLINE T operator()(T x) const {
#ifdef __CUDA_ARCH__
    return ::rsqrt(x);
#else
    return 1 / std::sqrt(x);
#endif
  }
};

struct lgamma : at_high_cost<takes_real_floating> {
  template <class T>
  LAZULI_INLINE T operator()(T x) const {
#ifdef __CUDA_ARCH__
    return std::lgamma(x);
#else
    int sign = 0; // std::lgamma writes it to a global variable, on which threads would race
    return static_cast<T>(::lgamma_r(x, &sign));
#endif
  }
};

struct logaddexp : at_high_cost<takes_real_floating> {
  template <class T>
  LAZULI_INLINE T operator()(T a, T b) const {
    const T gap = a == b ? T{0} : std::fabs(a - b); // equal infinities have no difference
    return (a < b ? b : a) + std::log1p(std::exp(-gap));
  }
};

} // namespace detail::fn

LAZULI_UNARY(cbrt, cbrt)
LAZULI_UNARY(rsqrt, rsqrt)
LAZULI_UNARY(exp2, exp2)
LAZULI_UNARY(erf, erf)
LAZULI_UNARY(erfc, erfc)
LAZULI_UNARY(lgamma, lgamma)
LAZULI_BINARY(atan2, atan2)
LAZULI_BINARY(hypot, hypot)
LAZULI_BINARY(logaddexp, logaddexp)

// `arguments` has a v for each, as in libmvec's names.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot take them
#define LAZULI_VECTOR_FORM_OF(name, type, arguments, suffix, narrow, middle, wide)                 \
  template <>                                                                                      \
  struct vector_form<fn::name, type> : libmvec_form<vector_form<fn::name, type>> {                 \
    static void sse() asm("_ZGVbN" #narrow #arguments "_" #name suffix);                           \
    static void avx2() asm("_ZGVdN" #middle #arguments "_" #name suffix);                          \
    static void avx512() asm("_ZGVeN" #wide #arguments "_" #name suffix);                          \
  };
// NOLINTEND(bugprone-macro-parentheses)
#define LAZULI_VECTOR_FORM(name, arguments)                                                        \
  LAZULI_VECTOR_FORM_OF(name, float, arguments, "f", 4, 8, 16)                                     \
  LAZULI_VECTOR_FORM_OF(name, double, arguments, "", 2, 4, 8)

namespace detail {

template <class F, class T>
struct vector_form<converting<F, T>, T> : vector_form<F, T> {};

#if LAZULI_LIBMVEC >= 22
template <std::floating_point T>
struct vector_form<fn::sqrt, T> : vector_root {};

LAZULI_VECTOR_FORM(exp, v)
LAZULI_VECTOR_FORM(log, v)
LAZULI_VECTOR_FORM(sin, v)
LAZULI_VECTOR_FORM(cos, v)
#endif
#if LAZULI_LIBMVEC >= 35
// log10 is left out: its vector form is not exact at powers of ten.
LAZULI_VECTOR_FORM(expm1, v)
LAZULI_VECTOR_FORM(exp2, v)
LAZULI_VECTOR_FORM(log1p, v)
LAZULI_VECTOR_FORM(log2, v)
LAZULI_VECTOR_FORM(tan, v)
LAZULI_VECTOR_FORM(asin, v)
LAZULI_VECTOR_FORM(acos, v)
LAZULI_VECTOR_FORM(atan, v)
LAZULI_VECTOR_FORM(sinh, v)
LAZULI_VECTOR_FORM(cosh, v)
LAZULI_VECTOR_FORM(tanh, v)
LAZULI_VECTOR_FORM(asinh, v)
LAZULI_VECTOR_FORM(acosh, v)
LAZULI_VECTOR_FORM(atanh, v)
LAZULI_VECTOR_FORM(cbrt, v)
LAZULI_VECTOR_FORM(erf, v)
LAZULI_VECTOR_FORM(erfc, v)
LAZULI_VECTOR_FORM(atan2, vv)
LAZULI_VECTOR_FORM(hypot, vv)
#endif

} // namespace detail
} // namespace lazuli

#undef LAZULI_VECTOR_FORM
#undef LAZULI_VECTOR_FORM_OF
#undef LAZULI_MATH
#undef LAZULI_REAL_MATH
