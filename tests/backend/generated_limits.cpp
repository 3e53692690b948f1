// Cases on both sides of the limits at which a generated kernel changes its way.
#include "support/spaces.hpp"

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

using lz::_, lz::index_t, lz::slice;

#define LAZULI_LIMITS(kind) TEST_CASE("generated kernels: " kind " (device)", "[device][generated]")

namespace {

template <class Index>
void check_indices(Index last_good, Index bad) {
  const lz::device_array<int> table = lz::arange<int>(100);
  lz::device_array<Index> at = lz::full<Index>(lz::shape{4096}, last_good);
  lz::device_array<int> found = take(table, at);
  CHECK(lz::to_vector(found) == std::vector(4096, last_good < 0 ? 0 : 99));
  at(slice(2049, 2050)) = bad;
  found = take(table, at);
  LAZULI_CHECK_THROWS(lz::synchronize(), lz::index_error, "index " + std::to_string(bad) + " ");
}

} // namespace

LAZULI_LIMITS("a sum of narrow integers may reach 2^32") {
  test::need_generated_kernels();
  for (const index_t length : {65537, 65538}) {
    const lz::device_array<std::uint16_t, 2> x = lz::full<std::uint16_t>({17, length}, 65535);
    lz::device_array<std::uint64_t> totals = sum(x, 1);
    CHECK(lz::to_vector(totals) == std::vector(17, static_cast<std::uint64_t>(65535 * length)));
    const std::string source = lz::explain(totals, sum(x, 1)).steps[0].source;
    CHECK((source.find("unsigned int t") != std::string::npos &&
           source.find("long unsigned int t") == std::string::npos) == (length == 65537));
  }
}

LAZULI_LIMITS("random numbers are the host's around positions 2^32 and 2^34") {
  test::need_generated_kernels();
  const auto all = lz::random::uniform<float>(lz::random::key{5}, index_t{1} << 35);
  for (const index_t edge : {index_t{1} << 32, index_t{1} << 34}) {
    for (const slice& part : {slice(edge - 2048, edge), slice(edge - 1023, edge + 1024),
                              slice(edge, edge - 2048, -1)}) {
      CHECK(lz::to_vector(lz::eval<lz::device>(all(part))) ==
            lz::to_vector(lz::eval<lz::host>(all(part))));
    }
  }
}

LAZULI_LIMITS("one bad index in a tile is found, whatever its type") {
  test::need_generated_kernels();
  check_indices<std::int8_t>(-100, -101);
  check_indices<int>(-100, std::numeric_limits<int>::min());
  check_indices<int>(99, 100);
  check_indices<std::uint32_t>(99, std::numeric_limits<std::uint32_t>::max());
  check_indices<index_t>(-100, (index_t{1} << 32) + 5);
}

LAZULI_LIMITS("indices of 32 bits reach an axis that is longer") {
  test::need_generated_kernels();
  constexpr index_t length = (index_t{1} << 32) + 7;
  const lz::device_array<int> at = lz::copy(std::vector{-1, 8, std::numeric_limits<int>::min()});
  const lz::device_array<index_t> found = take(lz::arange(length), at);
  LAZULI_CHECK_VALUES(found, index_t, length - 1, 8, length - (index_t{1} << 31));
}

LAZULI_LIMITS("sectors that are partly written are prefetched, and keep their other elements") {
  test::need_generated_kernels();
  constexpr index_t rows = 1 << 18;
  lz::device_array<double, 2> x = lz::zeros<double>(rows, 16);
  const auto prefetches = [](const lz::plan& plan) {
    return plan.steps[0].source.find("  prefetch(") != std::string::npos;
  };
  const auto values = lz::arange<double>(1, 10);
  CHECK(prefetches(lz::explain(x(_, slice(2, 11)), values)));
  CHECK(!prefetches(lz::explain(x(_, slice(4, 12)), values(slice(8)))));
  x(_, slice(2, 11)) = values;
  const lz::device_array<double> totals = sum(x, 0) / rows;
  LAZULI_CHECK_VALUES(totals, double, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0);
}
