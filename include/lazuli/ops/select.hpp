// Functions that choose between their operands.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>
#include <utility>

namespace lazuli {
namespace detail::fn {

template <class T>
LAZULI_INLINE bool is_nan(T x) {
  if constexpr (std::floating_point<T>) {
    return std::isnan(x);
  } else {
    return false;
  }
}

struct maximum : takes_real {
  template <class T>
  LAZULI_INLINE T operator()(T a, T b) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::same_as<T, float>) { // one instruction in place of three
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
    }
#endif
    return a > b || fn::is_nan(a) ? a : b;
  }
};

struct minimum : takes_real {
  template <class T>
  LAZULI_INLINE T operator()(T a, T b) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (std::same_as<T, float>) { // one instruction in place of three
      asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
    }
#endif
    return a < b || fn::is_nan(a) ? a : b;
  }
};

struct clip : takes_real {
  template <class T>
  LAZULI_INLINE T operator()(T x, T low, T high) const {
    return minimum{}(maximum{}(x, low), high);
  }
};

template <class T>
struct where {
  template <class Condition, class A, class B>
  LAZULI_INLINE T operator()(const Condition& condition, const A& a, const B& b) const {
    return detail::convert<bool>(condition) ? detail::convert<T>(a) : detail::convert<T>(b);
  }
};

} // namespace detail::fn

/// A NaN on either side gives NaN.
LAZULI_BINARY(maximum, maximum)
LAZULI_BINARY(minimum, minimum)

/// `minimum(maximum(x, low), high)`.
template <class X, class Low, class High>
  requires operands<X, Low, High>
auto clip(X&& x, Low&& low, High&& high) {
  return detail::apply<detail::fn::clip>(std::forward<X>(x), std::forward<Low>(low),
                                         std::forward<High>(high));
}

/// `a` where the condition is not zero, and `b` elsewhere. Both may be evaluated everywhere.
template <class Condition, class A, class B>
  requires operands<Condition, A, B>
auto where(Condition&& condition, A&& a, B&& b) {
  using T = detail::common_t<A, B>;
  using computed = detail::compute_t<T>;
  return detail::map_expression<T>(detail::fn::where<computed>{},
                                   detail::operand_node<bool>(std::forward<Condition>(condition)),
                                   detail::operand_node<computed>(std::forward<A>(a)),
                                   detail::operand_node<computed>(std::forward<B>(b)));
}

} // namespace lazuli
