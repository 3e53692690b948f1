// Statements from genetics, insurance, graphics and machine learning.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cmath>
#include <cstdint>

namespace bench {
namespace {

auto mismatches() {
  const auto reads = random<std::uint8_t>(shape{3000, 1, 150}, 4);
  const auto references = random<std::uint8_t>(shape{1000, 150}, 4);
  return count_nonzero(reads != references, 2);
}

// A genotype of 3 is missing.
auto allele_frequency() {
  const auto genotypes = random<std::uint8_t>(shape{5000, 50000}, 4);
  const auto called = genotypes < 3;
  return lz::astype<float>(sum(where(called, genotypes, 0), 0)) /
         lz::astype<float>(2 * count_nonzero(called, 0));
}

auto annuity() {
  const auto mortality = noise_of(600000, 100);
  const auto discount = noise_of(100);
  return sum(cumprod(1 - 0.03 * mortality, 1) * discount, 1);
}

auto skinning() {
  constexpr index_t vertices = 5000000;
  const auto points = noise_of(vertices, 1, 1, 4);
  const auto weights = noise_of(vertices, 4, 1);
  const auto bones = noise_of(80, 3, 4);
  const auto which = random<int>(shape{vertices, 4}, 80);
  return sum(weights * sum(take(bones, which, 0) * points, 3), 1);
}

auto alpha_blend() {
  const auto front = lz::astype<int>(random<std::uint8_t>(shape{20, 1080, 1920, 4}, 256));
  const auto back = lz::astype<int>(random<std::uint8_t>(shape{20, 1080, 1920, 3}, 256));
  const auto alpha = front(_, _, _, slice(3, _));
  return lz::astype<std::uint8_t>((front(_, _, _, slice(3)) * alpha + back * (255 - alpha)) >> 8);
}

// How near each ray from the origin passes to any sphere.
auto ray_clearance() {
  const auto rays = noise_of(2000000, 1, 3);
  const auto centres = noise_of(100, 3);
  const auto radii = noise_of(100);
  const auto along = sum(rays * centres, 2, lz::keepdims) / sum(rays * rays, 2, lz::keepdims);
  return min(vector_norm(centres - along * rays, 2) - 0.1 * radii, 1);
}

// A box is a corner and a size.
auto box_overlap() {
  const auto a = noise_of(7000, 1, 2, 2);
  const auto b = noise_of(1, 7000, 2, 2);
  const auto low = maximum(a(_, _, 0), b(_, _, 0));
  const auto high = minimum(sum(a, 2), sum(b, 2));
  const auto both = prod(maximum(high - low, 0), 2);
  return both / (prod(a(_, _, 1), 2) + prod(b(_, _, 1), 2) - both + 1e-3);
}

auto distillation() {
  const auto teacher = 4 * noise_of(16000, 2000);
  const auto student = 4 * noise_of(16000, 2000);
  const auto log_p = teacher - logsumexp(teacher, 1, lz::keepdims);
  const auto log_q = student - logsumexp(student, 1, lz::keepdims);
  return sum(exp(log_p) * (log_p - log_q), 1);
}

auto embedding_bag() {
  const auto table = noise_of(1000000, 64);
  const auto items = random<int>(shape{80000, 20}, 1000000);
  return mean(take(table, items, 0), 1);
}

auto viterbi_step() {
  const auto scores = noise_of(200000, 48, 1);
  const auto transitions = noise_of(48, 48);
  const auto emissions = noise_of(200000, 48);
  return max(scores + transitions, 1) + emissions;
}

const bool added =
    add_statement("mismatches", mismatches) &&
    add_statement("allele_frequency", allele_frequency) && add_statement("annuity", annuity) &&
    add_statement("skinning", skinning) && add_statement("alpha_blend", alpha_blend) &&
    add_statement("ray_clearance", ray_clearance) && add_statement("box_overlap", box_overlap) &&
    add_statement("distillation", distillation) && add_statement("embedding_bag", embedding_bag) &&
    add_statement("viterbi_step", viterbi_step);

} // namespace
} // namespace bench
