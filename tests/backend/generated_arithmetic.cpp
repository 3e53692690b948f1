// The fast paths of generated kernels give the very bits that the host's arithmetic does.
#include "support/spaces.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace {

// Neighbours have like exponents, so that whole tiles take the fast path near each of its limits.
std::vector<float> floats_of_all_kinds(std::size_t count, unsigned seed) {
  std::mt19937 bits(seed);
  std::vector<float> all;
  std::uint32_t exponent = 0;
  for (std::size_t i = 0; i < count; ++i) {
    exponent = i % 16 == 0 ? bits() % 256 : exponent;
    const auto any = static_cast<std::uint32_t>(bits());
    const std::uint32_t edges[] = {any, any, any, any & 0x80000003, any | 0x007ffffc};
    all.push_back(std::bit_cast<float>((edges[bits() % 5] & 0x807fffff) | exponent << 23));
  }
  return all;
}

bool is_same(float a, float b) {
  return std::bit_cast<int>(a) == std::bit_cast<int>(b) || (std::isnan(a) && std::isnan(b));
}

} // namespace

TEST_CASE("generated quotients and roots are correctly rounded (device)", "[device][generated]") {
  test::need_generated_kernels();
  const auto count =
      static_cast<std::size_t>(lz::detail::attribute_of(0, cudaDevAttrMultiProcessorCount)) << 17;
  const std::vector<float> a = floats_of_all_kinds(count, 1);
  const std::vector<float> b = floats_of_all_kinds(count, 2);
  const lz::device_array<float> x = lz::copy(a);
  const lz::device_array<float> y = lz::copy(b);
  lz::device_array<float> out;
  CHECK_THAT(explain(out, x / y).steps.at(0).source,
             Catch::Matchers::ContainsSubstring(">::fast_path(v"));

  const std::vector<float> quotients = lz::to_vector(x / y);
  const std::vector<float> roots = lz::to_vector(sqrt(x));
  std::size_t first_wrong = 0;
  while (first_wrong < count && is_same(quotients[first_wrong], a[first_wrong] / b[first_wrong]) &&
         is_same(roots[first_wrong], std::sqrt(a[first_wrong]))) {
    ++first_wrong;
  }
  CAPTURE(a[first_wrong % count], b[first_wrong % count]);
  CHECK(first_wrong == count);
}
