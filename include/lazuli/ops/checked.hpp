// Conversion that refuses to change a value.
#pragma once

#include <lazuli/array/elements.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/fuse.hpp>
#include <lazuli/ops/map.hpp>

#include <cuda/std/limits>

#include <concepts>
#include <cstdint>

namespace lazuli {
namespace detail::fn {

// Whether two numbers are the same by value, whatever their types. NaNs are.
template <class A, class B>
LAZULI_INLINE bool same_number(const A& a, const B& b) {
  if constexpr (kind_of<A> < kind_of<B>) {
    return fn::same_number(b, a);
  } else if constexpr (complex_number<B>) {
    return fn::same_number(a.real(), b.real()) && fn::same_number(a.imag(), b.imag());
  } else if constexpr (complex_number<A>) {
    return fn::same_number(a.real(), b) && a.imag() == 0;
  } else if constexpr (std::integral<A>) {
    return !exactly_less(a, b) && !exactly_less(b, a);
  } else if constexpr (std::integral<B>) {
    // The largest integer rounds up to a power of two, which in turn saturates to it.
    constexpr A beyond =
        2 * static_cast<A>(std::uint64_t{1} << (cuda::std::numeric_limits<B>::digits - 1));
    return convert<A>(b) == a && convert<B>(a) == b && a < beyond;
  } else {
    return a == b || (fn::is_nan(a) && fn::is_nan(b));
  }
}

template <class T>
struct place_if_changed {
  template <class From>
  LAZULI_INLINE index_t operator()(const From& x, index_t place) const {
    return fn::same_number(x, computed(convert<T>(x))) ? INT64_MAX : place;
  }
};

} // namespace detail::fn

/// A new array of the elements as T. It throws `value_error` if that would change one of them, and
/// so waits for the device.
template <number T, array_like E>
[[nodiscard]] array_or_view auto checked_astype(const E& e) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>() &&
                detail::check_runs_alone<detail::node_t<E>>()) {
    const auto dense = detail::dense_layout(e.shape());
    array<T, E::rank, typename detail::node_t<E>::space> result;
    array<index_t, 0, typename detail::node_t<E>::space> first;
    const auto changed = detail::reduction_of<index_t>(
        detail::axes_to_reduce("checked_astype", e.shape()),
        detail::make_map<index_t>(detail::fn::place_if_changed<T>{}, detail::node_of(e),
                                  detail::position<E::rank>{dense}),
        detail::fn::minimum{}, index_t{INT64_MAX});
    lazuli::tie(result, first) = lazuli::fuse(lazuli::astype<T>(e), changed);
    if (const index_t place = first.item(); place != INT64_MAX) {
      shape<E::rank> index;
      for (int axis = 0; axis < E::rank; ++axis) {
        index[axis] = place / dense.strides[axis] % dense.shape[axis];
      }
      detail::fail<value_error>({"checked_astype: the ", detail::type_name<detail::value_t<E>>(),
                                 " at index ", index, " has no equal in ", detail::type_name<T>()});
    }
    return result;
  }
}

} // namespace lazuli
