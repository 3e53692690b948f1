// Random numbers that are a function of a key and a position. They hold no memory and no state, so
// any slice or schedule, in either space, sees the same bits.
//
// The counter of a block is its number, in two words, then a draw, then a `purpose`. No release may
// change a value: tests/numpy/make_random.py computes them from this definition.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/philox.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/batches.hpp>
#include <lazuli/expr/functions/random.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace lazuli {
namespace detail {

template <class T, class Generator, int Rank>
auto generated(const Generator& generate, const shape<Rank>& extents) {
  check_shape(extents, sizeof(T));
  return detail::as_expression(batch_node<T, Generator, Rank>{generate, dense_layout(extents)});
}

template <class T>
constexpr bool check_random_floating() {
  static_assert(kind_of<T> == kind::floating, "lazuli: uniform and normal numbers are of a real "
                                              "floating type; see lz::random::integers");
  return kind_of<T> == kind::floating;
}

} // namespace detail

namespace random {

/// Names one endless sequence for each distribution and type. The same key gives the same numbers.
class key {
public:
  template <integer Seed>
  constexpr explicit key(Seed seed) : bits_(static_cast<std::uint64_t>(seed)) {}

  /// The i-th of the keys that derive from this one, independent of it and of each other.
  template <integer I>
  [[nodiscard]] key split(I i) const {
    return key(detail::philox(bits_)(static_cast<std::uint64_t>(i), 0, detail::for_keys).pair(0));
  }

  /// The seed of an equal key.
  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }

  friend constexpr bool operator==(key, key) = default;

private:
  std::uint64_t bits_;
};

/// Uniform from 0 up to but not including 1.
template <number T = double, int Rank>
array_like auto uniform(key from, const shape<Rank>& extents) {
  if constexpr (detail::check_random_floating<T>()) {
    return detail::generated<T>(detail::uniform_batches<T>{{}, detail::philox(from.bits())},
                                extents);
  }
}

template <number T = double, std::size_t Rank>
array_like auto uniform(key from, detail::braced<Rank> extents) {
  return random::uniform<T>(from, detail::listed<shape>(extents));
}

template <number T = double, integer... Extents>
array_like auto uniform(key from, Extents... extents) {
  return random::uniform<T>(from, shape<sizeof...(Extents)>(extents...));
}

/// Normal, with mean 0 and variance 1.
template <number T = double, int Rank>
array_like auto normal(key from, const shape<Rank>& extents) {
  if constexpr (detail::check_random_floating<T>()) {
    return detail::generated<T>(detail::normal_batches<T>{{}, detail::philox(from.bits())},
                                extents);
  }
}

template <number T = double, std::size_t Rank>
array_like auto normal(key from, detail::braced<Rank> extents) {
  return random::normal<T>(from, detail::listed<shape>(extents));
}

template <number T = double, integer... Extents>
array_like auto normal(key from, Extents... extents) {
  return random::normal<T>(from, shape<sizeof...(Extents)>(extents...));
}

/// Each integer from `low` up to but not including `high` with the same probability.
template <integer T = index_t, integer Low, integer High, int Rank>
array_like auto integers(key from, Low low, High high, const shape<Rank>& extents) {
  detail::check_shape(extents, sizeof(T));
  const bool unusable =
      !detail::exactly_less(low, high) ||
      detail::exactly_less(low, std::numeric_limits<T>::min()) ||
      detail::exactly_less(std::numeric_limits<T>::max(),
                           high == std::numeric_limits<High>::min() ? high : high - 1);
  if (unusable && detail::size_of(extents) > 0) {
    detail::fail<value_error>({"integers: the range from ", low, " up to ", high,
                               " is empty, or does not fit in ", detail::type_name<T>()});
  }
  using word = typename detail::draws<T>::word;
  const word range = static_cast<word>(high) - static_cast<word>(low);
  return detail::generated<T>(detail::integer_batches<T>{{},
                                                         detail::philox(from.bits()),
                                                         static_cast<word>(low),
                                                         range,
                                                         range == 0 ? 0 : (0 - range) % range},
                              extents);
}

template <integer T = index_t, integer Low, integer High, std::size_t Rank>
array_like auto integers(key from, Low low, High high, detail::braced<Rank> extents) {
  return random::integers<T>(from, low, high, detail::listed<shape>(extents));
}

template <integer T = index_t, integer Low, integer High, integer... Extents>
array_like auto integers(key from, Low low, High high, Extents... extents) {
  return random::integers<T>(from, low, high, shape<sizeof...(Extents)>(extents...));
}

} // namespace random
} // namespace lazuli
