// The total of a long run of values, taken one after another.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/portable.hpp>
#include <lazuli/base/types.hpp>

#include <cmath>
#include <new>

LAZULI_PORTABLE(
    running, namespace lazuli::detail {
      // One step of a reduction or a scan. `Calls` invokes functions in the caller's space.
      LAZULI_EITHER_SPACE
      template <class Calls, class Op, class State>
      LAZULI_INLINE State merged(const Op& op, const State& a, const State& b) {
        return detail::convert<State>(Calls::invoke(op, a, b));
      }

      // A loop that adds single values to a `running` calls `settle` at least this often.
      inline constexpr int settle_period = 64;

      template <class Calls, class Op, class State>
      class running {
      public:
        LAZULI_INLINE void start(const State& first) { ::new (&total_.value) State(first); }

        LAZULI_INLINE void add(const Op& op, const State& next) {
          start(detail::merged<Calls>(op, total_.value, next));
        }

        LAZULI_INLINE void add(const Op& op, const running& later) { add(op, later.total()); }
        LAZULI_INLINE void settle() {}

        [[nodiscard]] LAZULI_INLINE State total() const { return total_.value; }

      private:
        uninitialized<State> total_;
      };

      // A real floating-point sum, and what its additions have rounded away (Knuth's two-sum).
      template <class T>
      struct compensated {
        T sum;
        T lost;

        LAZULI_INLINE void add(T next) {
          const T rounded = sum + next;
          const T taken = rounded - sum;
          lost += (sum - (rounded - taken)) + (next - taken);
          sum = rounded;
        }

        LAZULI_INLINE void add(const compensated& later) {
          add(later.sum);
          lost += later.lost;
          settle();
        }

        // Moves as much of `lost` into `sum` as fits. Left to grow, it would be rounded in turn.
        LAZULI_INLINE void settle() {
          const T both = total();
          lost -= both - sum;
          sum = both;
        }

        // Once the sum has been infinite, what was lost is not a number. Adding 0 would change a
        // -0.
        [[nodiscard]] LAZULI_INLINE T total() const {
          return std::fabs(lost) > 0 && std::isfinite(sum) ? sum + lost : sum;
        }
      };

      // The error of a floating-point sum does not grow with the length of the run.
      template <class Calls, class Op, class State>
        requires(Op::is_addition && kind_of<State> == kind::floating)
      class running<Calls, Op, State> {
      public:
        LAZULI_INLINE void start(const State& first) { total_ = {first, 0}; }
        LAZULI_INLINE void add(const Op& /*op*/, const State& next) { total_.add(next); }
        LAZULI_INLINE void add(const Op& /*op*/, const running& later) { total_.add(later.total_); }
        LAZULI_INLINE void settle() { total_.settle(); }
        [[nodiscard]] LAZULI_INLINE State total() const { return total_.total(); }

      private:
        compensated<State> total_;
      };

      template <class Calls, class Op, class State>
        requires(Op::is_addition && kind_of<State> == kind::complex)
      class running<Calls, Op, State> {
      public:
        LAZULI_INLINE void start(const State& first) {
          real_ = {first.real(), 0};
          imag_ = {first.imag(), 0};
        }

        LAZULI_INLINE void add(const Op& /*op*/, const State& next) {
          real_.add(next.real());
          imag_.add(next.imag());
        }

        LAZULI_INLINE void add(const Op& /*op*/, const running& later) {
          real_.add(later.real_);
          imag_.add(later.imag_);
        }

        LAZULI_INLINE void settle() {
          real_.settle();
          imag_.settle();
        }

        [[nodiscard]] LAZULI_INLINE State total() const { return {real_.total(), imag_.total()}; }

      private:
        compensated<real_t<State>> real_;
        compensated<real_t<State>> imag_;
      };
    })
