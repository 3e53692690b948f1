// Generators of evenly spaced values. Floating ones are computed in double and rounded once.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/functions/range.hpp>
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

// Holds every bound and step, signed or not, and their differences.
__extension__ using wide_integer = __int128;

template <class T>
void check_fits(wide_integer x) {
  x < 0 ? scalar_as<T>(static_cast<index_t>(x)) : scalar_as<T>(static_cast<std::uint64_t>(x));
}

template <class T>
auto integer_range(wide_integer start, wide_integer stop, wide_integer step) {
  const wide_integer distance = step > 0 ? stop - start : start - stop;
  const wide_integer count = distance <= 0 ? 0 : (distance - 1) / (step > 0 ? step : -step) + 1;
  const auto length = static_cast<index_t>(count > INT64_MAX ? INT64_MAX : count);
  if constexpr (std::integral<T>) {
    if (count > 0) {
      detail::check_fits<T>(start);
      detail::check_fits<T>(start + (count - 1) * step);
    }
    return detail::ramp<T>(length, fn::integer_ramp<T>{static_cast<std::uint64_t>(start),
                                                       static_cast<std::uint64_t>(step)});
  } else {
    return detail::ramp<T>(
        length, fn::floating_ramp<T>{static_cast<double>(start), static_cast<double>(step)});
  }
}

// The length is worked out in the arguments' own type: in double, 0.3f / 0.1f is more than 3.
template <class T, class Given>
auto floating_range(Given start, Given stop, Given step) {
  static_assert(!std::integral<T>, "lazuli: an integer arange needs integer arguments");
  const Given unit = std::isinf(stop - start) ? 2 : 1;
  const Given distance = stop / unit - start / unit;
  const Given steps = distance / (step / unit);
  // A step that dwarfs the distance still leaves room for the start.
  const double count = steps == 0 && distance != 0 ? !std::signbit(steps) : std::ceil(steps);
  if (!(count < 0x1p62)) {
    fail<value_error>(
        {"arange: there is no finite length from ", start, " to ", stop, " in steps of ", step});
  }
  return detail::ramp<T>(count > 0 ? static_cast<index_t>(count) : 0,
                         fn::floating_ramp<T>{start / unit, count > 1 ? step / unit : 0, unit});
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
    return detail::integer_range<result>(start, stop, step);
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

  const bool is_tiny = std::fabs(from) < 0x1p-900 && std::fabs(to) < 0x1p-900;
  const double unit = std::isinf(to - from) ? 2 : (is_tiny ? 0x1p-200 : 1);
  const double step = gaps > 0 ? (to / unit - from / unit) / static_cast<double>(gaps) : 0;
  return detail::ramp<result>(
      count, detail::fn::floating_ramp<result>{from / unit, step, unit, to, gaps > 0 ? gaps : -1});
}

} // namespace lazuli
