#include "support/spaces.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <vector>

using lz::_, lz::slice, lz::shape, lz::index_t;
using lz::random::key;

namespace {

// Pearson's statistic against equal counts, in standard deviations from its mean.
double unevenness(const std::vector<index_t>& counts) {
  const auto bins = static_cast<double>(counts.size());
  double total = 0;
  double squares = 0;
  for (const index_t count : counts) {
    total += static_cast<double>(count);
    squares += static_cast<double>(count) * static_cast<double>(count);
  }
  return std::abs(squares * bins / total - total - (bins - 1)) / std::sqrt(2 * (bins - 1));
}

// Kolmogorov's statistic, which exceeds 1.95 once in a thousand samples.
template <class T>
double distance_from_normal(std::vector<T> sample) {
  std::sort(sample.begin(), sample.end());
  const auto count = static_cast<double>(sample.size());
  double worst = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const double expected = std::erfc(-sample[i] / std::numbers::sqrt2) / 2;
    worst = std::max(worst, std::abs(expected - (static_cast<double>(i) + 0.5) / count));
  }
  return worst * std::sqrt(count);
}

template <class T>
std::uint64_t digest(const std::vector<T>& values) {
  std::uint64_t result = 0;
  for (const T& value : values) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(T));
    result = (result ^ bits) * 0x9E3779B97F4A7C15 + (result >> 32);
  }
  return result;
}

// Of a matrix that is 24 by 1028.
template <class Space, class E>
void check_any_slice(const E& e) {
  using matrix = lz::array<typename E::value_type, 2, Space>;
  const lz::host_array<typename E::value_type, 2> wanted = e;
  const auto check = [&](const auto& cut) {
    matrix whole(30, 1040);
    const auto part = cut(e);
    const auto expected = lz::to_vector(cut(wanted));
    CHECK(lz::to_vector(matrix(part)) == expected);
    if (part.shape(0) <= 30) {
      const auto target = whole(slice(part.shape(0)), slice(1, part.shape(1) + 1));
      CHECK(lz::to_vector(target = part) == expected);
    }
  };
  check([](const auto& of) { return of(_, _); });
  check([](const auto& of) { return of(slice(1, _), slice(1, _)); });
  check([](const auto& of) { return of(slice(_, _, 3), slice(2, -2)); });
  check([](const auto& of) { return of(_, slice(_, _, -2)); });
  check([](const auto& of) { return transpose(of); });
}

} // namespace

// From the file kat_vectors of Random123, by D. E. Shaw Research.
TEST_CASE("Philox4x32-10 gives the published known answers") {
  using words = std::array<std::uint32_t, 4>;
  const auto block = [](std::uint64_t seed, std::uint64_t low, std::uint32_t c, std::uint32_t d) {
    return std::to_array(lz::detail::philox(seed)(low, c, d).words);
  };
  CHECK(block(0, 0, 0, 0) == words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
  CHECK(block(UINT64_MAX, UINT64_MAX, UINT32_MAX, UINT32_MAX) ==
        words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(block(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x13198a2e, 0x03707344) ==
        words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
}

LAZULI_TEST("the first uniform numbers are the first known answer") {
  const lz::array<float, 1, Space> u = lz::random::uniform<float>(key{0}, 4);
  LAZULI_CHECK_VALUES(u, float, 0x0.6627e8p0F, 0x0.e169c5p0F, 0x0.bc57acp0F, 0x0.9b00dbp0F);
}

LAZULI_TEST("a random value does not depend on the slice, the space or the schedule") {
  const key k{7};
  const shape extents{24, 1028};
  check_any_slice<Space>(lz::random::uniform<float>(k, extents));
  check_any_slice<Space>(lz::random::normal<double>(k, extents));
  check_any_slice<Space>(lz::random::integers<std::int8_t>(k, -100, 100, extents));

  const auto e = lz::random::integers<int>(k, 0, 1500000000, extents);
  const lz::array<int, 2, Space> stored = e;
  const auto part = e(_, slice(1, _));
  CHECK(lz::eval<Space>(sum(e)).item() == sum(stored).item());
  const auto run = lz::random::integers<int>(k, 0, 1500000000, stored.size())(slice(32, -5));
  CHECK(lz::eval<Space>(sum(run)).item() == sum(reshape(stored, -1)(slice(32, -5))).item());
  CHECK(lz::eval<Space>(sum(part)).item() == sum(stored(_, slice(1, _))).item());
  CHECK(array_equal(lz::eval<Space>(sum(e, 0)), sum(stored, 0)));
  CHECK(array_equal(lz::eval<Space>(sum(e, 1)), sum(stored, 1)));
  CHECK(array_equal(lz::eval<Space>(roll(e, 5, 1)), roll(stored, 5, 1)));
}

// These digests are not derived from anything: they hold each later release, compiler and space to
// the bits of the first. tests/numpy/ checks that the values are right.
LAZULI_TEST("normal numbers keep their bits") {
  CHECK(digest(lz::to_vector(lz::eval<Space>(lz::random::normal<float>(key{1}, 1 << 20)))) ==
        0x2ab5b2b7680bd437);
  CHECK(digest(lz::to_vector(lz::eval<Space>(lz::random::normal<double>(key{1}, 1 << 20)))) ==
        0x40693e75914a6aaf);
}

TEST_CASE("the extreme words give finite normal numbers") {
  float two[2];
  lz::detail::box_muller<float>::fill(two, 0, 0);
  CHECK(std::abs(two[0] - std::sqrt(64 * std::log(2.0))) < 1e-5);
  lz::detail::box_muller<float>::fill(two, UINT32_MAX, UINT32_MAX);
  CHECK(two[0] == 0);
}

LAZULI_TEST("random numbers pass statistical checks") {
  constexpr index_t n = 1 << 18;
  const key k{2024};
  using points = lz::array<float, 2, Space>;
  const auto in_cells = [](const points& pairs) {
    return unevenness(lz::to_vector(histogramdd(pairs, shape{32, 32}, {0, 0}, {1, 1})));
  };
  const auto u = lz::random::uniform<float>(k, n);
  CHECK(in_cells(reshape(u, -1, 2)) < 4);
  CHECK(in_cells(stack(1, u, lz::random::uniform<float>(k.split(0), n))) < 4);
  CHECK(in_cells(stack(1, u, lz::random::uniform<float>(key{2025}, n))) < 4);
  CHECK(in_cells(stack(1, u, erfc(lz::random::normal<float>(k, n) * 0.70710678) / 2)) < 4);
  CHECK(in_cells(erfc(lz::random::normal<float>(k, n, 2) * 0.70710678) / 2) < 4);
  CHECK(distance_from_normal(lz::to_vector(lz::eval<Space>(lz::random::normal<float>(k, n)))) <
        1.95);
  CHECK(distance_from_normal(lz::to_vector(lz::eval<Space>(lz::random::normal(k, n)))) < 1.95);

  // Scaling alone would give a multiple of 3 half of the time.
  const auto wide = lz::random::integers<std::uint32_t>(k, 0, 3U << 30, n);
  CHECK(unevenness(lz::to_vector(histogram(lz::eval<Space>(wide % 3), 3, 0, 3))) < 6);
  CHECK(max(lz::eval<Space>(lz::random::uniform<lz::bfloat16>(k, n))).item() < lz::bfloat16{1.F});
}

TEST_CASE("the range of random integers is checked") {
  const key k{1};
  using lz::random::integers;
  LAZULI_CHECK_VALUES(integers<std::int8_t>(k, 127, 128, 2), std::int8_t, 127, 127);
  LAZULI_CHECK_THROWS(integers<std::int8_t>(k, 0, 129, 2), lz::value_error, "does not fit in int8");
  LAZULI_CHECK_THROWS(integers<unsigned>(k, -1, 1, 2), lz::value_error, "from -1 up to 1");
  LAZULI_CHECK_THROWS(integers(k, 3, 3, 2), lz::value_error, "is empty");
  LAZULI_CHECK_THROWS(lz::random::uniform(k, -2), lz::shape_error, "negative extent");
}

LAZULI_TEST("a count over random numbers is the same before, across and beyond 2^32 blocks") {
  const auto u = lz::random::uniform<float>(lz::random::key{5}, lz::index_t{1} << 36);
  constexpr lz::index_t edge = lz::index_t{1} << 34;
  for (const lz::index_t first : {edge - 4112, edge - 4096, edge - 2048, 3 * edge}) {
    const auto part = u(lz::slice(first, first + 4099));
    const auto values = lz::to_vector(lz::eval<lz::host>(part));
    CHECK(lz::eval<Space>(count_nonzero(part < 0.25)).item() ==
          std::count_if(values.begin(), values.end(), [](float x) { return x < 0.25; }));
  }
}

LAZULI_TEST("a function of two draws tells the same numbers from others") {
  const auto u = lz::random::uniform<float>(lz::random::key{1}, 1000);
  const auto v = lz::random::uniform<float>(lz::random::key{2}, 1000);
  const auto us = lz::to_vector(lz::eval<Space>(u));
  const auto vs = lz::to_vector(lz::eval<Space>(v));
  const auto both = [](const auto& a, const auto& b, const auto& c, const auto& d) {
    return lz::to_vector(lz::eval<Space>(maximum(a, b) - maximum(c, d)));
  };
  const auto apart = both(u, u, v, v);
  const auto mixed = both(u, v, v, v);
  for (std::size_t i = 0; i < us.size(); ++i) {
    REQUIRE(apart[i] == us[i] - vs[i]);
    REQUIRE(mixed[i] == std::max(us[i], vs[i]) - vs[i]);
  }
}
