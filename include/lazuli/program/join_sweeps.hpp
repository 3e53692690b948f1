// A pass that saves a sweep where algebra allows. The sums of exp(x - max(x)) and of the squares of
// x - mean(x) become reductions of x itself, which need not wait for the maximum or the mean.
#pragma once

#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/expr/functions/dependent.hpp>
#include <lazuli/program/number_values.hpp>

#include <cmath>
#include <utility>

namespace lazuli::detail {

// For sums in the type T.
template <class T>
class sweep_joiner {
public:
  static void run(program& in) {
    sweep_joiner work(in);
    list_of<value> all = std::exchange(in.values, {});
    list_of<int> numbers;
    for (value& each : all) {
      renumber(each, numbers);
      const bool sums = each.op == operation::reduce && each.type == symbol_of<fn::add> &&
                        in.values[each.arguments[0]].type == symbol_of<T>;
      const int joined = sums ? work.joined(work.within(each.arguments[1])) : no_value;
      numbers.push_back(joined != no_value ? joined : in.add(std::move(each)));
    }
  }

private:
  static constexpr fn::exponentials<T> no_exponentials{-INFINITY, 0};
  static constexpr fn::moments<T> no_moments{};

  explicit sweep_joiner(program& in) : in_(in) {}

  // The value inside any conversions to T, or to whatever type.
  [[nodiscard]] int within(int number, bool any_type = false) const {
    while (number != no_value && in_.values[number].op == operation::convert &&
           (any_type || in_.values[number].type == symbol_of<T>)) {
      number = in_.values[number].arguments[0];
    }
    return number;
  }

  // An argument of a value, counted from the last, if the value applies F.
  template <class F>
  [[nodiscard]] int argument_of(int number, int from_last = 0) const {
    if (number == no_value || in_.values[number].type != symbol_of<F>) {
      return no_value;
    }
    return within(in_.values[number].arguments.end()[-1 - from_last]);
  }

  int joined(int summed) {
    using subtract = converting<fn::subtract, T>;
    using multiply = converting<fn::multiply, T>;
    if (const int gap = argument_of<converting<fn::exp, T>>(summed);
        argument_of<subtract>(gap) != no_value) {
      const int x = argument_of<subtract>(gap, 1);
      const int top = argument_of<subtract>(gap);
      if (argument_of<fn::maximum>(argument_of<fn::as_it_is>(within(top, true))) == x) {
        return call<fn::exponentials_from>(
            {reduce<fn::pool_exponentials, fn::exponential_of<T>>(no_exponentials, x), top});
      }
    }
    int gap = argument_of<converting<fn::square, T>>(summed);
    if (gap == no_value && argument_of<multiply>(summed) == argument_of<multiply>(summed, 1)) {
      gap = argument_of<multiply>(summed);
    }
    const int x = argument_of<subtract>(gap, 1);
    const int total = argument_of<fn::divide_by<T>>(argument_of<subtract>(gap));
    if (x != no_value && argument_of<fn::add>(total) == x &&
        in_.values[total].op == operation::reduce) {
      return call<fn::squares_about_mean>(
          {reduce<fn::pool_moments, fn::moments_of<T>>(no_moments, x)});
    }
    return no_value;
  }

  template <class F>
  int call(const list_of<int>& arguments) {
    return in_.add({operation::call, symbol_of<F>, arguments});
  }

  template <class Op, class Start, class State>
  int reduce(const State& identity, int of) {
    const int none =
        in_.add({.op = operation::constant, .type = symbol_of<State>, .data = &identity});
    return in_.add({operation::reduce, symbol_of<Op>, {none, call<Start>({of})}});
  }

  program& in_;
};

inline void join_sweeps(program& in) {
  sweep_joiner<float>::run(in);
  sweep_joiner<double>::run(in);
  number_values(in);
}

} // namespace lazuli::detail
