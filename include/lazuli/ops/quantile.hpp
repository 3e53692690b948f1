// Order statistics, which sort their operand at once. Integers give `double`, and 16-bit floats
// `float`. The result is NaN where an element is, and for no elements.
#pragma once

#include <lazuli/ops/floating.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/select.hpp>
#include <lazuli/ops/sort.hpp>
#include <lazuli/ops/statistics.hpp>
#include <lazuli/ops/take.hpp>

#include <limits>

namespace lazuli {
namespace detail {

// A matrix with a sorted row for each result. An empty row has one NaN.
template <class E, class Axes>
auto sorted_by_result(const E& e, const Axes& over) {
  using T = mean_t<value_t<E>>;
  axes<E::rank> order;
  for (int next = 0; const bool reduced : {false, true}) {
    for (int axis = 0; axis < E::rank; ++axis) {
      if (has_axis(over.set, axis) == reduced) {
        order[next++] = axis;
      }
    }
  }
  const index_t results = size_of(over.results().shape);
  if (over.length() == 0) {
    auto rows = detail::as_array(detail::allocate_beside<T>(detail::node_of(e), shape{results, 1}));
    rows = std::numeric_limits<T>::quiet_NaN();
    return rows;
  }
  const auto all = detail::flattened(lazuli::astype<T>(lazuli::permute_dims(e, order)));
  return lazuli::sort(view(lazuli::reshape(all, results, over.length())));
}

template <class Sorted, class Values, int Rank>
auto unless_nan(const Sorted& sorted, const Values& values, const shape<Rank>& extents) {
  auto result =
      detail::as_array(detail::allocate_beside<value_t<Sorted>>(detail::node_of(sorted), extents));
  const auto last = sorted(_, -1);
  view(lazuli::reshape(result, values.shape())) = lazuli::where(lazuli::isnan(last), last, values);
  return result;
}

} // namespace detail

template <array_like E, class... Options>
  requires reduction_options<Options...>
[[nodiscard]] array_or_view auto median(const E& e, const Options&... options) {
  const auto over = detail::axes_to_reduce("median", e.shape(), options...);
  const auto sorted = detail::sorted_by_result(e, over);
  const auto low = sorted(_, (sorted.shape(1) - 1) / 2);
  const auto high = sorted(_, sorted.shape(1) / 2);
  return detail::unless_nan(sorted, lazuli::where(low == high, low, low / 2 + high / 2),
                            over.results().shape);
}

/// The value below which a share `q` of the elements lie, on the line between the two nearest. A
/// vector of shares gives the result a new first axis, and waits for the device to be checked.
template <array_like E, class Q, class... Options>
  requires(operands<E, Q> && reduction_options<Options...>)
[[nodiscard]] array_or_view auto quantile(const E& e, const Q& q, const Options&... options) {
  using T = detail::mean_t<detail::value_t<E>>;
  const auto over = detail::axes_to_reduce("quantile", e.shape(), options...);
  const auto shares =
      lazuli::astype<double>(detail::as_expression(detail::operand_node<double>(q)));
  constexpr int added = decltype(shares)::rank;
  static_assert(added <= 1, "lazuli: quantile needs a number, or a vector of them");
  if (!lazuli::eval<detail::space_or_host<detail::node_t<decltype(shares)>>>(
           lazuli::all(shares >= 0 && shares <= 1))
           .item()) {
    detail::fail<value_error>({"quantile: each share must be from 0 to 1"});
  }
  shape<added + decltype(over)::result_rank> extents;
  for (int axis = 0; axis < extents.rank; ++axis) {
    extents[axis] = axis < added ? shares.size() : over.results().shape[axis - added];
  }
  const auto sorted = detail::sorted_by_result(e, over);
  const auto place = shares * static_cast<double>(sorted.shape(1) - 1);
  const auto at = [&](const auto& rounded) {
    return lazuli::take(lazuli::transpose(sorted), lazuli::astype<index_t>(rounded), 0);
  };
  const auto low = at(lazuli::floor(place));
  const auto high = at(lazuli::ceil(place));
  const auto part = lazuli::astype<T>(place - lazuli::floor(place))(ellipsis, newaxis);
  return detail::unless_nan(sorted, lazuli::where(low == high, low, low * (1 - part) + high * part),
                            extents);
}

LAZULI_BRACED_AXES(median, 1)

} // namespace lazuli
