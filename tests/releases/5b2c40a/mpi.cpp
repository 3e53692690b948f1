// The target lazuli::mpi, on one rank.
#include "check.hpp"

#include <lazuli/mpi.hpp>

static_assert(std::is_base_of_v<lz::error, lz::mpi_error>);

namespace {

namespace mpi = lz::mpi;

void messages(MPI_Comm comm) {
  lz::host_array<double> a{3, 4};
  lz::host_array<double> b(2);
  mpi::request arriving = mpi::ireceive(b, 0, comm, 7);
  mpi::send(a + 1, 0, comm, 7);
  arriving.wait();
  check(arriving.ready() && has(b, {4, 5}));
  const mpi::request leaving = mpi::isend(a, 0, comm);
  check(mpi::receive(flip(b), 0, comm).MPI_SOURCE == 0 && has(b, {4, 3}));

  for (const mpi::op each : {mpi::op::sum, mpi::op::prod, mpi::op::min, mpi::op::max}) {
    mpi::all_reduce(b, each, comm);
    check(has(b, {4, 3}) && mpi::all_reduce(5, each, comm) == 5);
  }
  check(mpi::sum(a, comm) == 7 && mpi::prod(a, comm) == 12 && mpi::mean(a, comm) == 3.5);
  check(mpi::min(a, comm) == 3 && mpi::max(a, comm) == 4 && mpi::vector_norm(a, comm) == 5);
  check(mpi::any(a > 3, comm) && !mpi::all(a > 3, comm));
}

void distributed(MPI_Comm comm) {
  const mpi::grid<1> ring(comm, {true}, lz::shape{1});
  check(ring.shape() == lz::shape{1} && ring.periodic()[0] && ring.comm() == MPI_Comm{ring});
  mpi::distributed_array<double, 1, lz::host> u(ring, lz::shape{4}, 1);
  mpi::distributed_array<double, 1, lz::host> other(u.grid(), u.shape());
  u.local() = u.block().indices(0);
  u.exchange_halos();
  check(has(u(u.padded_block()), {3, 0, 1, 2, 3, 0}) &&
        has(u(u.block(0).shifted(1)), {1, 2, 3, 0}));

  const mpi::box<1> inner = u.inner();
  const mpi::point<1> start = inner.start;
  check(start[0] == 1 && inner.shape[0] == 2 && inner.size() == 2 && u.edges().size() == 2);
  check((inner & u.block()) == inner);

  u.scatter(lz::host_array<double>{5, 6, 7, 8}, 0);
  u.start_exchange().wait();
  swap(u, other);
  check(has(other.gather(), {5, 6, 7, 8}) && has(u.gather<lz::host>(0), {0, 0, 0, 0}));
}

} // namespace

int main() {
  const mpi::environment running;
  check(mpi::rank(MPI_COMM_WORLD) == 0 && mpi::size(MPI_COMM_WORLD) == 1);
  check(mpi::select_device(MPI_COMM_WORLD) == (lz::device_count() > 0 ? 0 : -1));
  static_assert(std::is_same_v<decltype(mpi::takes_device_pointers()), bool>);
  messages(MPI_COMM_WORLD);
  distributed(MPI_COMM_WORLD);
}
