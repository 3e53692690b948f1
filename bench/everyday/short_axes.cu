// Reductions over short axes, which unroll.
#include "statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cstdint>

namespace bench {
namespace {

auto distances() {
  const auto a = noise_of(8192, 3);
  const auto b = noise_of(8192, 3);
  return sqrt(sum(square(a(_, newaxis) - b), 2));
}

auto grey() {
  const auto x = random<std::uint8_t>(shape{32, 1080, 1920, 3}, 256);
  return lz::astype<std::uint8_t>(sum(x * (noise_of(3) / 3), 3));
}

auto unit_vectors() {
  const auto x = noise_of(many / 4, 3);
  return x / sqrt(sum(x * x, 1, lz::keepdims));
}

auto max_pool() {
  const auto x = noise_of(64, 1024, 1024);
  return max(lz::view(reshape(x, 64, 512, 2, 512, 2)), {2, 4});
}

auto matvec3() {
  const auto m = noise_of(many / 8, 3, 3);
  return sum(m * noise_of(many / 8, 3)(_, newaxis), 2);
}

auto matmul4() {
  const auto a = noise_of(many / 32, 4, 4);
  const auto b = noise_of(many / 32, 4, 4);
  return sum(a(_, _, _, newaxis) * b(_, newaxis), 2);
}

auto softmax8() {
  const auto x = noise_of(many / 8, 8);
  const auto e = exp(x - max(x, 1, lz::keepdims));
  return e / sum(e, 1, lz::keepdims);
}

const bool added = add_statement("distances", distances) && add_statement("grey", grey) &&
                   add_statement("unit_vectors", unit_vectors) &&
                   add_statement("max_pool", max_pool) && add_statement("matvec3", matvec3) &&
                   add_statement("matmul4", matmul4) && add_statement("softmax8", softmax8) &&
                   add_statement("mean_of_planes", [] { return mean(noise_of(8, many / 8), 0); });

} // namespace
} // namespace bench
