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
#include <lazuli/ops/complex.hpp>

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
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

// An axis to transform, and the length to give it if that is not its own.
struct fft_axis {
  index_t axis = 0;
  slice_part length = _;
};

template <std::size_t Count>
using fft_axes = std::array<fft_axis, Count>;

template <int Count, std::same_as<shape<Count>>... Lengths>
fft_axes<std::size_t{Count}> with_lengths(const axes<Count>& which, const Lengths&... lengths) {
  fft_axes<std::size_t{Count}> all;
  for (int i = 0; i < Count; ++i) {
    fft_axis& each = all[static_cast<std::size_t>(i)];
    each.axis = which[i];
    ((each.length = lengths[i]), ...);
  }
  return all;
}

template <std::size_t First, std::size_t Count, std::size_t All>
fft_axes<Count> some_of(const fft_axes<All>& all) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return fft_axes<Count>{all[First + I]...};
  }(std::make_index_sequence<Count>{});
}

// Checks the axes, and returns the number of points. The last axis of a transform to real numbers
// is halved.
template <int Rank, std::size_t Count>
double count_points(const char* operation, fft_kind kind, const shape<Rank>& extents,
                    fft_axes<Count>& all) {
  axes<int{Count}> which;
  double points = 1;
  for (int i = 0; fft_axis& each : all) {
    which[i++] = each.axis;
    each.axis = check_axis(operation, each.axis, Rank);
    const index_t own = extents[static_cast<int>(each.axis)];
    const index_t n = each.length.given
                          ? each.length.value
                          : (kind == fft_kind::to_real && i == int{Count} ? 2 * (own - 1) : own);
    if (n < 1) {
      fail<value_error>({operation, ": cannot transform ", n, " points along axis ", each.axis,
                         " of shape ", extents});
    }
    each.length = n;
    points *= static_cast<double>(n);
  }
  axis_set(operation, which, Rank);
  return points;
}

// One call takes three complex axes or one real axis. Of several calls, the last one scales.
template <fft_kind Kind, class E, std::size_t Count>
auto transform_calls(E&& e, const fft_axes<Count>& all, double scale) {
  if constexpr (Kind == fft_kind::from_real && Count > 1) {
    return detail::transform_calls<fft_kind::forward>(
        detail::transform_calls<Kind>(std::forward<E>(e), some_of<Count - 1, 1>(all), 1),
        some_of<0, Count - 1>(all), scale);
  } else if constexpr (Kind == fft_kind::to_real && Count > 1) {
    return detail::transform_calls<Kind>(detail::transform_calls<fft_kind::inverse>(
                                             std::forward<E>(e), some_of<0, Count - 1>(all), 1),
                                         some_of<Count - 1, 1>(all), scale);
  } else if constexpr (constexpr std::size_t most = max_fft_axes; Count > most) {
    return detail::transform_calls<Kind>(
        detail::transform_calls<Kind>(std::forward<E>(e), some_of<Count - most, most>(all), 1),
        some_of<0, Count - most>(all), scale);
  } else {
    using real = real_t<compute_t<at_least_t<value_t<E>, kind::floating>>>;
    fourier<Kind, real, rank_of<E>> call{e.shape(), e.shape(), 0, static_cast<real>(scale)};
    for (const fft_axis& each : all) {
      const auto axis = static_cast<int>(each.axis);
      const index_t n = each.length.value;
      call.inputs[axis] = Kind == fft_kind::to_real ? n / 2 + 1 : n;
      call.results[axis] = Kind == fft_kind::from_real ? n / 2 + 1 : n;
      call.transformed |= 1U << axis;
    }
    return detail::as_expression(detail::make_call(call, detail::own_node(std::forward<E>(e))));
  }
}

template <fft_kind Kind, class E, std::size_t Count>
auto transform(const char* operation, E&& e, fft_axes<Count> all, fft_norm norm) {
  if constexpr (check_transformable<Kind, E>()) {
    const double points = detail::count_points(operation, Kind, e.shape(), all);
    return detail::transform_calls<Kind>(std::forward<E>(e), all, fft_scale(Kind, norm, points));
  }
}

template <fft_kind Kind, class E>
auto transform(const char* operation, E&& e, slice_part length, index_t axis, fft_norm norm) {
  return detail::transform<Kind>(operation, std::forward<E>(e), fft_axes<1>{fft_axis{axis, length}},
                                 norm);
}

// A Hermitian transform goes the other way from the real one that computes it.
inline fft_norm opposite(fft_norm norm) {
  return norm == fft_norm::ortho
             ? norm
             : (norm == fft_norm::forward ? fft_norm::backward : fft_norm::forward);
}

} // namespace detail

/// The discrete Fourier transform along one axis.
template <array_like E>
array_like auto fft(E&& e, detail::slice_part n = _, index_t axis = -1,
                    fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::forward>("fft", std::forward<E>(e), n, axis, norm);
}

/// Its inverse.
template <array_like E>
array_like auto ifft(E&& e, detail::slice_part n = _, index_t axis = -1,
                     fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::inverse>("ifft", std::forward<E>(e), n, axis, norm);
}

/// The first `n / 2 + 1` frequencies of real numbers.
template <array_like E>
array_like auto rfft(E&& e, detail::slice_part n = _, index_t axis = -1,
                     fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::from_real>("rfft", std::forward<E>(e), n, axis, norm);
}

/// Its inverse: `n` real numbers, by default the even number that has this many frequencies.
template <array_like E>
array_like auto irfft(E&& e, detail::slice_part n = _, index_t axis = -1,
                      fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::to_real>("irfft", std::forward<E>(e), n, axis, norm);
}

/// The transform of a signal whose spectrum is real, from its first half: `n` real numbers.
template <array_like E>
array_like auto hfft(E&& e, detail::slice_part n = _, index_t axis = -1,
                     fft_norm norm = fft_norm::backward) {
  return detail::transform<detail::fft_kind::to_real>("hfft", lazuli::conj(std::forward<E>(e)), n,
                                                      axis, detail::opposite(norm));
}

/// Its inverse.
template <array_like E>
array_like auto ihfft(E&& e, detail::slice_part n = _, index_t axis = -1,
                      fft_norm norm = fft_norm::backward) {
  return lazuli::conj(detail::transform<detail::fft_kind::from_real>("ihfft", std::forward<E>(e), n,
                                                                     axis, detail::opposite(norm)));
}

// Declares `name(e [, lengths] [, axes] [, norm])`. Without axes it transforms the last ones that
// have `lengths`, or else all.
#define LAZULI_FFTN(name, kind)                                                                    \
  template <array_like E, int Count>                                                               \
    requires(Count > 0)                                                                            \
  array_like auto name(E&& e, const shape<Count>& lengths, const axes<Count>& which,               \
                       fft_norm norm = fft_norm::backward) {                                       \
    return detail::transform<detail::fft_kind::kind>(#name, std::forward<E>(e),                    \
                                                     detail::with_lengths(which, lengths), norm);  \
  }                                                                                                \
  template <array_like E, int Count>                                                               \
    requires(Count > 0)                                                                            \
  array_like auto name(E&& e, const axes<Count>& which, fft_norm norm = fft_norm::backward) {      \
    return detail::transform<detail::fft_kind::kind>(#name, std::forward<E>(e),                    \
                                                     detail::with_lengths(which), norm);           \
  }                                                                                                \
  template <array_like E, int Count>                                                               \
  array_like auto name(E&& e, const shape<Count>& lengths, fft_norm norm = fft_norm::backward) {   \
    return lazuli::name(std::forward<E>(e), lengths, detail::last_axes<Count>(), norm);            \
  }                                                                                                \
  template <array_like E>                                                                          \
  array_like auto name(E&& e, fft_norm norm = fft_norm::backward) {                                \
    return lazuli::name(std::forward<E>(e),                                                        \
                        detail::last_axes<detail::most(detail::rank_of<E>, 1)>(), norm);           \
  }

/// The transform along several axes, and its inverse.
LAZULI_FFTN(fftn, forward)
LAZULI_FFTN(ifftn, inverse)

/// The same for real numbers, with half of the frequencies along the last of those axes.
LAZULI_FFTN(rfftn, from_real)
LAZULI_FFTN(irfftn, to_real)

#undef LAZULI_FFTN

template <array_like E, std::size_t Count>
array_like auto fftn(E&& e, detail::braced<Count> which, fft_norm norm = fft_norm::backward) {
  return lazuli::fftn(std::forward<E>(e), detail::listed<axes>(which), norm);
}

template <array_like E, std::size_t Count>
array_like auto ifftn(E&& e, detail::braced<Count> which, fft_norm norm = fft_norm::backward) {
  return lazuli::ifftn(std::forward<E>(e), detail::listed<axes>(which), norm);
}

} // namespace lazuli
