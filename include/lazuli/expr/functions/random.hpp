// The generators of random numbers. Each makes the values of a few neighbouring positions at once.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/divisor.hpp>
#include <lazuli/base/philox.hpp>
#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/box_muller.hpp>

#include <concepts>
#include <cstdint>
#include <cuda/std/limits>
#include <type_traits>

LAZULI_PORTABLE(
    random, namespace lazuli::detail {
      template <class T, int Count>
      struct value_batch {
        static constexpr int count = Count;

        T values[Count];

        // Without indexing by a variable, which would move the values out of registers.
        [[nodiscard]] LAZULI_INLINE T at(std::uint64_t position) const {
          static_assert(Count == 2 || Count == 4);
          const auto either = [](bool second, T a, T b) { return second ? b : a; };
          const bool odd = (position & 1U) != 0;
          return either((position & (Count - 2)) != 0, either(odd, values[0], values[1]),
                        either(odd, values[Count - 2], values[Count - 1]));
        }
      };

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
          using result = compute_t<T>;
          const philox_block block = blocks(number, 0, for_uniform);
          value_batch<result, draws<T>::count> made;
          for (int i = 0; i < made.count; ++i) {
            made.values[i] = fraction(this->from(block, i) >> (this->bits - digits));
          }
          return made;
        }

        LAZULI_INLINE static compute_t<T> fraction(typename draws<T>::word numerator) {
          constexpr auto unit =
              compute_t<T>{1} / static_cast<compute_t<T>>(std::uint64_t{1} << digits);
          LAZULI_IF_DEVICE({
            // Below 2^24, a word has the bits of that many times 2^-149, and the device multiplies
            // such tiny numbers at full speed. That spares a conversion, and no flag makes this
            // instruction flush them.
            if constexpr (std::same_as<T, float>) {
              auto value = same_bits<float>(numerator);
              asm("mul.rn.f32 %0, %0, %1;" : "+f"(value) : "f"(0x1p125F));
              return value;
            }
          })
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

      // Lemire's method (2019): the high half of word * range, drawn again if the low half is one
      // of the few that would favour some values.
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
    })
