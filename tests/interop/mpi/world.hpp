// Every rank runs every case, in the same order.
#pragma once

#include "support/spaces.hpp"

#include <lazuli/mpi.hpp>

namespace mpi = lz::mpi;

namespace test {

// This rank and its neighbours on a ring.
struct ring {
  MPI_Comm comm = MPI_COMM_WORLD;
  int own = mpi::rank(comm);
  int count = mpi::size(comm);
  int next = (own + 1) % count;
  int previous = (own + count - 1) % count;
};

} // namespace test
