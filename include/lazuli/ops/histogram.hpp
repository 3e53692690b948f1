// Counts in bins of equal width. A bin includes its lower edge, and the last also its upper one;
// NaNs and values outside the range are not counted.
#pragma once

#include <lazuli/array/elements.hpp>
#include <lazuli/backend/cuda/prebuilt/bins.hpp>
#include <lazuli/backend/host/histogram.hpp>
#include <lazuli/ops/compound.hpp>
#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/reducing.hpp>

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {
namespace fn {

// The edges are those of NumPy's `linspace`, rounded to T.
template <class T>
class bin_finder {
public:
  bin_finder(const char* operation, index_t bins, double low, double high) {
    if (bins < 1 || bins > INT32_MAX) {
      fail<value_error>({operation, ": the number of bins must be from 1 to 2^31 - 1, not ", bins});
    }
    if (!(low <= high) || !std::isfinite(high - low)) {
      fail<value_error>(
          {operation, ": the range from ", low, " to ", high, " is not finite and ascending"});
    }
    const double margin = low == high ? 0.5 : 0;
    low_ = low - margin;
    step_ = (high + margin - low_) / static_cast<double>(bins);
    first_ = static_cast<T>(low_);
    last_ = static_cast<T>(high + margin);
    per_unit_ = static_cast<T>(1 / step_);
    bins_ = static_cast<int>(bins);
    const double farthest = std::fmax(std::fabs(low_), std::fabs(high + margin)) / step_;
    exact_within_ = static_cast<T>(0.5 - 4 * std::numeric_limits<T>::epsilon() *
                                             (static_cast<double>(bins) + farthest));
    per_guess_ = exact_within_ > 0 && bins < INT32_MAX / 2 ? per_unit_ : 0;
    if (!std::isfinite(last_ - first_) || !std::isfinite(per_unit_) ||
        (bins > 1 && (edge(1) == first_ || edge(bins_ - 1) == last_))) {
      fail<value_error>({operation, ": ", type_name<T>(), " cannot tell apart the edges of ", bins,
                         " bins from ", low, " to ", high});
    }
  }

  static constexpr int unsure = -2;

  // The bin by division, -1 if there is none, or `unsure` near an edge. It selects with masks,
  // since a compiler does not vectorise branches that compare floating-point numbers.
  template <class From>
  [[nodiscard, gnu::always_inline]] int estimate(const From& element) const {
    using bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    const T x = convert<T>(element);
    const bits counted = -static_cast<bits>(x >= first_) & -static_cast<bits>(x <= last_);
    const T scaled = (x - first_) * per_guess_;
    const T guess = same_bits<T>(same_bits<bits>(scaled) & counted);
    const int bin = static_cast<int>(guess);
    const int exact =
        -static_cast<int>(std::fabs(guess - static_cast<T>(bin) - T{0.5}) < exact_within_);
    return (bin & exact) | (unsure & ~exact) | ~static_cast<int>(counted);
  }

  // The bin, or -1. Near an edge, the guess is corrected against the edges themselves.
  template <class From>
  LAZULI_INLINE int operator()(const From& element) const {
    const T x = convert<T>(element);
    if (!(x >= first_ && x <= last_)) {
      return -1;
    }
    const T guess = (x - first_) * per_unit_;
    if (std::fabs(guess - std::floor(guess) - T{0.5}) < exact_within_) {
      return static_cast<int>(guess);
    }
    int bin = convert<int>(guess);
    bin = bin < bins_ ? bin : bins_ - 1;
    while (x < edge(bin)) {
      --bin;
    }
    while (bin + 1 < bins_ && x >= edge(bin + 1)) {
      ++bin;
    }
    return bin;
  }

  [[nodiscard]] LAZULI_INLINE int bins() const { return bins_; }

private:
  [[nodiscard]] LAZULI_INLINE T edge(int i) const {
#ifdef __CUDA_ARCH__
    return static_cast<T>(__dmul_rn(i, step_) + low_); // a fused multiply-add would round otherwise
#else
    return static_cast<T>(i * step_ + low_);
#endif
  }

  double low_;
  double step_;
  T first_;
  T last_;
  T per_unit_;
  T per_guess_;    // the same, or 0 if no guess can be trusted
  T exact_within_; // of the middle of a bin, whatever has been rounded
  int bins_;
};

// The number in C order of a bin that has one more dimension.
struct subdivide {
  bin_finder<double> next;

  template <class From>
  LAZULI_INLINE int operator()(int outer, const From& x) const {
    const int inner = next(x);
    return outer < 0 || inner < 0 ? -1 : outer * next.bins() + inner;
  }
};

} // namespace fn

template <int Rank, class Node>
void add_counts(array<index_t, Rank, host>& counts, const Node& bins) {
  detail::with_staged<host>(
      [&]<class Plain>(const Plain& plain) {
        count_bins_on_host(blocks_of<int, Plain>(plain, bins.shape()).blocks, counts.data(),
                           counts.size());
      },
      bins);
}

#ifdef __CUDACC__

template <int Rank, class Node>
void add_counts(array<index_t, Rank, device>& counts, const Node& bins) {
  detail::with_staged<device>(
      [&](const auto& plain) {
        const setting where{allocate<device>, detail::device_of(bins), nullptr};
        const lowered_rows rows(position<0>{}, plain);
        detail::run_in(where, "lazuli: algorithm", [&] {
          use_operands(where, rows.nest.operands);
          if (rows.nest.size() > 0) {
            detail::add_to_bins<Node::rank>(rows.as_statement(), rows.evaluator,
                                            counted_bins{internals::of(counts).base()},
                                            counts.size());
          }
        });
      },
      bins);
}

#endif

template <int Rank, class Node>
auto counts_of(const Node& bins, const shape<Rank>& extents) {
  detail::log_if_stale(bins);
  auto counts = detail::as_array(detail::allocate_beside<index_t>(bins, extents));
  counts = 0;
  detail::add_counts(counts, bins);
  return counts;
}

template <int Count, class E, int Rank>
auto bins_of_points(const E& points, const shape<Rank>& bins, const double* low,
                    const double* high) {
  if constexpr (Count == 0) {
    return scalar<int>{0};
  } else {
    constexpr int last = Count - 1;
    return detail::make_map<int>(fn::subdivide{{"histogramdd", bins[last], low[last], high[last]}},
                                 detail::bins_of_points<last>(points, bins, low, high),
                                 detail::node_of(points(_, last)));
  }
}

} // namespace detail

/// How many elements fall in each of `bins` bins from `low` to `high`, as `int64_t`.
template <array_like E>
[[nodiscard]] array_or_view auto histogram(const E& e, index_t bins, double low, double high) {
  if constexpr (detail::check_operands<detail::takes_real, detail::value_t<E>>() &&
                detail::check_runs_alone<detail::node_t<E>>()) {
    const detail::fn::bin_finder<detail::mean_t<detail::value_t<E>>> finder("histogram", bins, low,
                                                                            high);
    return detail::counts_of(detail::make_map<int>(finder, detail::node_of(e)), shape<1>(bins));
  }
}

/// The same for points, one a row, with bins and a range for each of their coordinates:
/// `histogramdd(points, shape{8, 8}, {0, 0}, {1, 1})`.
template <array_like E, int Rank>
[[nodiscard]] array_or_view auto histogramdd(const E& points, const shape<Rank>& bins,
                                             const std::array<double, std::size_t{Rank}>& low,
                                             const std::array<double, std::size_t{Rank}>& high) {
  static_assert(E::rank == 2 && Rank > 0, "lazuli: histogramdd needs a matrix with a point in each "
                                          "row, and bins for each column");
  if constexpr (E::rank == 2 && Rank > 0 &&
                detail::check_operands<detail::takes_real, detail::value_t<E>>() &&
                detail::check_runs_alone<detail::node_t<E>>()) {
    if (points.shape(1) != Rank) {
      detail::fail<shape_error>({"histogramdd: points of shape ", points.shape(),
                                 " do not have a column for each of the bins ", bins});
    }
    // Each column would repeat a reduction, a scan or a copy.
    if constexpr (detail::has_earlier_steps<detail::node_t<E>>) {
      return lazuli::histogramdd(lazuli::eval(points), bins, low, high);
    } else {
      const auto numbers = detail::bins_of_points<Rank>(points, bins, low.data(), high.data());
      detail::check_shape(bins);
      if (detail::size_of(bins) > INT32_MAX) {
        detail::fail<value_error>({"histogramdd: the bins ", bins, " are more than 2^31 - 1"});
      }
      return detail::counts_of(numbers, bins);
    }
  }
}

} // namespace lazuli
