// Statements from fluids, plasmas, astronomy, tomography and quantum physics.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cstdint>

namespace bench {
namespace {

// Rusanov's, between cells that hold density, momentum and energy.
auto euler_flux() {
  const auto u = 1 + noise_of(16000000, 3);
  const auto speed = u(_, 1) / u(_, 0);
  const auto pressure = 0.4 * (u(_, 2) + 2 - 0.5 * u(_, 1) * speed);
  const auto flux = stack(1, u(_, 1), u(_, 1) * speed + pressure, (u(_, 2) + pressure) * speed);
  const auto wave = (abs(speed) + sqrt(1.4 * pressure / u(_, 0)))(_, newaxis);
  const slice left(-1);
  const slice right(1, _);
  return 0.5 * (flux(left) + flux(right) - maximum(wave(left), wave(right)) * diff(u, 0));
}

auto q_criterion() {
  const auto u = noise_of(3, 320, 320, 320);
  const auto slope = [&](int of, int along) {
    const auto at = [&](int k) {
      return u(of, tap(along == 0 ? k : 1, 3), tap(along == 1 ? k : 1, 3),
               tap(along == 2 ? k : 1, 3));
    };
    return 0.5 * (at(2) - at(0));
  };
  return -0.5 * sum_of<9>([&](int k) { return slope(k / 3, k % 3) * slope(k % 3, k / 3); });
}

// Planck's law, weighted by the response of a sensor.
auto band_radiance() {
  const auto temperature = 200 + 100 * noise_of(1500, 1500, 1);
  const auto wavelength = 8 + 4 * noise_of(40);
  const auto response = noise_of(40);
  return sum(response * 1.19e8 / pow(wavelength, 5) / expm1(14388 / (wavelength * temperature)), 2);
}

auto boris_push() {
  const auto v = noise_of(12000000, 3);
  const auto kick = 0.1 * noise_of(12000000, 3);
  const auto t = 0.1 * noise_of(12000000, 3);
  const auto before = v + kick;
  const auto s = 2 * t / (1 + sum(t * t, 1, lz::keepdims));
  return before + cross(before + cross(before, t), s) + kick;
}

// By trial, channel and time.
auto dedisperse() {
  const auto power = noise_of(200, 21000);
  const auto delay = random<int>(shape{48, 200, 1}, 1000);
  return sum(gather(power, lz::arange(200)(_, newaxis), delay + lz::arange(20000)), 1);
}

auto back_projection() {
  const auto sinogram = noise_of(360, 1100);
  const auto cosine = noise_of(360);
  const auto sine = noise_of(360);
  const auto place = lz::arange<float>(512);
  const auto detector = lz::astype<int>(place(_, newaxis, newaxis) * cosine) +
                        lz::astype<int>(place(_, newaxis) * sine);
  return sum(gather(sinogram, lz::arange(360), detector), 2);
}

// A real gate on one of 26 qubits.
auto qubit_gate() {
  const auto state = noise_of(2048, 1, 2, 16384);
  const auto gate = noise_of(2, 2, 1);
  return sum(gate * state, 2);
}

auto ising_energy() {
  const auto spins = 2 * lz::astype<int>(random<std::int8_t>(shape{200, 1000, 1000}, 2)) - 1;
  return -sum(spins * (roll(spins, 1, 1) + roll(spins, 1, 2)), {1, 2});
}

// Full weighting, from one grid of a multigrid solver to the next.
auto restriction() {
  const auto fine = noise_of(8193, 8193);
  const slice low(0, -2, 2);
  const slice middle(1, -1, 2);
  const slice high(2, _, 2);
  const auto rows = fine(low) + 2 * fine(middle) + fine(high);
  return (rows(_, low) + 2 * rows(_, middle) + rows(_, high)) / 16;
}

// The mean of exposures, without the pixels that stand out.
auto clipped_stack() {
  const auto frames = noise_of(24, 1500, 1700);
  const auto weight = clip(8 * (1.5 * stddev(frames, 0) - abs(frames - mean(frames, 0))), 0, 1);
  return sum(weight * frames, 0) / sum(weight, 0);
}

const bool added =
    add_statement("euler_flux", euler_flux) && add_statement("q_criterion", q_criterion) &&
    add_statement("band_radiance", band_radiance) && add_statement("boris_push", boris_push) &&
    add_statement("dedisperse", dedisperse) && add_statement("back_projection", back_projection) &&
    add_statement("qubit_gate", qubit_gate) && add_statement("ising_energy", ising_energy) &&
    add_statement("restriction", restriction) && add_statement("clipped_stack", clipped_stack);

} // namespace
} // namespace bench
