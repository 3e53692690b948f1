// Statements whose size is what could go wrong.
#include "support/spaces.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

using lz::_, lz::slice, lz::index_t;

namespace {

struct residue {
  LAZULI_FN std::uint8_t operator()(index_t i) const { return static_cast<std::uint8_t>(i % 251); }
};

// Larger than the host's staging space, so that a tile is a single element.
struct slab {
  std::array<int, 5000> values;
};

template <int Terms, class E>
auto sum_of_shifts(const E& a) {
  if constexpr (Terms == 1) {
    return a(slice(0, 10));
  } else {
    return sum_of_shifts<Terms - 1>(a) + a(slice(Terms - 1, Terms + 9));
  }
}

} // namespace

LAZULI_TEST("no grid limit shows on long thin arrays") {
  constexpr index_t n = index_t{1} << 24;
  const lz::array<std::uint8_t, 2, Space> wide =
      reshape(lz::map(residue{}, lz::arange(2 * n)), 2, n);
  const lz::array<std::uint8_t, 2, Space> tall = transpose(wide);
  lz::array<std::uint8_t, 2, Space> again(2, n);
  again = transpose(tall);
  const auto tall_values = lz::to_vector(tall);
  const auto wide_values = lz::to_vector(again);
  index_t wrong = 0;
  for (std::size_t i = 0; i < tall_values.size(); ++i) {
    wrong += tall_values[i] != (i % 2 * n + i / 2) % 251 || wide_values[i] != i % 251 ? 1 : 0;
  }
  CHECK(wrong == 0);
}

LAZULI_TEST("a generator counts past 2^32") {
  const auto far = lz::arange(index_t{1} << 42)(slice(_, _, -(index_t{1} << 41)));
  LAZULI_CHECK_VALUES(lz::eval<Space>(far), index_t, (1LL << 42) - 1, (1LL << 41) - 1);
}

LAZULI_TEST("an expression with more operands than registers") {
  const lz::array<double, 1, Space> a = lz::arange<double>(50);
  LAZULI_CHECK_VALUES(sum_of_shifts<40>(a)(slice(0, 3)), double, 780, 820, 860);
}

TEST_CASE("elements larger than the host's staging space") {
  lz::host_array<slab> a(4);
  for (int i = 0; i < 4; ++i) {
    a(i).values.fill(i);
  }
  const lz::host_array<slab> reversed = flip(a);
  CHECK(reversed(0).values.back() == 3);
  CHECK(reversed(3).values.front() == 0);
}

TEST_CASE("an exception from a user's function leaves the host's threads") {
  lz::host_array<index_t> a(1 << 20);
  const auto picky = [](index_t i) { return i == 900000 ? throw std::domain_error("no") : i; };
  CHECK_THROWS_AS(a = lz::map(picky, lz::arange(1 << 20)), std::domain_error);
}

#ifdef __CUDACC__
TEST_CASE("more than 2^32 elements (device)", "[device]") {
  test::need_gpu();
  constexpr index_t side = 65600;
  constexpr index_t n = side * side;
  lz::device_array<std::uint8_t, 2> a = reshape(lz::map(residue{}, lz::arange(n)), side, side);
  const lz::device_array<std::uint8_t, 2> b = transpose(a);
  const auto flat = reshape(a, -1);
  CHECK(flat(-1).item() == (n - 1) % 251);
  CHECK(flat(index_t{1} << 32).item() == (index_t{1} << 32) % 251);
  LAZULI_CHECK_VALUES(flat(slice(1, _, index_t{1} << 32)), std::uint8_t, 1,
                      ((1LL << 32) + 1) % 251);

  const auto downloaded = lz::to_host(b);
  const std::uint8_t* next = downloaded.data();
  index_t wrong = 0;
  for (index_t row = 0; row < side; ++row) {
    for (index_t value = row % 251, column = 0; column < side; ++column) {
      wrong += index_t{*next++} != value ? 1 : 0;
      value += side % 251 - (value + side % 251 >= 251 ? 251 : 0);
    }
  }
  CHECK(wrong == 0);
}
#endif
