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

      // It is not below the extent if the index is out of range. It has 32 bits if both have no
      // more.
      template <class Index, class Extent>
      LAZULI_INLINE auto from_front(Index given, Extent extent) {
        using place = std::conditional_t<(sizeof(Index) > 4 || sizeof(Extent) > 4), std::uint64_t,
                                         std::uint32_t>;
        const auto index = static_cast<place>(given); // NOLINT(bugprone-signed-char-misuse)
        return std::is_signed_v<Index> && static_cast<std::make_signed_t<place>>(index) < 0
                   ? index + static_cast<place>(extent)
                   : index;
      }

      // An index counted from the front, or -1 if it is out of range.
      struct in_range {
        static constexpr bool portable = true;

        index_t extent;

        template <class Index, class Reporter>
        LAZULI_INLINE index_t operator()(Index given, const Reporter& faults) const {
          const auto place = static_cast<index_t>(detail::from_front(given, extent));
          const bool inside = is_inside(place, extent);
          if (!inside) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse)
            faults.report(
                {static_cast<index_t>(given), std::is_signed_v<Index> ? extent : -extent});
          }
          return inside ? place : -1;
        }
      };

      // The fast path of a generated kernel, for an index that is neither negative nor too large.
      template <class Index, class Extent>
      LAZULI_INLINE auto place_as_given(bool& holds, Index given, Extent extent) {
        using place = decltype(detail::from_front(given, extent));
        // NOLINTNEXTLINE(bugprone-signed-char-misuse)
        holds &= static_cast<place>(given) < static_cast<place>(extent);
        return static_cast<std::make_unsigned_t<Extent>>(given);
      }

      // Its slow path. The first element stands in for one that is out of range.
      template <class Index, class Extent, class Reporter>
      LAZULI_INLINE auto checked_place(Index given, Extent extent, const Reporter& faults,
                                       bool counts) {
        const auto place = detail::from_front(given, extent);
        const bool inside = place < static_cast<decltype(place)>(extent);
        if (!inside && counts) {
          in_range{extent}(given, faults);
        }
        return static_cast<std::make_unsigned_t<Extent>>(inside ? place : 0);
      }
    })
