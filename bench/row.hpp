// A row is one statement written several ways, each a member of a struct that holds the operands
// and the result `out`: `fused` and `by_hand`, and where they make sense `unfused` (a kernel for
// each operator, also timed in a lazy_scope) and `with_thrust`. A `term_size` scales the rounding
// that its results may show, and `written()` is the part of `out` that the statement writes, if
// that is not all.
#pragma once

#include "samples.hpp"
#include "timing.hpp"

#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <optional>
#include <string>
#include <utility>

namespace bench {

inline constexpr int elements = 1 << 28;
inline constexpr int side = 1 << 14;
inline constexpr int block = 256;

constexpr unsigned blocks_for(int count, int each) {
  return static_cast<unsigned>((count + each - 1) / each);
}

__device__ inline int thread_x() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

// Like Lazuli's statements, these do not wait for the device.
inline auto thrust_policy() { return thrust::cuda::par_nosync.on(lz::current_stream()); }

template <class F>
void thrust_for_each_index(int count, F body) {
  thrust::for_each_n(thrust_policy(), thrust::counting_iterator<int>(0), count, body);
}

template <class T>
struct within_rounding {
  double scale; // of the terms that went into a result

  __device__ bool operator()(T a, T b) const {
    const double tolerance = sizeof(T) == 2 ? 4e-3 : (sizeof(T) == 4 ? 1e-5 : 1e-14);
    return fabs(static_cast<double>(a) - static_cast<double>(b)) <= tolerance * scale;
  }
};

// A way that does not give the hand-written kernel's result is an error, not a time.
template <class Row>
void time_way(benchmark::State& state, const std::string& name, void (Row::*way)(), bool is_lazy) {
  last_seed = 0;
  Row row;
  const lz::view out = reshape(row.out, -1);
  out = 0;
  row.by_hand();
  const auto expected = lz::eval(out);
  out = 0;
  time_batches(state, 10, [&] {
    std::optional<lz::lazy_scope> lazy;
    if (is_lazy) {
      lazy.emplace();
    }
    (row.*way)();
  });
  if (way == &Row::fused) {
    if constexpr (requires { row.written(); }) {
      save_sample(name, row.written());
    } else {
      save_sample(name, out);
    }
  }
  double scale = 1;
  if constexpr (requires { Row::term_size; }) {
    scale = Row::term_size;
  }
  if (!thrust::equal(thrust::device, out.data(), out.data() + out.size(), expected.data(),
                     within_rounding<typename decltype(out)::value_type>{scale})) {
    state.SkipWithError("the result differs from the hand-written kernel's");
  }
}

template <class Row>
bool add_row(const std::string& name) {
  const auto add = [&](const char* suffix, void (Row::*way)(), bool is_lazy = false) {
    add_on_device(name + suffix, 1,
                  [=](benchmark::State& state) { time_way(state, name, way, is_lazy); });
  };
  add("/fused", &Row::fused);
  if constexpr (requires { &Row::unfused; }) {
    add("/unfused", &Row::unfused);
    add("/scope", &Row::unfused, true);
  }
  if constexpr (requires { &Row::with_thrust; }) {
    add("/thrust", &Row::with_thrust);
  }
  add("/by_hand", &Row::by_hand);
  return true;
}

} // namespace bench
