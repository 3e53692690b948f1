// The `main` of the examples that run on MPI ranks.
#pragma once

#include <lazuli/mpi.hpp>

#include <iostream>
#include <string_view>

namespace lz = lazuli;
namespace mpi = lz::mpi;

// Calls `simulate` with the space that the first argument names, or else with the device if there
// is one.
template <class Simulate>
int run_on_ranks(int argc, char** argv, const char* usage, const Simulate& simulate) {
  const bool has_gpu = lz::device_count() > 0;
  const std::string_view space = argc > 1 ? argv[1] : has_gpu ? "device" : "host";
  if (space != "host" && space != "device") {
    std::cerr << "usage: " << usage << '\n';
    return 2;
  }
  if (space == "device" && !has_gpu) {
    std::cerr << "There is no GPU.\n";
    return 77;
  }
  const mpi::environment running;
  return (space == "host" ? simulate(lz::host{}) : simulate(lz::device{})) ? 0 : 1;
}
