// The `main` of the examples that run in either space and know their answer.
#pragma once

#include <lazuli/lazuli.hpp>

#include <cmath>
#include <iostream>
#include <string_view>

namespace lz = lazuli;

struct answer {
  const char* name;
  double found;
  double known;
  double tolerance;
};

// Calls `solve` with the space that the argument names, or else with the device if there is one.
template <class Solve>
int run_example(int argc, char** argv, const Solve& solve) try {
  const bool has_gpu = lz::device_count() > 0;
  const std::string_view space = argc > 1 ? argv[1] : (has_gpu ? "device" : "host");
  if (argc > 2 || (space != "host" && space != "device")) {
    std::cerr << "usage: " << argv[0] << " [host|device]\n";
    return 2;
  }
  if (space == "device" && !has_gpu) {
    std::cerr << "there is no GPU\n";
    return 77;
  }
  const answer got = space == "host" ? solve(lz::host{}) : solve(lz::device{});
  std::cout << got.name << " on the " << space << ": " << got.found
            << "\nknown answer: " << got.known << ", to within " << got.tolerance << '\n';
  return std::abs(got.found - got.known) <= got.tolerance ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << "error: " << failure.what() << '\n';
  return 1;
}
