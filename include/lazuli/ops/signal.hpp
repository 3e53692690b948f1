// Convolutions by their sums, and the windows that taper a signal.
#pragma once

#include <lazuli/ops/math.hpp>
#include <lazuli/ops/range.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/shift.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

namespace lazuli {

/// Which results a convolution gives.
enum class convolve_mode : std::uint8_t {
  full, ///< Wherever the operands overlap
  same, ///< The middle of those, in the shape of the first operand
  valid ///< Wherever one lies within the other
};

namespace detail {

// The zeros that an axis needs at each end, so that each window on it is one result.
inline pad_width zeros_for(convolve_mode mode, index_t extent, index_t width) {
  const index_t each = mode == convolve_mode::valid ? larger(width - extent, 0) : width - 1;
  return mode == convolve_mode::same ? pad_width(width / 2, each / 2) : pad_width(each, each);
}

template <int Rank>
void check_convolvable(const char* operation, const shape<Rank>& a, const shape<Rank>& b,
                       convolve_mode mode) {
  if (size_of(a) == 0 || size_of(b) == 0) {
    fail<value_error>({operation, ": one of shapes ", a, " and ", b, " is empty"});
  }
  bool holds = true;
  bool is_held = true;
  for (int axis = 0; axis < Rank; ++axis) {
    holds = holds && a[axis] >= b[axis];
    is_held = is_held && a[axis] <= b[axis];
  }
  if (mode == convolve_mode::valid && !holds && !is_held) {
    fail<shape_error>({operation, ": neither of shapes ", a, " and ", b,
                       " lies within the other, as the mode valid needs"});
  }
}

// The sum of each window of `e` times the weights.
template <class E, class W, std::size_t... Axis>
auto weighted_windows(const char* operation, const E& e, const W& weights, convolve_mode mode,
                      std::index_sequence<Axis...> /*each*/) {
  constexpr int rank = E::rank;
  static_assert(rank == W::rank && rank > 0 && 2 * rank <= max_rank,
                "lazuli: a convolution needs operands of one rank, from 1 to 4");
  using T = common_t<E, W>;
  const shape<rank> widths = weights.shape();
  detail::check_convolvable(operation, e.shape(), widths, mode);
  const pad_width zeros[] = {zeros_for(mode, e.shape(Axis), widths[Axis])...};
  const auto padded = lazuli::pad(e, zeros);
  const auto windows = detail::rearranged(padded, [&](const layout<rank>& of) {
    return layout<2 * rank>{{of.shape[Axis] - widths[Axis] + 1 ..., widths[Axis]...},
                            {of.strides[Axis]..., of.strides[Axis]...},
                            of.offset};
  });
  const auto over = detail::axes_to_reduce(operation, windows.shape(), axes(rank + int{Axis}...));
  return detail::reduction_of<T>(over, detail::own_node(windows * weights), fn::add{},
                                 compute_t<T>{});
}

// The angles from -pi to pi of a window's places. It is a template so that only its users compile
// it.
template <class T>
auto window_angles(index_t length) {
  const double step = std::numbers::pi / static_cast<double>(larger(length - 1, 1));
  return lazuli::arange<promote_t<double, real_t<T>>>(1 - larger(length, 0), larger(length, 0), 2) *
         step;
}

} // namespace detail

/// The sums of `e(i - k) * weights(k)`, along all axes, with zeros beyond the ends of `e`.
template <array_like E, array_like W, std::same_as<convolve_mode>... Mode>
  requires(sizeof...(Mode) <= 1)
[[nodiscard]] array_like auto convolve(const E& e, const W& weights, Mode... mode) {
  return detail::weighted_windows("convolve", e, lazuli::flip(weights), convolve_mode{mode...},
                                  std::make_index_sequence<std::size_t{E::rank}>{});
}

/// The same with `conj(weights(-k))`.
template <array_like E, array_like W, std::same_as<convolve_mode>... Mode>
  requires(sizeof...(Mode) <= 1)
[[nodiscard]] array_like auto correlate(const E& e, const W& weights, Mode... mode) {
  return detail::weighted_windows("correlate", e, lazuli::conj(weights), convolve_mode{mode...},
                                  std::make_index_sequence<std::size_t{E::rank}>{});
}

template <number T = double>
[[nodiscard]] array_like auto hanning(index_t length) {
  return lazuli::astype<T>(0.5 + 0.5 * lazuli::cos(detail::window_angles<T>(length)));
}

template <number T = double>
[[nodiscard]] array_like auto hamming(index_t length) {
  return lazuli::astype<T>(0.54 + 0.46 * lazuli::cos(detail::window_angles<T>(length)));
}

template <number T = double>
[[nodiscard]] array_like auto blackman(index_t length) {
  const auto angles = detail::window_angles<T>(length);
  return lazuli::astype<T>(0.42 + 0.5 * lazuli::cos(angles) + 0.08 * lazuli::cos(2 * angles));
}

} // namespace lazuli
