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
  const auto all = detail::flattened(e);
  const auto order = lazuli::argsort(all);
  const auto sorted = lazuli::eval(lazuli::take(all, order));
  const auto starts = detail::starts_of_runs(sorted, detail::fn::not_equal{});
  auto inverse =
      detail::as_array(detail::allocate_beside<index_t>(detail::node_of(all), e.shape()));
  lazuli::put(view(lazuli::reshape(inverse, e.size())), order, lazuli::cumsum(starts) - 1);
  return {lazuli::extract(starts, sorted), lazuli::extract(starts, order), std::move(inverse),
          detail::lengths_of_runs(starts)};
}

/// `auto [values, inverse_indices] = unique_inverse(e)`.
template <array_like E>
[[nodiscard]] detail::values_and_inverse<detail::value_t<E>, E::rank,
                                         typename detail::node_t<E>::space>
unique_inverse(const E& e) {
  auto all = lazuli::unique_all(e);
  return {std::move(all.values), std::move(all.inverse_indices)};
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
