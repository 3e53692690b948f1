// Lets a shear wave decay, and finds the fluid's viscosity from how fast it does.
#include "either_space.hpp"
#include "lattice_boltzmann.hpp"

#include <numbers>

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    constexpr int n = 64;
    constexpr int steps = 500;
    constexpr float viscosity = 0.1F;
    constexpr float k = 2 * std::numbers::pi_v<float> / n;
    const auto wave = 0.05F * sin(k * lz::indices(lz::shape{n, n}, 0));

    // The flow along y carries the wave, which a wrong direction of streaming would show.
    constexpr float drift = 0.02F;
    d2q9<Space> fluid(wave, full_like(wave, drift), viscosity);
    for (int step = 0; step < steps; ++step) {
      fluid.step();
    }
    const auto moved = roll(wave, std::lround(drift * steps), 0);
    const float left = (sum(fluid.ux() * moved) / sum(square(moved))).item();
    return {"viscosity", -std::log(left) / (k * k * steps), viscosity, 0.001};
  });
}
