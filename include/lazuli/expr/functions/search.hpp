// The functors that search an ascending vector, which they read through a window.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/functions/select.hpp>

namespace lazuli::detail::fn {

template <class T, class Reader>
LAZULI_INLINE T element_at(const Reader& vector, index_t place) {
  return convert<T>(vector.value({{place}}));
}

// The order of every sort and search: NaNs come last.
template <class T>
LAZULI_INLINE bool sorts_before(const T& a, const T& b) {
  return !(computed(a) >= computed(b)) && !fn::is_nan(computed(a));
}

// How many elements come before a value, or not after it.
template <class T>
struct place_in_sorted {
  static constexpr int cost = 4 * costly;

  index_t length;
  bool after_equals;

  template <class Reader, class Value>
  LAZULI_INLINE index_t operator()(const Reader& sorted, const Value& value) const {
    const T x = convert<T>(value);
    index_t first = 0;
    for (index_t left = length; left > 0; left /= 2) { // as many turns for every value
      const T middle = fn::element_at<T>(sorted, first + (left - 1) / 2);
      first += (after_equals ? !fn::sorts_before(x, middle) : fn::sorts_before(middle, x))
                   ? (left + 1) / 2
                   : 0;
    }
    return first;
  }
};

template <class T>
struct is_in_sorted {
  static constexpr int cost = 4 * costly;

  index_t length;

  template <class Reader, class Value>
  LAZULI_INLINE bool operator()(const Reader& sorted, const Value& value) const {
    const index_t place = place_in_sorted<T>{length, false}(sorted, value);
    return place < length && fn::element_at<T>(sorted, place) == convert<T>(value);
  }
};

// Places have the type X and values the type Y.
template <class X, class Y>
struct interpolate {
  static constexpr int cost = 4 * costly;

  index_t length;

  template <class Places, class Values, class At, class Left, class Right>
  LAZULI_INLINE Y operator()(const Places& places, const Values& values, const At& at,
                             const Left& left, const Right& right) const {
    const X x = convert<X>(at);
    const index_t next = place_in_sorted<X>{length, true}(places, x);
    if (fn::is_nan(x) || next == 0) {
      return next == 0 && !fn::is_nan(x) ? convert<Y>(left) : convert<Y>(x);
    }
    const X x0 = fn::element_at<X>(places, next - 1);
    const Y y0 = fn::element_at<Y>(values, next - 1);
    if (x == x0 || next == length) {
      return x == x0 ? y0 : convert<Y>(right);
    }
    const Y y1 = fn::element_at<Y>(values, next);
    const auto share = static_cast<real_t<Y>>((x - x0) / (fn::element_at<X>(places, next) - x0));
    // From the other side if the first value is infinite, and level between equal ones.
    const Y forward = y0 + (y1 - y0) * share;
    return y0 == y1 ? y0 : (fn::is_nan(forward) ? y1 + (y1 - y0) * (share - 1) : forward);
  }
};

} // namespace lazuli::detail::fn
