// Statements from molecular dynamics.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

namespace bench {
namespace {

// Each atom's energy in a periodic box of side 20.
auto lennard_jones() {
  const auto x = noise_of(12000, 3);
  const auto apart = x(_, newaxis) - x;
  const auto r2 = sum(square(20 * (apart - round(apart))), 2) + 0.8;
  const auto s6 = 1 / (r2 * r2 * r2);
  return sum(4 * (s6 * s6 - s6), 1);
}

auto neighbour_forces() {
  constexpr index_t atoms = 500000;
  const auto x = noise_of(atoms, 3);
  const auto neighbours = random<int>(shape{atoms, 48}, atoms);
  const auto apart = x(_, newaxis) - take(x, neighbours, 0);
  const auto r2 = sum(square(apart), 2, lz::keepdims) + 0.1;
  return sum(apart * exp(-r2) / r2, 1);
}

// The cosines along a chain.
auto bond_angles() {
  const auto bond = diff(noise_of(16000000, 3), 0);
  const auto a = bond(slice(-1));
  const auto b = bond(slice(1, _));
  return -sum(a * b, 1) / (vector_norm(a, 1) * vector_norm(b, 1));
}

auto structure_factor() {
  const auto k = noise_of(3000, 3);
  const auto x = noise_of(30000, 3);
  const auto phase = 10 * sum(k(_, newaxis) * x, 2);
  return square(sum(cos(phase), 1)) + square(sum(sin(phase), 1));
}

auto mean_displacement() {
  const auto frames = noise_of(1000, 20000, 3);
  return mean(sum(square(frames - frames(0)), 2), 1);
}

const bool added = add_statement("lennard_jones", lennard_jones) &&
                   add_statement("neighbour_forces", neighbour_forces) &&
                   add_statement("bond_angles", bond_angles) &&
                   add_statement("structure_factor", structure_factor) &&
                   add_statement("mean_displacement", mean_displacement);

} // namespace
} // namespace bench
