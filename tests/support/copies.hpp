// Copies between random layouts, for files of either compiler.
#pragma once

#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <cstddef>
#include <vector>

namespace test {

struct trials {
  unsigned seed;
  int count;
  index_t capacity; // of each side, in elements
};

// Gives `copy` two views, and then checks all of the memory around the destination too. It
// returns false for a pair that it does not take. `to` and `from` give each side's memory.
template <int Rank, class To, class From, class Copy>
int check_random_copies(const trials& given, To to, From from, const Copy& copy) {
  using T = typename To::value_type;
  dice roll(given.seed);
  std::vector<T> values(static_cast<std::size_t>(given.capacity));
  for (T& each : values) {
    each = static_cast<T>(roll.between(1, 1 << 30) | 1);
  }
  const std::vector<T> blank(values.size());
  from = lz::copy(values);
  int done = 0;
  for (int trial = 0; trial < given.count; ++trial) {
    const auto extents = random_shape<Rank>(roll, given.capacity / 3);
    const auto written = random_layout(roll, extents, given.capacity, false);
    const auto read = random_layout(roll, extents, given.capacity, true);
    to = lz::copy(blank);
    const bool taken = copy(
        lz::wrap<typename To::space_type>(to.data() + written.offset, extents, written.strides),
        lz::wrap<typename From::space_type>(from.data() + read.offset, extents, read.strides));
    const bool same = lz::to_vector(to) == (taken ? copied(values, read, written) : blank);
    INFO(extents << " from " << read.strides << " to " << written.strides);
    REQUIRE(same);
    done += taken ? 1 : 0;
  }
  return done;
}

} // namespace test
