// The distinct elements of an operand, in ascending order. No NaN equals another here, unlike in
// `unique`. All but `isin` wait for the device.
#pragma once

#include <lazuli/ops/join.hpp>
#include <lazuli/ops/put.hpp>
#include <lazuli/ops/scan.hpp>
#include <lazuli/ops/search.hpp>
#include <lazuli/ops/shift.hpp>
#include <lazuli/ops/sort.hpp>

#include <utility>

namespace lazuli {
namespace detail {

template <class T, class Space>
struct values_and_counts {
  array<T, 1, Space> values;
  array<index_t, 1, Space> counts;
};

template <class T, int Rank, class Space>
struct values_and_inverse {
  array<T, 1, Space> values;
  array<index_t, Rank, Space> inverse_indices;
};

template <class T, int Rank, class Space>
struct all_of_unique {
  array<T, 1, Space> values;
  array<index_t, 1, Space> indices;
  array<index_t, Rank, Space> inverse_indices;
  array<index_t, 1, Space> counts;
};

// The stable order that sorts the elements, and the runs of equal ones in it.
template <class T, class Space>
struct sorted_runs {
  template <class All>
  explicit sorted_runs(const All& all)
      : order(lazuli::argsort(all)), sorted(lazuli::take(all, order)),
        starts(detail::starts_of_runs(sorted, fn::not_equal{})) {}

  // For each element in its original place, the number of its run.
  template <int Rank>
  [[nodiscard]] array<index_t, Rank, Space> inverse(const shape<Rank>& extents) const {
    auto result =
        detail::as_array(detail::allocate_beside<index_t>(detail::node_of(order), extents));
    lazuli::put(view(lazuli::reshape(result, order.size())), order, lazuli::cumsum(starts) - 1);
    return result;
  }

  array<index_t, 1, Space> order;
  array<T, 1, Space> sorted;
  array<bool, 1, Space> starts;
};

template <class E>
using sorted_runs_of = sorted_runs<value_t<E>, typename node_t<E>::space>;

template <class Starts>
auto lengths_of_runs(const Starts& starts) {
  return lazuli::eval(
      lazuli::diff(lazuli::pad(lazuli::nonzero(starts)[0], {{0, 1}}, starts.size())));
}

} // namespace detail

template <array_like E>
[[nodiscard]] array_or_view auto unique_values(const E& e) {
  const auto sorted = lazuli::sort(detail::flattened(e));
  return lazuli::extract(detail::starts_of_runs(sorted, detail::fn::not_equal{}), sorted);
}

/// `auto [values, counts] = unique_counts(e)`.
template <array_like E>
[[nodiscard]] detail::values_and_counts<detail::value_t<E>, typename detail::node_t<E>::space>
unique_counts(const E& e) {
  const auto sorted = lazuli::sort(detail::flattened(e));
  const auto starts = detail::starts_of_runs(sorted, detail::fn::not_equal{});
  return {lazuli::extract(starts, sorted), detail::lengths_of_runs(starts)};
}

/// `auto [values, indices, inverse_indices, counts] = unique_all(e)`. The indices are those of the
/// first occurrences in C order, and `take(values, inverse_indices)` is `e`.
template <array_like E>
[[nodiscard]] detail::all_of_unique<detail::value_t<E>, E::rank, typename detail::node_t<E>::space>
unique_all(const E& e) {
  const detail::sorted_runs_of<E> runs(detail::flattened(e));
  return {lazuli::extract(runs.starts, runs.sorted), lazuli::extract(runs.starts, runs.order),
          runs.inverse(e.shape()), detail::lengths_of_runs(runs.starts)};
}

/// `auto [values, inverse_indices] = unique_inverse(e)`.
template <array_like E>
[[nodiscard]] detail::values_and_inverse<detail::value_t<E>, E::rank,
                                         typename detail::node_t<E>::space>
unique_inverse(const E& e) {
  const detail::sorted_runs_of<E> runs(detail::flattened(e));
  return {lazuli::extract(runs.starts, runs.sorted), runs.inverse(e.shape())};
}

/// Whether each element of `e` is among those of `set`, which is sorted at once.
template <class E, array_like Set>
  requires operands<E, Set>
[[nodiscard]] array_like auto isin(const E& e, const Set& set) {
  using T = detail::compute_t<detail::common_t<E, Set>>;
  const auto wanted = detail::operand_node<T>(e);
  using space =
      detail::common_space_t<typename decltype(wanted)::space, typename detail::node_t<Set>::space>;
  const auto sorted = lazuli::sort(detail::flattened(lazuli::eval<space>(set)));
  return detail::map_expression<bool>(detail::fn::is_in_sorted<T>{sorted.size()},
                                      detail::whole_vector(sorted), wanted);
}

template <array_like E, number Value>
[[nodiscard]] array_like auto isin(const E& e, const Value& only) {
  return e == only;
}

} // namespace lazuli
