// Solves a Poisson problem whose solution is x (1 - x) y (1 - y). On the device, ten steps are one
// graph, and the host looks at the residual only between its launches.
#include "either_space.hpp"
#include "poisson.hpp"

#include <functional>

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    constexpr int n = 129;
    const auto x = lz::linspace(0.0, 1.0, n);
    const auto across = x * (1 - x);
    const auto down = across(lz::_, lz::newaxis);
    conjugate_gradient<double, Space> solver(2 * (across + down) / ((n - 1) * (n - 1)));

    std::function<void()> ten_steps = [&] {
      for (int step = 0; step < 10; ++step) {
        solver.step();
      }
    };
    if constexpr (std::same_as<Space, lz::device>) {
      ten_steps = [graph = lz::graph::capture(ten_steps)] { graph.launch(); };
    }
    const double enough = 1e-22 * solver.rr.item();
    for (int steps = 0; steps < 10 * n && solver.rr.item() > enough; steps += 10) {
      ten_steps();
    }
    return {"largest error", max(abs(solver.x - across * down)).item(), 0, 1e-10};
  });
}
