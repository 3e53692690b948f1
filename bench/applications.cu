// An iteration of two of the examples, launched as a graph.
#include "../examples/lattice_boltzmann.hpp"
#include "../examples/poisson.hpp"
#include "row.hpp"

namespace bench {
namespace {

// An even number, since arrays take turns. ladder/rows.py has the same.
constexpr int steps = 10;

template <class Solver, class Result>
void time_steps(benchmark::State& state, const std::string& name, Solver& solver,
                const Result& result) {
  const auto graph = lz::graph::capture([&] {
    for (int step = 0; step < steps; ++step) {
      solver.step();
    }
  });
  graph.launch();
  save_sample(name, result);
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(seconds_for(3, [&] { graph.launch(); }) / steps);
  }
}

bool add_size(int n) {
  const std::string cg = std::string("cg_").append(std::to_string(n));
  add_on_device(cg + "/fused", 1, [=](benchmark::State& state) {
    last_seed = 0;
    conjugate_gradient<float, lz::device> solver(random<float>(lz::shape{n, n}));
    time_steps(state, cg, solver, solver.x);
  });
  const std::string lbm = std::string("lbm_").append(std::to_string(n));
  add_on_device(lbm + "/fused", 1, [=](benchmark::State& state) {
    last_seed = 0;
    const auto ux = random<float>(lz::shape{n, n}, 0.1F);
    d2q9<lz::device> fluid(ux, random<float>(ux.shape(), 0.1F), 0.1F);
    time_steps(state, lbm, fluid, fluid.f);
  });
  return true;
}

const bool added = add_size(256) && add_size(4096);

} // namespace
} // namespace bench
