// The transforms, with the arguments, signs and scaling of numpy.fft. A length `n` cuts the
// operand, or fills it up with zeros; `_` leaves it as it is.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/indexing.hpp>
#include <lazuli/base/rearrange.hpp>
#include <lazuli/expr/call.hpp>
#include <lazuli/linalg/fourier.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {

/// Which direction is divided by the number of points. `ortho` divides both by its square root.
enum class fft_norm : std::uint8_t { backward, ortho, forward };

namespace detail {

inline double fft_scale(fft_kind kind, fft_norm norm, double points) {
  const bool inverse = kind == fft_kind::inverse || kind == fft_kind::to_real;
  if (norm == fft_norm::ortho) {
    return 1 / std::sqrt(points);
  }
  return inverse == (norm == fft_norm::backward) ? 1 / points : 1;
}

template <fft_kind Kind, class E>
constexpr bool check_transformable() {
  static_assert(rank_of<E> > 0, "lazuli: a transform needs at least one axis");
  using takes = std::conditional_t<Kind == fft_kind::from_real, takes_real, takes_any>;
  return rank_of<E> > 0 && check_operands<takes, value_t<E>>();
}

// `length` is for a single axis.
template <fft_kind Kind, class E, int Count>
auto transform(const char* operation, E&& e, const axes<Count>& which, slice_part length,
               fft_norm norm) {
  constexpr int rank = rank_of<E>;
  if constexpr (!check_transformable<Kind, E>()) {
  } else if constexpr (Count > max_fft_axes) {
    axis_set(operation, which, rank);
    axes<Count - max_fft_axes> rest;
    for (int i = 0; i < rest.rank; ++i) {
      rest[i] = which[i];
    }
    const axes last(which[Count - 3], which[Count - 2], which[Count - 1]);
    return detail::transform<Kind>(
        operation, detail::transform<Kind>(operation, std::forward<E>(e), last, _, norm), rest, _,
        norm);
  } else {
    using real = real_t<compute_t<at_least_t<value_t<E>, kind::floating>>>;
    fourier<Kind, real, rank> call{e.shape(), e.shape(), axis_set(operation, which, rank), 1};
    double points = 1;
    for (const index_t listed : which) {
      const int axis = check_axis(operation, listed, rank);
      const index_t own =
          Kind == fft_kind::to_real ? 2 * (call.inputs[axis] - 1) : call.inputs[axis];
      const index_t n = length.given ? length.value : own;
      if (n < 1) {
        fail<value_error>({operation, ": cannot transform ", n, " points along axis ", axis,
                           " of shape ", e.shape()});
      }
      call.inputs[axis] = Kind == fft_kind::to_real ? n / 2 + 1 : n;
      call.results[axis] = Kind == fft_kind::from_real ? n / 2 + 1 : n;
      points *= static_cast<double>(n);
    }
    call.scale = static_cast<real>(fft_scale(Kind, norm, points));
    return detail::as_expression(detail::make_call(call, detail::own_node(std::forward<E>(e))));
  }
}

} // namespace detail

/// The discrete Fourier transform along one axis.
template <array_like E>
array_like auto fft(E&& e, detail::slice_part n = _, index_t axis = -1,
                    fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::forward>("fft", std::forward<E>(e), axes(axis), n,
                                                      norm);
}

/// Its inverse.
template <array_like E>
array_like auto ifft(E&& e, detail::slice_part n = _, index_t axis = -1,
                     fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::inverse>("ifft", std::forward<E>(e), axes(axis), n,
                                                      norm);
}

/// The first `n / 2 + 1` frequencies of real numbers.
template <array_like E>
array_like auto rfft(E&& e, detail::slice_part n = _, index_t axis = -1,
                     fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::from_real>("rfft", std::forward<E>(e), axes(axis), n,
                                                        norm);
}

/// Its inverse: `n` real numbers, by default the even number that has this many frequencies.
template <array_like E>
array_like auto irfft(E&& e, detail::slice_part n = _, index_t axis = -1,
                      fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::to_real>("irfft", std::forward<E>(e), axes(axis), n,
                                                      norm);
}

/// The transform along these axes.
template <array_like E, int Count>
  requires(Count > 0)
array_like auto fftn(E&& e, const axes<Count>& which, fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::forward>("fftn", std::forward<E>(e), which, _, norm);
}

template <array_like E, std::size_t Count>
array_like auto fftn(E&& e, detail::braced<Count> which, fft_norm norm = fft_norm::backward) {
  return lazuli::fftn(std::forward<E>(e), detail::listed<axes>(which), norm);
}

/// Along every axis.
template <array_like E>
array_like auto fftn(E&& e, fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::forward>(
      "fftn", std::forward<E>(e), detail::leading_axes<detail::rank_of<E>>(), _, norm);
}

template <array_like E, int Count>
  requires(Count > 0)
array_like auto ifftn(E&& e, const axes<Count>& which, fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::inverse>("ifftn", std::forward<E>(e), which, _, norm);
}

template <array_like E, std::size_t Count>
array_like auto ifftn(E&& e, detail::braced<Count> which, fft_norm norm = fft_norm::backward) {
  return lazuli::ifftn(std::forward<E>(e), detail::listed<axes>(which), norm);
}

template <array_like E>
array_like auto ifftn(E&& e, fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::inverse>(
      "ifftn", std::forward<E>(e), detail::leading_axes<detail::rank_of<E>>(), _, norm);
}

} // namespace lazuli
