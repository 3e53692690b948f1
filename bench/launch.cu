// The cost of one small statement, beside a bare kernel launch.
#include "timing.hpp"

#include <lazuli/core.hpp>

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
  const auto statement = [&] {
    if constexpr (Fused) {
      c = a * b + sin(x);
    } else {
      bare_kernel<<<size / 256, 256>>>(c.data(), a.data(), b.data(), x.data(), size);
    }
  };
  bench::time_batches(state, calls, statement);
  const std::size_t before = heap_allocations;
  statement();
  const std::size_t made = heap_allocations - before;
  state.counters["heap_allocations"] = static_cast<double>(made);
}

const bool added = (bench::add_on_device("launch/fused", batches, launch<true>),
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
