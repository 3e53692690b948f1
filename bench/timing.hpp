// How every benchmark on the device is timed.
#pragma once

#include <lazuli/core.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>

namespace bench {

// Wall time for one call, from a batch of back-to-back calls between two waits for the device.
template <class Statement>
double time_batch(int calls, const Statement& statement) {
  lazuli::synchronize();
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) {
    statement();
  }
  lazuli::synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

// The same after one call to warm up.
template <class Statement>
double seconds_for(int calls, const Statement& statement) {
  statement();
  return time_batch(calls, statement);
}

template <class Statement>
void time_batches(benchmark::State& state, int calls, const Statement& statement) {
  statement();
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(time_batch(calls, statement));
  }
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    state.SkipWithError(cudaGetErrorString(status));
  }
}

// Reports the median of five repetitions.
template <class Body>
void add_on_device(const std::string& name, int batches, const Body& body) {
  const auto guarded = [body](benchmark::State& state) {
    if (lazuli::device_count() == 0) {
      state.SkipWithError("there is no GPU");
    } else {
      body(state);
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->UseManualTime()
      ->Iterations(batches)
      ->Repetitions(5)
      ->Unit(benchmark::kMicrosecond)
      ->DisplayAggregatesOnly();
}

} // namespace bench
