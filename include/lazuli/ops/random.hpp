// Random numbers that are a function of a key and a position. They hold no memory and no state, so
// any slice or schedule, in either space, sees the same bits.
//
// The counter of a block is its number, in two words, then a draw, then a `purpose`. No release may
// change a value: tests/numpy/make_random.py computes them from this definition.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/divisor.hpp>
#include <lazuli/base/philox.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/batches.hpp>
#include <lazuli/expr/functions/box_muller.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace lazuli {
namespace detail {

// Keeps the different uses of one key independent.
enum purpose : std::uint8_t { for_uniform, for_normal, for_integers, for_keys };

// An element takes a word of a block, or two if it has 64 bits.
template <class T>
struct draws {
  using word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  static constexpr int count = 16 / sizeof(word);
  static constexpr int bits = 8 * sizeof(word);

  LAZULI_INLINE static word from(const philox_block& block, int i) {
    if constexpr (count == 2) {
      return block.pair(i);
    } else {
      return block.words[i];
    }
  }
};

// As many of the highest bits as T has digits, so that no value rounds to 1.
template <class T>
struct uniform_batches : draws<T> {
  static constexpr int digits = cuda::std::numeric_limits<T>::digits;

  philox blocks;

  LAZULI_INLINE auto operator()(std::uint64_t number) const {
    using value = compute_t<T>;
    const philox_block block = blocks(number, 0, for_uniform);
    value_batch<value, draws<T>::count> made;
    for (int i = 0; i < made.count; ++i) {
      made.values[i] = fraction(this->from(block, i) >> (this->bits - digits));
    }
    return made;
  }

  LAZULI_INLINE static compute_t<T> fraction(typename draws<T>::word numerator) {
    constexpr auto unit = compute_t<T>{1} / static_cast<compute_t<T>>(std::uint64_t{1} << digits);
#ifdef __CUDA_ARCH__
    // Below 2^24, a word has the bits of that many times 2^-149, and the device multiplies such
    // tiny numbers at full speed. That spares a conversion, and no flag makes this instruction
    // flush them.
    if constexpr (std::same_as<T, float>) {
      auto value = same_bits<float>(numerator);
      asm("mul.rn.f32 %0, %0, %1;" : "+f"(value) : "f"(0x1p125F));
      return value;
    }
#endif
    return static_cast<compute_t<T>>(numerator) * unit;
  }
};

// A 16-bit value is the float, rounded.
template <class T>
struct normal_batches : draws<T> {
  philox blocks;

  LAZULI_INLINE auto operator()(std::uint64_t number) const {
    const philox_block block = blocks(number, 0, for_normal);
    value_batch<compute_t<T>, draws<T>::count> made;
    for (int i = 0; i < made.count; i += 2) {
      box_muller<compute_t<T>>::fill(made.values + i, this->from(block, i),
                                     this->from(block, i + 1));
    }
    for (auto& value : made.values) {
      value = computed(convert<T>(value));
    }
    return made;
  }
};

// Lemire's method (2019): the high half of word * range, drawn again if the low half is one of the
// few that would favour some values.
template <class T>
struct integer_batches : draws<T> {
  using word = typename draws<T>::word;

  philox blocks;
  word low;
  word range; // 0 for all words
  word rejected_below;

  LAZULI_INLINE auto operator()(std::uint64_t number) const {
    value_batch<T, draws<T>::count> made{};
    unsigned missing = (1U << made.count) - 1;
    for (std::uint32_t draw = 0; missing != 0; ++draw) {
      const philox_block block = blocks(number, draw, for_integers);
      for (int i = 0; i < made.count; ++i) {
        const word given = this->from(block, i);
        if (((missing >> i) & 1U) != 0 && given * range >= rejected_below) {
          made.values[i] = static_cast<T>(low + (range == 0 ? given : scaled(given)));
          missing &= ~(1U << i);
        }
      }
    }
    return made;
  }

  [[nodiscard]] LAZULI_INLINE word scaled(word given) const {
    return static_cast<word>(sizeof(word) == 8 ? high_product(given, range)
                                               : (std::uint64_t{given} * range) >> 32);
  }
};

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
