// The functors that check an index, or bring a coordinate within an axis.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/runtime/faults.hpp>

#include <cstdint>
#include <type_traits>

LAZULI_PORTABLE(
    pad_mode, namespace lazuli {
      /// What lies beyond the ends of `1 2 3`.
      enum class pad_mode : std::uint8_t {
        edge,   ///< `1 1 | 1 2 3 | 3 3`
        wrap,   ///< `2 3 | 1 2 3 | 1 2`
        reflect ///< `3 2 | 1 2 3 | 2 1`
      };
    })

LAZULI_PORTABLE(
    indices, namespace lazuli::detail {
      template <class Index>
      LAZULI_INLINE bool is_inside(Index at, Index extent) {
        return static_cast<std::make_unsigned_t<Index>>(at) <
               static_cast<std::make_unsigned_t<Index>>(extent);
      }

      // For a coordinate that is less than one extent outside.
      struct wrap_once {
        template <class Index>
        LAZULI_INLINE Index operator()(Index at, Index extent) const {
          return at < 0 ? at + extent : (at >= extent ? at - extent : at);
        }
      };

      struct extend {
        pad_mode mode;

        template <class Index>
        LAZULI_INLINE Index operator()(Index at, Index extent) const {
          if (mode == pad_mode::edge || extent == 1) {
            return at < 0 ? 0 : (at >= extent ? extent - 1 : at);
          }
          const Index period = mode == pad_mode::wrap ? extent : 2 * extent - 2;
          at = wrap_once{}(at < -period || at >= 2 * period ? at % period : at, period);
          return at < extent ? at : period - at;
        }
      };

      // An index counted from the front, or -1 if it is out of range.
      struct in_range {
        static constexpr bool portable = true;

        index_t extent;

        template <class Index, class Reporter>
        LAZULI_INLINE index_t operator()(Index given, const Reporter& faults) const {
          constexpr bool is_signed = std::is_signed_v<Index>;
          const auto index = static_cast<index_t>(given); // NOLINT(bugprone-signed-char-misuse)
          const index_t place = is_signed && index < 0 ? index + extent : index;
          const bool inside =
              static_cast<std::uint64_t>(place) < static_cast<std::uint64_t>(extent);
          if (!inside) {
            faults.report({index, is_signed ? extent : -extent});
          }
          return inside ? place : -1;
        }
      };

      // The same with the first element in place of one that is out of range.
      template <class Index>
      LAZULI_INLINE index_t checked(Index given, index_t extent, const fault_reporter& faults) {
        const index_t place = in_range{extent}(given, faults);
        return place < 0 ? 0 : place;
      }
    })
