// The heat equation on a plate whose rim is held at 0, on any number of ranks:
//   mpiexec -n 4 lazuli_heat [host | device] [field.npy]
#include "on_ranks.hpp"

#include <cmath>
#include <iostream>
#include <numbers>

namespace {

constexpr lz::shape plate{101, 67};
constexpr double rate = 0.2;
constexpr int steps = 500;

// The start is one standing wave, which keeps its form and decays by a known factor at each step.
constexpr double down = 2 * std::numbers::pi / (plate[0] + 1);
constexpr double across = 3 * std::numbers::pi / (plate[1] + 1);

auto wave(const mpi::box<2>& part) {
  return sin(down * (part.indices(0) + 1)) * sin(across * (part.indices(1) + 1));
}

template <class Space>
bool simulate(const char* path) {
  const mpi::grid<2> ranks(MPI_COMM_WORLD);
  mpi::distributed_array<double, 2, Space> u(ranks, plate, 1); // its ghosts on the rim stay 0
  mpi::distributed_array<double, 2, Space> next(ranks, plate, 1);
  u.local() = wave(u.block());

  const auto advance = [&](const mpi::box<2>& b) {
    next(b) = u(b) + rate * (u(b.shifted(-1, 0)) + u(b.shifted(1, 0)) + u(b.shifted(0, -1)) +
                             u(b.shifted(0, 1)) - 4 * u(b));
  };
  for (int step = 0; step < steps; ++step) {
    mpi::request halos = u.start_exchange();
    advance(u.inner()); // while the messages travel
    halos.wait();
    for (const mpi::box<2>& edge : u.edges()) {
      advance(edge);
    }
    swap(u, next);
  }

  const double decay = std::pow(1 + rate * (2 * std::cos(down) + 2 * std::cos(across) - 4), steps);
  const double error = mpi::max(abs(u.local() - decay * wave(u.block())), ranks);
  const lz::host_array<double, 2> field = u.gather();
  if (mpi::rank(ranks) == 0) {
    std::cout << "ranks " << ranks.shape() << ", peak " << decay << ", error " << error << '\n';
    if (path != nullptr) {
      lz::save(path, field);
    }
  }
  return error < 1e-12;
}

} // namespace

int main(int argc, char** argv) {
  return run_on_ranks(
      argc, argv, "lazuli_heat [host | device] [field.npy]",
      [&]<class Space>(Space) { return simulate<Space>(argc > 2 ? argv[2] : nullptr); });
}
