// Exponentials, logarithms, trigonometry and special functions, from the accurate math library of
// each space. Integers give `double`.
#pragma once

#include <lazuli/backend/host/vector_math.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/math.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>

namespace lazuli {

LAZULI_UNARY(sqrt, sqrt)
LAZULI_UNARY(exp, exp)
LAZULI_UNARY(expm1, expm1)
LAZULI_UNARY(log, log)
LAZULI_UNARY(log1p, log1p)
LAZULI_UNARY(log2, log2)
LAZULI_UNARY(log10, log10)
LAZULI_UNARY(sin, sin)
LAZULI_UNARY(cos, cos)
LAZULI_UNARY(tan, tan)
LAZULI_UNARY(asin, asin)
LAZULI_UNARY(acos, acos)
LAZULI_UNARY(atan, atan)
LAZULI_UNARY(sinh, sinh)
LAZULI_UNARY(cosh, cosh)
LAZULI_UNARY(tanh, tanh)
LAZULI_UNARY(asinh, asinh)
LAZULI_UNARY(acosh, acosh)
LAZULI_UNARY(atanh, atanh)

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
