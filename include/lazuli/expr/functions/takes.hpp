// What a functor says about itself: the kinds that it takes, its cost, and whether it is portable.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/portable.hpp>
#include <lazuli/base/types.hpp>

#include <concepts>

LAZULI_PORTABLE(
    takes, namespace lazuli::detail {
      // From this cost on, a repeated subtree is computed once. A function such as `sin` has it
      // alone.
      inline constexpr int costly = 8;

      template <class F>
      inline constexpr int cost_of = 1;

      template <class F>
        requires(F::cost > 0)
      inline constexpr int cost_of<F> = F::cost;

      // Each `sin` brings code for huge arguments, and a few dozen overflow the instruction cache.
      inline constexpr int with_range_reduction = 64;

      // The instructions that a call adds to a kernel, if they are far more than its cost suggests.
      template <class F>
      inline constexpr int instructions_of = cost_of<F>;

      template <class F>
        requires(F::instructions > 0)
      inline constexpr int instructions_of<F> = F::instructions;

      // Whether a generated kernel can call it, since it is in one of the blocks that library.hpp
      // lists.
      template <class F>
      inline constexpr bool is_portable = false;

      template <class F>
        requires(F::portable)
      inline constexpr bool is_portable<F> = true;

      // The base of a functor. Operands of a kind below Lowest are converted up to it; those above
      // Highest are refused.
      template <kind Lowest, kind Highest, int Cost = 1>
      struct takes {
        static constexpr bool portable = true;
        static constexpr int cost = Cost;
        static constexpr kind lowest = Lowest;
        static constexpr kind highest = Highest;
      };

      using takes_any = takes<kind::boolean, kind::complex>;
      using takes_real = takes<kind::boolean, kind::floating>;
      using takes_floating = takes<kind::floating, kind::complex>;
      using takes_real_floating = takes<kind::floating, kind::floating>;

      template <class Takes>
      using at_high_cost = takes<Takes::lowest, Takes::highest, costly>;

      // F, with every argument converted to T first.
      template <class F, class T>
      struct converting {
        static constexpr bool portable = is_portable<F>;
        static constexpr int cost = cost_of<F>;
        static constexpr int instructions = instructions_of<F>;

        // A fast path has no branch, and gives the functor's very result unless it clears `holds`.
        // A tile of a generated kernel then needs one branch for all its positions.
        static constexpr bool has_fast_path = std::same_as<T, float> && requires { &F::fast_path; };

        template <class... Arguments>
        LAZULI_INLINE static T fast_path(bool& holds, const Arguments&... arguments) {
          return F::fast_path(holds, detail::convert<T>(arguments)...);
        }

        template <class... Arguments>
        LAZULI_INLINE auto operator()(const Arguments&... arguments) const {
          return F{}(detail::convert<T>(arguments)...);
        }
      };
    })
