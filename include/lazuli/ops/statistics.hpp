// Means, variances and norms. Integers give `double`, and 16-bit floats `float`.
#pragma once

#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/reducing.hpp>

#include <cmath>
#include <concepts>
#include <utility>

namespace lazuli {

/// What `var` and `stddev` take off the count before they divide by it: `ddof{1}` for a sample.
struct ddof {
  double value = 0;
};

namespace detail {
namespace fn {

template <class T>
LAZULI_INLINE real_t<T> squared_magnitude(const T& x) {
  if constexpr (complex_number<T>) {
    return x.real() * x.real() + x.imag() * x.imag();
  } else {
    return x * x;
  }
}

template <class Real>
struct divide_by {
  Real count;

  template <class T>
  LAZULI_INLINE T operator()(const T& total) const {
    if constexpr (complex_number<T>) {
      return {total.real() / count, total.imag() / count};
    } else {
      return total / count;
    }
  }
};

// The mean is kept as a distance from one of the elements, so that it is not rounded to the
// precision of values that may be far larger than their spread.
template <class T>
struct moments {
  T anchor;
  T mean;
  real_t<T> count;
  real_t<T> squares; // of the distances from the mean
};

template <class T>
struct moments_of {
  template <class From>
  LAZULI_INLINE moments<T> operator()(const From& element) const {
    const T x = convert<T>(element);
    return {x, T{}, 1, fn::squared_magnitude(x * real_t<T>{0})}; // NaN, unless x is finite
  }
};

// Chan, Golub and LeVeque, 1979.
struct pool_moments {
  template <class T>
  LAZULI_INLINE moments<T> operator()(const moments<T>& a, const moments<T>& b) const {
    if (a.count == 0 || b.count == 0) {
      return a.count == 0 ? b : a;
    }
    const real_t<T> count = a.count + b.count;
    const real_t<T> share = b.count / count;
    const T gap = (b.anchor - a.anchor) + (b.mean - a.mean);
    return {a.anchor, a.mean + gap * share, count,
            a.squares + b.squares + fn::squared_magnitude(gap) * (a.count * share)};
  }
};

template <class Real, bool Root>
struct spread {
  Real freedom;

  template <class T>
  LAZULI_INLINE Real operator()(const moments<T>& all) const {
    return Root ? std::sqrt(all.squares / freedom) : all.squares / freedom;
  }
};

template <class T>
struct square_of {
  template <class From>
  LAZULI_INLINE real_t<T> operator()(const From& x) const {
    return fn::squared_magnitude(convert<T>(x));
  }
};

struct root_of {
  template <class T>
  LAZULI_INLINE T operator()(T total) const {
    return std::sqrt(total);
  }
};

} // namespace fn

template <bool Root, class E, class... Options>
auto dispersion(const char* operation, E&& e, ddof correction, const Options&... options) {
  if constexpr (check_operands<takes_any, value_t<E>>()) {
    using T = mean_t<value_t<E>>;
    const auto over = detail::axes_to_reduce(operation, e.shape(), options...);
    const double freedom = static_cast<double>(over.length()) - correction.value;
    return detail::reduction_of<real_t<T>>(
        over,
        detail::make_map<fn::moments<T>>(fn::moments_of<T>{}, detail::own_node(std::forward<E>(e))),
        fn::pool_moments{}, fn::moments<T>{},
        fn::spread<real_t<T>, Root>{static_cast<real_t<T>>(freedom < 0 ? 0 : freedom)});
  }
}

} // namespace detail

/// The mean of no elements is NaN.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto mean(E&& e, const Options&... options) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    using T = detail::mean_t<detail::value_t<E>>;
    using real = detail::real_t<T>;
    const auto over = detail::axes_to_reduce("mean", e.shape(), options...);
    return detail::reduction_of<T>(over, detail::own_node(std::forward<E>(e)), detail::fn::add{},
                                   T{},
                                   detail::fn::divide_by<real>{static_cast<real>(over.length())});
  }
}

/// The variance, in one pass.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto var(E&& e, ddof correction, const Options&... options) {
  return detail::dispersion<false>("var", std::forward<E>(e), correction, options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto var(E&& e, const Options&... options) {
  return lazuli::var(std::forward<E>(e), ddof{}, options...);
}

/// Its square root.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto stddev(E&& e, ddof correction, const Options&... options) {
  return detail::dispersion<true>("stddev", std::forward<E>(e), correction, options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto stddev(E&& e, const Options&... options) {
  return lazuli::stddev(std::forward<E>(e), ddof{}, options...);
}

/// The Euclidean norm.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto vector_norm(E&& e, const Options&... options) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    using T = detail::mean_t<detail::value_t<E>>;
    using real = detail::real_t<T>;
    const auto over = detail::axes_to_reduce("vector_norm", e.shape(), options...);
    return detail::reduction_of<real>(
        over,
        detail::make_map<real>(detail::fn::square_of<T>{}, detail::own_node(std::forward<E>(e))),
        detail::fn::add{}, real{}, detail::fn::root_of{});
  }
}

template <array_like E, std::size_t Count, std::same_as<keepdims_t>... Keep>
auto var(E&& e, ddof correction, detail::braced<Count> which, Keep... keep) {
  return lazuli::var(std::forward<E>(e), correction, detail::listed<axes>(which), keep...);
}

template <array_like E, std::size_t Count, std::same_as<keepdims_t>... Keep>
auto stddev(E&& e, ddof correction, detail::braced<Count> which, Keep... keep) {
  return lazuli::stddev(std::forward<E>(e), correction, detail::listed<axes>(which), keep...);
}

LAZULI_BRACED_AXES(mean, 1)
LAZULI_BRACED_AXES(vector_norm, 1)
// One number in braces is a `ddof`.
LAZULI_BRACED_AXES(var, 2)
LAZULI_BRACED_AXES(stddev, 2)

} // namespace lazuli
