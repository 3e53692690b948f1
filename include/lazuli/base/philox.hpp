// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): 128 random bits for each counter and key.
#pragma once

#include <lazuli/base/portable.hpp>

#include <cstdint>

LAZULI_PORTABLE(
    philox, namespace lazuli::detail {
      struct philox_block {
        std::uint32_t words[4];

        // Words 2i and 2i + 1, the first as the low half.
        [[nodiscard]] LAZULI_INLINE std::uint64_t pair(std::int64_t i) const {
          return (std::uint64_t{words[2 * i + 1]} << 32) | words[2 * i];
        }
      };

      // It holds the key of every round, which a kernel can then read where it is used.
      class philox {
      public:
        LAZULI_INLINE explicit philox(std::uint64_t key) {
          for (std::uint32_t round = 0; round < rounds; ++round) {
            keys_[round][0] = static_cast<std::uint32_t>(key) + round * 0x9E3779B9U;
            keys_[round][1] = static_cast<std::uint32_t>(key >> 32) + round * 0xBB67AE85U;
          }
        }

        // The counter is `low` and then two more words.
        LAZULI_INLINE philox_block operator()(std::uint64_t low, std::uint32_t third,
                                              std::uint32_t fourth) const {
          philox_block x{{lower(low), upper(low), third, fourth}};
          for (const auto& key : keys_) {
            const std::uint64_t a = std::uint64_t{0xD2511F53U} * x.words[0];
            const std::uint64_t b = std::uint64_t{0xCD9E8D57U} * x.words[2];
            x = {{upper(b) ^ x.words[1] ^ key[0], lower(b), upper(a) ^ x.words[3] ^ key[1],
                  lower(a)}};
          }
          return x;
        }

      private:
        static constexpr std::uint32_t rounds = 10;

        LAZULI_INLINE static std::uint32_t lower(std::uint64_t x) {
          return static_cast<std::uint32_t>(x);
        }
        LAZULI_INLINE static std::uint32_t upper(std::uint64_t x) { return lower(x >> 32); }

        std::uint32_t keys_[rounds][2];
      };
    })
