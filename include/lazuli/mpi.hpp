// Messages of views, and arrays that are distributed over the ranks of MPI.
#pragma once

#include <lazuli/interop/mpi/distributed_array.hpp>
#include <lazuli/interop/mpi/environment.hpp>
#include <lazuli/interop/mpi/messages.hpp>
#include <lazuli/interop/mpi/reductions.hpp>
#include <lazuli/lazuli.hpp>
