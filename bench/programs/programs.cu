// A step of each whole program: without a lazy_scope, in one, and in a graph of that.
#include "programs.hpp"

#include "../fields/programs.hpp"
#include "../samples.hpp"
#include "../timing.hpp"

#include <optional>
#include <string>

namespace bench {
namespace {

template <class Program>
void time_program(benchmark::State& state, const std::string& name, index_t side,
                  const std::string& way) {
  const bool is_lazy = way != "fused";
  constexpr int steps = requires { Program::is_one_step; } ? 1 : 10; // as in ../ladder/programs.py
  using T = typename decltype(Program::result)::value_type;
  last_seed = 0;
  Program program(
      [](auto... extents) { return random<T>(lz::shape<sizeof...(extents)>{extents...}); }, side);
  const auto run = [&] {
    std::optional<lz::lazy_scope> lazy;
    if (is_lazy) {
      lazy.emplace();
    }
    for (int step = 0; step < steps; ++step) {
      program.step();
    }
  };
  const lz::graph graph = way == "graph" ? lz::graph::capture(run) : lz::graph::capture([] {});
  const auto launch = [&] { way == "graph" ? graph.launch() : run(); };
  launch();
  save_sample(way == "scope" ? name : name + "_" + way, program.result);
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(seconds_for(3, launch) / steps);
  }
}

const auto add_program = []<class Program>(std::type_identity<Program>, const std::string& name,
                                           index_t side) {
  for (const std::string way : {"fused", "scope", "graph"}) {
    add_on_device(std::string(name).append("/").append(way), 1,
                  [=](benchmark::State& state) { time_program<Program>(state, name, side, way); });
  }
};

const bool added = (for_each_program(add_program), for_each_field_program(add_program), true);

} // namespace
} // namespace bench
