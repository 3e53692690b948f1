// The total of a long run of values, taken one after another.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/types.hpp>

#include <new>

namespace lazuli::detail {

// One step of a reduction or a scan. `Calls` invokes functions in the caller's space.
LAZULI_EITHER_SPACE
template <class Calls, class Op, class State>
LAZULI_INLINE State merged(const Op& op, const State& a, const State& b) {
  return detail::convert<State>(Calls::invoke(op, a, b));
}

template <class Calls, class Op, class State>
class running {
public:
  LAZULI_INLINE void start(const State& first) { ::new (&total_.value) State(first); }

  LAZULI_INLINE void add(const Op& op, const State& next) {
    start(detail::merged<Calls>(op, total_.value, next));
  }

  LAZULI_INLINE void add(const Op& op, const running& later) { add(op, later.total()); }

  [[nodiscard]] LAZULI_INLINE State total() const { return total_.value; }

private:
  uninitialized<State> total_;
};

// A floating-point sum also keeps what each addition rounds away (Knuth's two-sum), so that its
// error does not grow with the length of the run.
template <class Calls, class Op, class State>
  requires(Op::is_addition && kind_of<State> >= kind::floating)
class running<Calls, Op, State> {
public:
  LAZULI_INLINE void start(const State& first) {
    sum_ = first;
    lost_ = State{};
  }

  LAZULI_INLINE void add(const Op& /*op*/, const State& next) {
    const State sum = sum_ + next;
    const State taken = sum - sum_;
    lost_ += (sum_ - (sum - taken)) + (next - taken);
    sum_ = sum;
  }

  LAZULI_INLINE void add(const Op& op, const running& later) {
    add(op, later.sum_);
    lost_ += later.lost_;
  }

  // Once the sum has been infinite, what was lost is not a number.
  [[nodiscard]] LAZULI_INLINE State total() const {
    return lost_ * real_t<State>{0} == State{} ? sum_ + lost_ : sum_;
  }

private:
  State sum_;
  State lost_;
};

} // namespace lazuli::detail
