// Runs one statement on the same random operands in both spaces, and compares all that it leaves.
#pragma once

#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace test {

// Half of them are dense and fill their allocation, so that a sanitizer sees any overrun.
template <class T, int Rank>
struct twins {
  twins(dice& roll, const lz::shape<Rank>& extents, bool may_broadcast = true, index_t limit = 6) {
    const bool dense = roll.one_in(2);
    std::vector<T> values(static_cast<std::size_t>(lz::detail::size_of(extents) * (dense ? 1 : 4)));
    for (auto&& each : values) {
      each = lz::detail::convert<T>(roll.between(0, limit - 1));
    }
    layout = dense ? lz::detail::dense_layout(extents)
                   : random_layout(roll, extents, std::ssize(values), may_broadcast);
    here = lz::copy(values);
    there = lz::copy(values);
  }

  template <class Space>
  lz::view<T, Rank, Space> view_of(lz::array<T, 1, Space>& storage) const {
    return lz::wrap<Space>(storage.data() + layout.offset, layout.shape, layout.strides);
  }

  lz::detail::layout<Rank> layout;
  lz::host_array<T> here;
  lz::device_array<T> there;
};

// The operands are small whole numbers, so the statement's results must be exact.
template <class Statement, class... Twins>
void check_agreement(const Statement& statement, Twins&&... operands) {
  statement(operands.view_of(operands.here)...);
  statement(operands.view_of(operands.there)...);
  const bool same = ((lz::to_vector(operands.there) == lz::to_vector(operands.here)) && ...);
  REQUIRE(same);
}

// Calls `trial` with dice and a shape, at sizes on both sides of those at which schedules change.
template <int Rank, class Trial>
void for_random_shapes(unsigned seed, int trials, const Trial& trial) {
  need_gpu();
  constexpr std::array<index_t, 5> sizes{12000, 3000, 30000, 300, 20000};
  // A real GPU has more multiprocessors to fill before it takes large tiles.
  const index_t scale = lz::detail::attribute_of(0, cudaDevAttrMultiProcessorCount);
  for (int number = 0; number < trials; ++number) {
    dice roll(1000 * seed + static_cast<unsigned>(number));
    const index_t size = sizes.at(static_cast<std::size_t>(number) % sizes.size());
    const auto extents =
        large_shape<Rank>(roll, number % 2 == 0 ? size * (scale + 1) / 2 * 3 / 2 : size);
    CAPTURE(seed, number, extents);
    trial(roll, extents);
  }
}

} // namespace test
