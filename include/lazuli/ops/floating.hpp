// Functions of how a floating-point number is represented: rounding, class, sign and exponent.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <utility>

namespace lazuli {
namespace detail::fn {

enum class toward : std::uint8_t { nearest, below, above, zero };

template <toward Direction>
struct rounding
    : takes<kind::boolean, Direction == toward::nearest ? kind::complex : kind::floating> {
  template <class T>
  LAZULI_INLINE T operator()(T x) const {
    if constexpr (std::integral<T>) {
      return x;
    } else if constexpr (complex_number<T>) {
      return {std::rint(x.real()), std::rint(x.imag())};
    } else if constexpr (Direction == toward::nearest) {
      return std::rint(x);
    } else if constexpr (Direction == toward::below) {
      return std::floor(x);
    } else if constexpr (Direction == toward::above) {
      return std::ceil(x);
    } else {
      return std::trunc(x);
    }
  }
};

struct isnan : takes_floating {
  template <class T>
  LAZULI_INLINE bool operator()(T x) const {
    return std::isnan(cuda::std::real(x)) || std::isnan(cuda::std::imag(x));
  }
};

struct isinf : takes_floating {
  template <class T>
  LAZULI_INLINE bool operator()(T x) const {
    return std::isinf(cuda::std::real(x)) || std::isinf(cuda::std::imag(x));
  }
};

struct isfinite : takes_floating {
  template <class T>
  LAZULI_INLINE bool operator()(T x) const {
    return std::isfinite(cuda::std::real(x)) && std::isfinite(cuda::std::imag(x));
  }
};

struct signbit : takes_real_floating {
  template <class T>
  LAZULI_INLINE bool operator()(T x) const {
    return std::signbit(x);
  }
};

struct fabs : takes_real_floating {
  template <class T>
  LAZULI_INLINE T operator()(T x) const {
    return std::fabs(x);
  }
};

struct copysign : takes_real_floating {
  template <class T>
  LAZULI_INLINE T operator()(T x, T sign) const {
    return std::copysign(x, sign);
  }
};

// Steps among the values of Stored, which may be fewer than those of the type it is computed in.
template <class Stored>
struct nextafter {
  template <class T>
  LAZULI_INLINE T operator()(T from, T to) const {
    if constexpr (narrow_float<Stored>) {
      const auto start = convert<Stored>(from);
      from = convert<float>(start);
      if (!(from < to || from > to)) {
        return from == to ? to : from + to;
      }
      const int bits = from == 0 ? (to < 0 ? 0x8000 : 0) : same_bits<std::uint16_t>(start);
      const bool outward = from == 0 || (from < to) == (from > 0);
      return convert<float>(
          same_bits<Stored>(static_cast<std::uint16_t>(bits + (outward ? 1 : -1))));
    } else {
      return std::nextafter(from, to);
    }
  }
};

template <class T>
struct ldexp {
  template <class X, class N>
  LAZULI_INLINE T operator()(X x, N exponent) const {
    constexpr int limit = 1 << 16; // already takes any number to 0 or infinity
    const int clamped = exactly_less(limit, exponent)    ? limit
                        : exactly_less(exponent, -limit) ? -limit
                                                         : static_cast<int>(exponent);
    return std::ldexp(convert<T>(x), clamped);
  }
};

} // namespace detail::fn

/// Integers stay as they are. `round` takes halves to the even neighbour.
LAZULI_UNARY(round, rounding<detail::fn::toward::nearest>)
LAZULI_UNARY(floor, rounding<detail::fn::toward::below>)
LAZULI_UNARY(ceil, rounding<detail::fn::toward::above>)
LAZULI_UNARY(trunc, rounding<detail::fn::toward::zero>)

LAZULI_UNARY(isnan, isnan)
LAZULI_UNARY(isinf, isinf)
LAZULI_UNARY(isfinite, isfinite)
LAZULI_UNARY(signbit, signbit)
LAZULI_UNARY(fabs, fabs)
LAZULI_BINARY(copysign, copysign)

/// The next value of the result's type after `from`, in the direction of `to`.
template <class A, class B>
  requires operands<A, B>
auto nextafter(A&& from, B&& to) {
  if constexpr (detail::check_operands<detail::takes_real, detail::common_t<A, B>>()) {
    using T = detail::at_least_t<detail::common_t<A, B>, detail::kind::floating>;
    return detail::apply_to_nodes<detail::fn::nextafter<T>, T>(
        detail::operand_node<T>(std::forward<A>(from)),
        detail::operand_node<T>(std::forward<B>(to)));
  }
}

/// `x` times 2 to the power of an integer. The exponent has no say in the result's type.
template <class X, class N>
  requires operands<X, N>
auto ldexp(X&& x, N&& exponent) {
  using integers = detail::takes<detail::kind::boolean, detail::kind::integer>;
  if constexpr (detail::check_operands<detail::takes_real, detail::common_t<X>>() &&
                detail::check_operands<integers, detail::common_t<N>>()) {
    using T = detail::at_least_t<detail::common_t<X>, detail::kind::floating>;
    return detail::map_expression<T>(
        detail::fn::ldexp<detail::compute_t<T>>{}, detail::operand_node<T>(std::forward<X>(x)),
        detail::operand_node<detail::common_t<N>>(std::forward<N>(exponent)));
  }
}

} // namespace lazuli
