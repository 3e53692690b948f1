// The cost of one small statement, beside a bare kernel launch.
#include "timing.hpp"

#include <lazuli/lazuli.hpp>

#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

constexpr int size = 1024;
constexpr int calls = 1000;
constexpr int batches = 20;

thread_local std::size_t heap_allocations = 0; // NOLINT(*-avoid-non-const-global-variables)

__global__ void bare_kernel(float* c, const float* a, const float* b, const float* x, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] * b[i] + sinf(x[i]);
  }
}

template <bool Fused>
void launch(benchmark::State& state) {
  const lazuli::device_array<float> a = lazuli::linspace(0.F, 1.F, size);
  const lazuli::device_array<float> b = a + 1;
  const lazuli::device_array<float> x = a + 2;
  lazuli::device_array<float> c(size);
  float* const out = c.data();
  const float* const in[] = {a.data(), b.data(), x.data()};
  const auto statement = [&] {
    if constexpr (Fused) {
      c = a * b + sin(x);
    } else {
      bare_kernel<<<size / 256, 256>>>(out, in[0], in[1], in[2], size);
    }
  };
  bench::time_batches(state, calls, statement);
  const std::size_t before = heap_allocations;
  statement();
  const std::size_t made = heap_allocations - before;
  state.counters["heap_allocations"] = static_cast<double>(made);
}

void small_dot(benchmark::State& state) {
  const lazuli::device_array<float> a = lazuli::linspace(0.F, 1.F, 65536);
  const lazuli::device_array<float> b = a + 1;
  lazuli::device_array<float, 0> product;
  bench::time_batches(state, calls, [&] { product = dot(a, b); });
}

// The time is for one statement of a loop in a lazy_scope, with its share of the flushes.
void record(benchmark::State& state) {
  const lazuli::device_array<float> a = lazuli::linspace(0.F, 1.F, size);
  lazuli::device_array<float> c = a;
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(bench::seconds_for(1,
                                              [&] {
                                                const lazuli::lazy_scope lazy;
                                                for (int i = 0; i < calls; ++i) {
                                                  c = a * a + sin(c);
                                                }
                                              }) /
                           calls);
  }
}

// The time is for one of the statements in a graph.
void replay(benchmark::State& state) {
  constexpr int statements = 100;
  const lazuli::device_array<float> a = lazuli::linspace(0.F, 1.F, size);
  lazuli::device_array<float> c = a;
  const auto all = lazuli::graph::capture([&] {
    for (int i = 0; i < statements; ++i) {
      c = a * a + sin(c);
    }
  });
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(bench::seconds_for(calls / statements, [&] { all.launch(); }) /
                           statements);
  }
}

const bool added = (bench::add_on_device("launch/in_graph", batches, replay),
                    bench::add_on_device("launch/fused", batches, launch<true>),
                    bench::add_on_device("launch/recorded", batches, record),
                    bench::add_on_device("launch/dot", batches, small_dot),
                    bench::add_on_device("launch/by_hand", batches, launch<false>), true);

} // namespace

#ifndef __CUDA_ARCH__
// NOLINTBEGIN(*-no-malloc)
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++heap_allocations;
  if (void* memory = std::malloc(bytes)) {
    return memory;
  }
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
// NOLINTEND(*-no-malloc)
#endif
