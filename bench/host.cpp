// The host back end beside plain loops. Set OMP_NUM_THREADS=1 to compare like with like.
#include <lazuli/core.hpp>

#include <benchmark/benchmark.h>

#include <cmath>

namespace lz = lazuli;

namespace {

constexpr lz::index_t side = 2048;
constexpr lz::index_t block = 32;

struct matrices {
  using matrix = lz::host_array<float, 2>;
  matrix a = reshape(lz::linspace(0.F, 1.F, side* side), side, side);
  matrix b = a + 1;
  matrix x = a * 3;
  matrix c = a;
};

void headline_fused(matrices& m) { m.c = m.a * m.b + sin(m.x); }

void headline_loop(matrices& m) {
  for (lz::index_t i = 0; i < side * side; ++i) {
    m.c.data()[i] = m.a.data()[i] * m.b.data()[i] + std::sin(m.x.data()[i]);
  }
}

void transpose_fused(matrices& m) { m.c = m.a + transpose(m.b); }

void transpose_loop(matrices& m) {
  for (lz::index_t top = 0; top < side; top += block) {
    for (lz::index_t left = 0; left < side; left += block) {
      for (lz::index_t i = top; i < top + block; ++i) {
        for (lz::index_t j = left; j < left + block; ++j) {
          m.c.data()[i * side + j] = m.a.data()[i * side + j] + m.b.data()[j * side + i];
        }
      }
    }
  }
}

void stencil_fused(matrices& m) {
  constexpr lz::slice inner(1, -1);
  constexpr lz::slice before(lz::_, -2);
  constexpr lz::slice after(2, lz::_);
  m.c(inner, inner) = 0.2 * (m.a(inner, inner) + m.a(before, inner) + m.a(after, inner) +
                             m.a(inner, before) + m.a(inner, after));
}

void stencil_loop(matrices& m) {
  const float* a = m.a.data();
  for (lz::index_t row = 1; row < side - 1; ++row) {
    for (lz::index_t i = row * side + 1; i < (row + 1) * side - 1; ++i) {
      m.c.data()[i] = 0.2F * (a[i] + a[i - side] + a[i + side] + a[i - 1] + a[i + 1]);
    }
  }
}

void host(benchmark::State& state, void (*statement)(matrices&)) {
  matrices operands;
  for ([[maybe_unused]] auto call : state) {
    statement(operands);
    benchmark::DoNotOptimize(operands.c.data());
    benchmark::ClobberMemory();
  }
}

void report_median(benchmark::internal::Benchmark* entry) {
  entry->UseRealTime()->Unit(benchmark::kMicrosecond)->Repetitions(5)->DisplayAggregatesOnly();
}

} // namespace

BENCHMARK_CAPTURE(host, headline_fused, headline_fused)->Apply(report_median);
BENCHMARK_CAPTURE(host, headline_loop, headline_loop)->Apply(report_median);
BENCHMARK_CAPTURE(host, transpose_fused, transpose_fused)->Apply(report_median);
BENCHMARK_CAPTURE(host, transpose_loop, transpose_loop)->Apply(report_median);
BENCHMARK_CAPTURE(host, stencil_fused, stencil_fused)->Apply(report_median);
BENCHMARK_CAPTURE(host, stencil_loop, stencil_loop)->Apply(report_median);

BENCHMARK_MAIN();
