// The host back end on one thread, beside Eigen and plain loops. A result that differs is an error.
#include <lazuli/lazuli.hpp>

#include <Eigen/Core>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <string>

namespace lz = lazuli;

namespace {

constexpr lz::index_t block = 32;

struct matrices {
  using matrix = lz::host_array<float, 2>;

  lz::index_t side;
  matrix a = lz::random::uniform<float>(lz::random::key{1}, side, side);
  matrix b = lz::random::uniform<float>(lz::random::key{2}, side, side);
  matrix x = 8 * lz::random::uniform<float>(lz::random::key{3}, side, side);
  matrix c = zeros_like(a);
};

auto in_eigen(matrices::matrix& m) {
  return Eigen::Map<Eigen::ArrayXf, Eigen::Aligned64>(m.data(), m.size());
}

void headline_lazuli(matrices& m) { m.c = m.a * m.b + sin(m.x); }

void headline_eigen(matrices& m) {
  in_eigen(m.c) = in_eigen(m.a) * in_eigen(m.b) + in_eigen(m.x).sin();
}

void sum_lazuli(matrices& m) { m.c(1, 1) = sum(m.a).item(); }

void sum_eigen(matrices& m) { m.c(1, 1) = in_eigen(m.a).sum(); }

void transpose_lazuli(matrices& m) { m.c = m.a + transpose(m.b); }

void transpose_loop(matrices& m) {
  const lz::index_t side = m.side;
  const float* a = m.a.data();
  const float* b = m.b.data();
  float* c = m.c.data();
  for (lz::index_t top = 0; top < side; top += block) {
    for (lz::index_t left = 0; left < side; left += block) {
      for (lz::index_t i = top; i < top + block; ++i) {
        for (lz::index_t j = left; j < left + block; ++j) {
          c[i * side + j] = a[i * side + j] + b[j * side + i];
        }
      }
    }
  }
}

void stencil_lazuli(matrices& m) {
  constexpr lz::slice inner(1, -1);
  constexpr lz::slice before(lz::_, -2);
  constexpr lz::slice after(2, lz::_);
  m.c(inner, inner) = 0.2 * (m.a(inner, inner) + m.a(before, inner) + m.a(after, inner) +
                             m.a(inner, before) + m.a(inner, after));
}

void stencil_loop(matrices& m) {
  const lz::index_t side = m.side;
  const float* a = m.a.data();
  float* c = m.c.data();
  for (lz::index_t row = 1; row < side - 1; ++row) {
    for (lz::index_t i = row * side + 1; i < (row + 1) * side - 1; ++i) {
      c[i] = 0.2F * (a[i] + a[i - side] + a[i + side] + a[i - 1] + a[i + 1]);
    }
  }
}

void steps_lazuli(matrices& m) {
  constexpr lz::slice even(lz::_, lz::_, 2);
  m.c(lz::_, lz::slice(m.side / 2)) = m.a(lz::_, even) + flip(m.b, 1)(lz::_, lz::slice(m.side / 2));
}

void steps_loop(matrices& m) {
  const lz::index_t side = m.side;
  const float* a = m.a.data();
  const float* b = m.b.data();
  float* c = m.c.data();
  for (lz::index_t row = 0; row < side * side; row += side) {
    for (lz::index_t i = 0; i < side / 2; ++i) {
      c[row + i] = a[row + 2 * i] + b[row + side - 1 - i];
    }
  }
}

void rolls_lazuli(matrices& m) {
  m.c = 0.2 * (m.a + roll(m.a, 1, 0) + roll(m.a, -1, 0) + roll(m.a, 1, 1) + roll(m.a, -1, 1));
}

void pads_lazuli(matrices& m) {
  constexpr lz::slice inner(1, -1);
  constexpr lz::slice before(lz::_, -2);
  constexpr lz::slice after(2, lz::_);
  const auto p = pad(m.a, 1);
  m.c = 0.2 * (m.a + p(before, inner) + p(after, inner) + p(inner, before) + p(inner, after));
}

// The algorithms leave their count and their last result.
void keep(matrices& m, lz::index_t count, auto last) {
  m.c(1, 1) = static_cast<float>(count);
  m.c(1, 2) = static_cast<float>(last);
}

void extract_lazuli(matrices& m) {
  const auto chosen = extract(m.a > 0.5F, m.a);
  keep(m, chosen.size(), chosen(-1));
}

void nonzero_lazuli(matrices& m) {
  const auto [places] = nonzero(reshape(m.a, -1) > 0.5F);
  keep(m, places.size(), places(-1));
}

// It has no branch, and room for all.
template <class T>
void select_loop(matrices& m) {
  const float* a = m.a.data();
  const lz::index_t size = m.a.size();
  lz::host_array<T> chosen(size);
  T* out = chosen.data();
  lz::index_t count = 0;
  for (lz::index_t i = 0; i < size; ++i) {
    out[count] = std::integral<T> ? static_cast<T>(i) : static_cast<T>(a[i]);
    count += a[i] > 0.5F ? 1 : 0;
  }
  keep(m, count, out[count - 1]);
}

void histogram_lazuli(matrices& m) { keep(m, 256, histogram(m.a, 256, 0, 1)(-1)); }

void histogram_loop(matrices& m) {
  std::array<lz::index_t, 256> counts{};
  for (const float x : std::span(m.a.data(), static_cast<std::size_t>(m.a.size()))) {
    if (x >= 0 && x <= 1) {
      ++counts[static_cast<std::size_t>(std::min(static_cast<int>(x * 256), 255))];
    }
  }
  keep(m, 256, counts.back());
}

using statement = void (*)(matrices&);

void time_way(benchmark::State& state, statement way, statement other) {
  matrices operands{state.range(0)};
  other(operands);
  const matrices::matrix expected = operands.c;
  operands.c = 0;
  for ([[maybe_unused]] auto call : state) {
    way(operands);
    benchmark::ClobberMemory();
  }
  // Eigen adds in a few long runs, and so loses more digits than the rest.
  constexpr lz::slice inner(1, -1);
  if (!allclose(operands.c(inner, inner), expected(inner, inner), 1e-3, 1e-6)) {
    state.SkipWithError("the two ways give different results");
  }
}

// The first side fits the second-level cache, and the last no cache.
void add_row(const std::string& name, statement ours, const char* peer, statement theirs) {
  for (const int side : {224, 2048, 6016}) {
    for (const bool is_ours : {true, false}) {
      benchmark::RegisterBenchmark((name + "/" + (is_ours ? "lazuli" : peer)).c_str(), time_way,
                                   is_ours ? ours : theirs, is_ours ? theirs : ours)
          ->Arg(side)
          ->Unit(benchmark::kMicrosecond)
          ->MinTime(0.05)
          ->Repetitions(5)
          ->DisplayAggregatesOnly();
    }
  }
}

} // namespace

int main(int argc, char** argv) {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
  add_row("headline", headline_lazuli, "eigen", headline_eigen);
  add_row("sum", sum_lazuli, "eigen", sum_eigen);
  add_row("transpose", transpose_lazuli, "loop", transpose_loop);
  add_row("stencil", stencil_lazuli, "loop", stencil_loop);
  add_row("steps", steps_lazuli, "loop", steps_loop);
  add_row("rolls", rolls_lazuli, "slices", stencil_lazuli);
  add_row("pads", pads_lazuli, "slices", stencil_lazuli);
  add_row("extract", extract_lazuli, "loop", select_loop<float>);
  add_row("nonzero", nonzero_lazuli, "loop", select_loop<lz::index_t>);
  add_row("histogram", histogram_lazuli, "loop", histogram_loop);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
