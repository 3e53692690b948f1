// The rules that give an operation its element type.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/base/types.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace lazuli::detail {

// Stands for a C++ scalar in a promotion: it counts for its kind, not for its size.
template <class T>
struct weak {
  using type = std::conditional_t<std::same_as<T, long double>, double,
                                  std::conditional_t<complex_number<T>, compute_t<T>, T>>;
};

template <class A, class B>
using wider_t = std::conditional_t<(sizeof(A) < sizeof(B)), B, A>;

template <class Signed, class Unsigned>
struct holds_both {
  static_assert(sizeof(Unsigned) < 8, "lazuli: no integer type holds both uint64 and a signed "
                                      "type; convert one operand with lz::astype");
  using type = wider_t<
      Signed,
      std::conditional_t<sizeof(Unsigned) == 1, std::int16_t,
                         std::conditional_t<sizeof(Unsigned) == 2, std::int32_t, std::int64_t>>>;
};

template <class A, class B>
constexpr auto promote_arrays() {
  if constexpr (std::same_as<A, B>) {
    return std::type_identity<A>{};
  } else if constexpr (kind_of<A> < kind_of<B>) {
    return promote_arrays<B, A>();
  } else if constexpr (kind_of<A> == kind::other) {
    static_assert(never<A>, "lazuli: a struct has no common type with another element type");
    return std::type_identity<A>{};
  } else if constexpr (kind_of<A> == kind::complex && kind_of<B> >= kind::floating) {
    return std::type_identity<complex<wider_t<real_t<A>, real_t<B>>>>{};
  } else if constexpr (kind_of<A> != kind_of<B>) {
    return std::type_identity<A>{};
  } else if constexpr (narrow_float<A> && narrow_float<B>) {
    return std::type_identity<float>{};
  } else if constexpr (kind_of<A> == kind::floating || std::is_signed_v<A> == std::is_signed_v<B>) {
    return std::type_identity<wider_t<A, B>>{};
  } else if constexpr (std::is_signed_v<A>) {
    return holds_both<A, B>{};
  } else {
    return holds_both<B, A>{};
  }
}

template <class A, class B>
struct promote : decltype(promote_arrays<A, B>()) {};

template <class A, class Scalar>
struct promote<A, weak<Scalar>> {
  using type = std::conditional_t<
      (kind_of<Scalar> <= kind_of<A>), A,
      std::conditional_t<kind_of<A> == kind::floating, complex<wider_t<float, real_t<A>>>,
                         typename weak<Scalar>::type>>;
};

template <class Scalar, class B>
struct promote<weak<Scalar>, B> : promote<B, weak<Scalar>> {};

// Two scalars stay weak. Their values are checked later, so mixed signs can meet in int64.
template <class A, class B>
struct promote<weak<A>, weak<B>> {
  static constexpr bool mixed_signs = kind_of<A> == kind::integer && kind_of<B> == kind::integer &&
                                      std::is_signed_v<A> != std::is_signed_v<B>;
  using type = weak<
      typename std::conditional_t<mixed_signs, std::type_identity<std::int64_t>,
                                  promote<typename weak<A>::type, typename weak<B>::type>>::type>;
};

template <class... Types>
struct promote_all;

template <class T>
struct promote_all<T> : std::type_identity<T> {};

template <class T>
struct promote_all<weak<T>> : weak<T> {};

template <class A, class B, class... Rest>
struct promote_all<A, B, Rest...> : promote_all<typename promote<A, B>::type, Rest...> {};

// The common type of operands: element types for arrays, weak<T> for scalars.
template <class... Types>
using promote_t = typename promote_all<Types...>::type;

// T, or the default type of the kind Lowest if T is of a lower kind.
template <class T, kind Lowest>
using at_least_t =
    std::conditional_t<(kind_of<T> >= Lowest), T,
                       std::conditional_t<Lowest == kind::integer, std::int8_t, double>>;

// Whether assignment converts From to To: within a kind or upward.
template <class To, class From>
concept assignable_to = std::same_as<To, From> || (number<To> && kind_of<From> <= kind_of<To>);

template <class To, class From>
constexpr bool check_assignable() {
  static_assert(assignable_to<To, From>,
                "lazuli: this assignment would lose values (floating to integer, complex to real, "
                "or number to bool); convert the right side with lz::astype");
  return assignable_to<To, From>;
}

// A scalar as a To. An integer must fit.
template <class To, class From>
To scalar_as(const From& x) {
  if constexpr (kind_of<To> == kind::integer && kind_of<From> == kind::integer) {
    if (exactly_less(x, std::numeric_limits<To>::min()) ||
        exactly_less(std::numeric_limits<To>::max(), x)) {
      fail<value_error>({"the scalar ", x, " does not fit in ", type_name<To>()});
    }
  }
  if constexpr (std::same_as<From, long double>) {
    return detail::convert<To>(static_cast<double>(x));
  } else {
    return detail::convert<To>(x);
  }
}

} // namespace lazuli::detail
