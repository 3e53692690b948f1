// Counts and sums of weights by bin, where the operand decides the bins or has weights.
#pragma once

#include <lazuli/ops/copy.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/histogram.hpp>
#include <lazuli/ops/put.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace lazuli {
namespace detail {

// Bin -1 is a spare one, for what is not counted. Sums of `float` would stop growing at 2^24.
template <class T, class Bins, class Weights>
auto weights_by_bin(const char* operation, const Bins& bins, index_t count,
                    const Weights& weights) {
  if (bins.shape() != weights.shape()) {
    fail<shape_error>(
        {operation, ": the weights have shape ", weights.shape(), ", not ", bins.shape()});
  }
  using total = std::conditional_t<std::integral<T>, T, promote_t<compute_t<T>, double>>;
  auto sums =
      detail::as_array(detail::allocate_beside<total>(detail::node_of(bins), shape{count + 1}));
  sums = 0;
  lazuli::scatter_add(sums, bins, weights);
  return lazuli::eval(lazuli::astype<T>(sums(slice(count))));
}

// The least and the greatest element, in one wait.
template <class T, class E>
std::array<T, 2> range_of(const E& e, const std::array<T, 2>& if_empty) {
  if (e.size() == 0) {
    return if_empty;
  }
  auto ends = detail::as_array(detail::allocate_beside<T>(detail::node_of(e), shape{2}));
  lazuli::tie(ends(0, ellipsis), ends(1, ellipsis)) = lazuli::fuse(lazuli::min(e), lazuli::max(e));
  const auto both = lazuli::to_vector(ends);
  return {both[0], both[1]};
}

template <class E>
index_t bins_for(const E& e, index_t at_least) {
  static_assert(E::rank == 1 && std::integral<value_t<E>>,
                "lazuli: bincount needs a vector of integers");
  const auto [least, most] = detail::range_of<index_t>(lazuli::astype<index_t>(e), {0, -1});
  if (least < 0 || at_least < 0) {
    fail<value_error>({"bincount: ", least < 0 ? "the element " : "the least length ",
                       least < 0 ? least : at_least, " is negative"});
  }
  if (larger(most, at_least - 1) >= INT32_MAX) {
    fail<value_error>(
        {"bincount: bin ", larger(most, at_least - 1), " would make more than 2^31 - 1"});
  }
  return larger(most + 1, at_least);
}

} // namespace detail

/// How often each integer from 0 to the greatest occurs, in at least `minlength` bins. It waits for
/// the device.
template <array_like E>
[[nodiscard]] array_or_view auto bincount(const E& e, index_t minlength = 0) {
  const shape bins{detail::bins_for(e, minlength)};
  return detail::counts_of(detail::node_of(lazuli::astype<int>(e)), bins);
}

/// The same with the sum of their weights, as `double`.
template <array_like E, array_like Weights>
[[nodiscard]] array_or_view auto bincount(const E& e, const Weights& weights,
                                          index_t minlength = 0) {
  using T = detail::promote_t<double, detail::compute_t<detail::value_t<Weights>>>;
  return detail::weights_by_bin<T>("bincount", lazuli::astype<int>(e),
                                   detail::bins_for(e, minlength), weights);
}

/// The sum of the weights in each bin, in the type of `sum(weights)`.
template <array_like E, array_like Weights>
[[nodiscard]] array_or_view auto histogram(const E& e, index_t bins, double low, double high,
                                           const Weights& weights) {
  static_assert(E::rank == Weights::rank, "lazuli: weights must have the shape of the elements");
  const detail::fn::bin_finder<detail::mean_t<detail::value_t<E>>> finder("histogram", bins, low,
                                                                          high);
  return detail::weights_by_bin<detail::total_t<detail::value_t<Weights>>>(
      "histogram", detail::map_expression<int>(finder, detail::node_of(e)), bins, weights);
}

/// Either, from the least element to the greatest. It waits for the device.
template <array_like E, array_like... Weights>
  requires(sizeof...(Weights) <= 1)
[[nodiscard]] array_or_view auto histogram(const E& e, index_t bins = 10,
                                           const Weights&... weights) {
  const auto [low, high] = detail::range_of<double>(e, {0, 1});
  return lazuli::histogram(e, bins, low, high, weights...);
}

} // namespace lazuli
