// What an exchange of halos adds to a step of the heat equation, on a plate of doubles:
//   mpiexec -n RANKS lazuli_bench_halo host | device | first
// `first` puts only rank 0 on the GPU, and has the others exchange on the host and compute nothing.
// That is near what a rank pays when it has a GPU to itself. Only rows are exchanged then, since
// the host would take longer over columns than all the rest.
#include <lazuli/mpi.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

namespace lz = lazuli;
namespace mpi = lz::mpi;

namespace {

// On rank 0, the median of five batches.
template <class Space, class Step>
double microseconds(int calls, const Step& step) {
  std::array<double, 6> batches{};
  for (double& seconds : batches) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int call = 0; call < calls; ++call) {
      step();
    }
    if constexpr (std::same_as<Space, lz::device>) {
      lz::synchronize();
    }
    seconds = MPI_Wtime() - start;
  }
  std::sort(batches.begin() + 1, batches.end()); // the first warms up
  return batches[3] / calls * 1e6;
}

template <class Space>
void measure(const mpi::grid<2>& ranks, lz::index_t side, bool computes, int calls) {
  const lz::shape plate{side * ranks.shape()[0], side * ranks.shape()[1]};
  mpi::distributed_array<double, 2, Space> u(ranks, plate, 1);
  mpi::distributed_array<double, 2, Space> next(ranks, plate, 1);
  u.local() = lz::random::uniform<double>(lz::random::key{1}, side, side);

  const auto advance = [&](const mpi::box<2>& b) {
    if (computes) {
      next(b) = u(b) + 0.2 * (u(b.shifted(-1, 0)) + u(b.shifted(1, 0)) + u(b.shifted(0, -1)) +
                              u(b.shifted(0, 1)) - 4 * u(b));
    }
  };
  const double stencil = microseconds<Space>(calls, [&] { advance(u.block()); });
  const double exchange = microseconds<Space>(calls, [&] { u.exchange_halos(); });
  const double in_turn = microseconds<Space>(calls, [&] {
    u.exchange_halos();
    advance(u.block());
    swap(u, next);
  });
  const double overlapped = microseconds<Space>(calls, [&] {
    mpi::request halos = u.start_exchange();
    advance(u.inner());
    halos.wait();
    std::ranges::for_each(u.edges(), advance);
    swap(u, next);
  });
  if (mpi::rank(ranks) == 0) {
    std::printf("%6ld %9.1f %9.1f %9.1f %11.1f\n", side, stencil, exchange, in_turn, overlapped);
  }
}

} // namespace

int main(int argc, char** argv) {
  const std::string_view where = argc == 2 ? argv[1] : "";
  if (where != "host" && where != "device" && where != "first") {
    std::fputs("usage: lazuli_bench_halo host | device | first\n", stderr);
    return 2;
  }
  const mpi::environment running;
  const mpi::grid<2> ranks(MPI_COMM_WORLD, {true, where != "first"}, {0, where == "first" ? 1 : 0});
  const bool first = mpi::rank(ranks) == 0;
  if (first) {
    std::printf("ranks %s on %s; device pointers: %s; microseconds\n",
                to_string(ranks.shape()).c_str(), argv[1],
                mpi::takes_device_pointers() ? "yes" : "no");
    std::puts("  side   stencil  exchange   in turn  overlapped");
  }
  for (const lz::index_t side : {1024, 4096, 8192}) {
    if (where == "device" || (where == "first" && first)) {
      measure<lz::device>(ranks, side, true, 50);
    } else if (where == "first") {
      measure<lz::host>(ranks, side, false, 50);
    } else if (side <= 4096) {
      measure<lz::host>(ranks, side, true, 5);
    }
  }
}
