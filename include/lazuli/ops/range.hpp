// Generators of evenly spaced values. Floating ones are computed in double and rounded once.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/position.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace lazuli {

/// An integer or a floating-point number.
template <class T>
concept real_number = integer<T> || detail::kind_of<T> == detail::kind::floating;

namespace detail {
namespace fn {

// Unsigned, so that a range may span the whole of its type.
template <class T>
struct integer_ramp {
  std::uint64_t start;
  std::uint64_t step;

  LAZULI_INLINE T operator()(index_t i) const {
    return static_cast<T>(start + static_cast<std::uint64_t>(i) * step);
  }
};

// Position `last`, if there is one, gives `stop` exactly.
template <class T>
struct floating_ramp {
  double start;
  double step;
  double stop;
  index_t last;

  LAZULI_INLINE T operator()(index_t i) const {
    return convert<T>(i == last ? stop : start + static_cast<double>(i) * step);
  }
};

} // namespace fn

template <class T, class F>
auto ramp(index_t count, F function) {
  check_shape(shape{count}, sizeof(T));
  return detail::map_expression<T>(function, position<1>{dense_layout(shape{count})});
}

// T if it was given; else the arguments' floating type, or Default if they are integers.
template <class T, class Default, class... Arguments>
using range_t = std::conditional_t<
    !std::is_void_v<T>, T,
    std::conditional_t<(integer<Arguments> && ...), Default, promote_t<weak<Arguments>...>>>;

template <class T>
auto integer_range(index_t start, index_t stop, index_t step) {
  const auto bits = [](index_t x) { return static_cast<std::uint64_t>(x); };
  const bool empty = step > 0 ? stop <= start : stop >= start;
  const std::uint64_t distance = step > 0 ? bits(stop) - bits(start) : bits(start) - bits(stop);
  const index_t count =
      empty ? 0 : to_index((distance - 1) / (step > 0 ? bits(step) : -bits(step)) + 1);
  if constexpr (std::integral<T>) {
    if (!empty) {
      scalar_as<T>(start);
      scalar_as<T>(fn::integer_ramp<index_t>{bits(start), bits(step)}(count - 1));
    }
    return detail::ramp<T>(count, fn::integer_ramp<T>{bits(start), bits(step)});
  } else {
    return detail::ramp<T>(
        count, fn::floating_ramp<T>{static_cast<double>(start), static_cast<double>(step), 0, -1});
  }
}

// The length is worked out in the arguments' own type: in double, 0.3f / 0.1f is more than 3.
template <class T, class Given>
auto floating_range(Given start, Given stop, Given step) {
  static_assert(!std::integral<T>, "lazuli: an integer arange needs integer arguments");
  const double count = std::ceil((stop - start) / step);
  if (!(count < 0x1p62) || !std::isfinite(step)) {
    fail<value_error>({"arange: there is no finite length from ", std::to_string(start), " to ",
                       std::to_string(stop), " in steps of ", std::to_string(step)});
  }
  return detail::ramp<T>(count > 0 ? static_cast<index_t>(count) : 0,
                         fn::floating_ramp<T>{start, step, 0, -1});
}

} // namespace detail

/// `start`, `start + step`, ... up to but not including `stop`. Without T, integers give `int64_t`.
template <class T = void, real_number Start, real_number Stop, real_number Step = int>
auto arange(Start start, Stop stop, Step step = 1) {
  using detail::scalar_as;
  using result = detail::range_t<T, index_t, Start, Stop, Step>;
  if (scalar_as<double>(step) == 0) {
    detail::fail<value_error>({"arange: the step cannot be 0"});
  }
  if constexpr (integer<Start> && integer<Stop> && integer<Step>) {
    return detail::integer_range<result>(scalar_as<index_t>(start), scalar_as<index_t>(stop),
                                         scalar_as<index_t>(step));
  } else {
    using given = detail::compute_t<detail::range_t<void, double, Start, Stop, Step>>;
    return detail::floating_range<result>(scalar_as<given>(start), scalar_as<given>(stop),
                                          scalar_as<given>(step));
  }
}

/// 0, 1, ... up to but not including `stop`.
template <class T = void, real_number Stop>
auto arange(Stop stop) {
  return lazuli::arange<T>(0, stop);
}

/// `count` values from `start` to `stop`, which is left out if `endpoint` is false. Without T,
/// integers give `double`.
template <class T = void, real_number Start, real_number Stop>
auto linspace(Start start, Stop stop, index_t count, bool endpoint = true) {
  using result = detail::range_t<T, double, Start, Stop>;
  static_assert(!std::integral<result>, "lazuli: linspace gives floating values; use lz::astype");
  if (count < 0) {
    detail::fail<value_error>({"linspace: the count cannot be negative, but is ", count});
  }
  const auto from = detail::scalar_as<double>(start);
  const auto to = detail::scalar_as<double>(stop);
  const index_t gaps = endpoint ? count - 1 : count;
  const double step = gaps > 0 ? (to - from) / static_cast<double>(gaps) : 0;
  return detail::ramp<result>(
      count, detail::fn::floating_ramp<result>{from, step, to, gaps > 0 ? gaps : -1});
}

} // namespace lazuli
