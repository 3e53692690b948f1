// Everyday statements, each written the plain way. ../ladder/everyday.py has them for the peers.
#pragma once

#include "../samples.hpp"
#include "../timing.hpp"

#include <string>
#include <utility>

namespace bench {

using lz::_, lz::index_t, lz::newaxis, lz::shape, lz::slice;

inline constexpr index_t many = index_t{1} << 26;

// `make` returns the right side, which keeps its operands alive.
template <class Make>
bool add_statement(const std::string& name, Make make) {
  add_on_device(name + "/fused", 1, [=](benchmark::State& state) {
    last_seed = 0;
    const auto right_side = make();
    auto out = empty_like(right_side);
    time_batches(state, 10, [&] { out = right_side; });
    save_sample(name, out);
  });
  return true;
}

// `make` returns a function that keeps its operands alive, and makes a new array at each call.
template <class Make>
bool add_call(const std::string& name, Make make) {
  add_on_device(name + "/fused", 1, [=](benchmark::State& state) {
    last_seed = 0;
    const auto call = make();
    time_batches(state, 10, [&] { benchmark::DoNotOptimize(call().size()); });
    save_sample(name, call());
  });
  return true;
}

template <class T = float, class... Extents>
auto noise_of(Extents... extents) {
  return random<T>(shape<sizeof...(Extents)>{extents...});
}

// The sum of `term(0)` to `term(Count - 1)`.
template <int Count, class Term>
auto sum_of(const Term& term) {
  return [&]<int... K>(std::integer_sequence<int, K...>) {
    return (... + term(K));
  }(std::make_integer_sequence<int, Count>{});
}

// What is left of an axis when a window of `width` has its element k there.
inline slice tap(int k, int width) {
  return k + 1 == width ? slice(k, _) : slice(k, k + 1 - width);
}

} // namespace bench
