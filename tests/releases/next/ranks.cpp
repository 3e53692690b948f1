// A failure that all ranks share.
#include "../5b2c40a/check.hpp"

#include <lazuli/mpi.hpp>

int main() {
  const lz::mpi::environment world;
  check(throws<std::range_error>(
      [] { lz::mpi::collectively(MPI_COMM_WORLD, [] { throw std::range_error("here"); }); }));
}
