// A step of each whole program, in a lazy_scope and without one.
#include "programs.hpp"

#include "../samples.hpp"
#include "../timing.hpp"

#include <optional>
#include <string>

namespace bench {
namespace {

template <class Program>
void time_program(benchmark::State& state, const std::string& name, index_t side, bool is_lazy) {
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
  run();
  save_sample(is_lazy ? name : name + "_unfused", program.result);
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(seconds_for(3, run) / steps);
  }
}

const auto add_program = []<class Program>(std::type_identity<Program>, const std::string& name,
                                           index_t side) {
  for (const bool is_lazy : {true, false}) {
    add_on_device(name + (is_lazy ? "/fused" : "/unfused"), 1, [=](benchmark::State& state) {
      time_program<Program>(state, name, side, is_lazy);
    });
  }
};

const bool added = (for_each_program(add_program), true);

} // namespace
} // namespace bench
