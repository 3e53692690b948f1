// The functors that turn a position into an evenly spaced value.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <cstdint>

LAZULI_PORTABLE(
    range, namespace lazuli::detail::fn {
      // Unsigned, so that a range may span the whole of its type.
      template <class T>
      struct integer_ramp {
        static constexpr bool portable = true;

        std::uint64_t start;
        std::uint64_t step;

        LAZULI_INLINE T operator()(index_t i) const {
          return static_cast<T>(start + static_cast<std::uint64_t>(i) * step);
        }
      };

      // `(start + i * step) * unit`. The unit is a power of two that keeps the step from
      // overflowing or being subnormal. Position `last`, if there is one, gives `stop` exactly.
      template <class T>
      struct floating_ramp {
        static constexpr bool portable = true;

        double start;
        double step;
        double unit = 1;
        double stop = 0;
        index_t last = -1;

        LAZULI_INLINE T operator()(index_t i) const {
          return convert<T>(i == last ? stop : (start + static_cast<double>(i) * step) * unit);
        }
      };
    })
