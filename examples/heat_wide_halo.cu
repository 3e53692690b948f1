// The heat equation with a halo that is several cells wide. The ranks exchange it once for as many
// steps, which a lazy_scope then takes in one pass over memory:
//   mpiexec -n 4 lazuli_heat_wide_halo [host | device]
#include "on_ranks.hpp"

#include <iostream>

namespace {

constexpr lz::shape plate{301, 267};
constexpr int width = 4;
constexpr int steps = 25 * width;

auto start(const mpi::box<2>& part) {
  return lz::astype<double>(part.indices(0) * part.indices(1) % 7);
}

auto stepped(const auto& centre, const auto& neighbours) {
  return centre + 0.2 * (neighbours - 4 * centre);
}

// The same on one array, whose rim is held at 0.
lz::host_array<double, 2> on_one_array() {
  const lz::slice in(1, -1);
  const lz::slice lo(lz::_, -2);
  const lz::slice hi(2, lz::_);
  lz::host_array<double, 2> u = pad(start({{}, plate}), 1, 0);
  for (int step = 0; step < steps; ++step) {
    u(in, in) = stepped(u(in, in), u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi));
  }
  return u(in, in);
}

template <class Space>
bool simulate() {
  const mpi::grid<2> ranks(MPI_COMM_WORLD);
  mpi::distributed_array<double, 2, Space> u(ranks, plate, width); // its ghosts on the rim stay 0
  mpi::distributed_array<double, 2, Space> next(ranks, plate, width);
  u.local() = start(u.block());

  const lz::lazy_scope lazy;
  for (int step = 0; step < steps; ++step) {
    if (step % width == 0) {
      u.exchange_halos();
    }
    // Each step leaves one layer of ghosts fewer up to date.
    const int layers = width - 1 - step % width;
    const mpi::box<2> b = u.padded_block().shifted(width - layers, width - layers) &
                          u.padded_block().shifted(layers - width, layers - width) &
                          mpi::box<2>{{}, plate};
    next(b) = stepped(u(b), u(b.shifted(-1, 0)) + u(b.shifted(1, 0)) + u(b.shifted(0, -1)) +
                                u(b.shifted(0, 1)));
    swap(u, next);
  }

  const lz::host_array<double, 2> field = u.gather();
  if (mpi::rank(ranks) != 0) {
    return true;
  }
  const double error = max(abs(field - on_one_array())).item();
  std::cout << "ranks " << ranks.shape() << ", difference from one array " << error << '\n';
  return error < 1e-12;
}

} // namespace

int main(int argc, char** argv) {
  return run_on_ranks(argc, argv, "lazuli_heat_wide_halo [host | device]",
                      []<class Space>(Space) { return simulate<Space>(); });
}
