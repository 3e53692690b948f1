// Random operands, and their elements grouped into rows for plain loops to reduce.
#pragma once

#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <cstddef>
#include <vector>

namespace test {

// A view with random strides into memory of its own, which holds small whole numbers.
template <class T, int Rank, class Space>
struct random_view {
  std::vector<T> memory;
  lz::detail::layout<Rank> layout;
  lz::array<T, 1, Space> storage;
  lz::view<T, Rank, Space> view;

  random_view(dice& roll, const lz::shape<Rank>& extents, bool may_broadcast = true)
      : memory(static_cast<std::size_t>(2 * lz::detail::size_of(extents) + 64)),
        layout(random_layout(roll, extents, std::ssize(memory), may_broadcast)) {
    for (T& x : memory) {
      x = static_cast<T>(roll.between(-99, 99));
    }
    storage = lz::copy(memory);
    view.rebind(lz::wrap<Space>(storage.data() + layout.offset, extents, layout.strides));
  }

  // What the view held at first, in C order.
  [[nodiscard]] std::vector<double> values() const {
    std::vector<double> all;
    for (const std::size_t offset : offsets(layout)) {
      all.push_back(static_cast<double>(memory[offset]));
    }
    return all;
  }

  // Whether the memory around the view is as it was.
  [[nodiscard]] bool surroundings_intact() const {
    std::vector<T> now = lz::to_vector(storage);
    for (const std::size_t offset : offsets(layout)) {
      now[offset] = memory[offset];
    }
    return now == memory;
  }
};

// For each result of reducing these axes, in C order, the positions that go into it.
template <int Rank, int Count>
std::vector<std::vector<std::size_t>> rows_of(const lz::shape<Rank>& extents,
                                              const lz::axes<Count>& reduced) {
  lz::shape<Rank> kept = extents;
  for (const index_t axis : reduced) {
    kept[static_cast<int>(axis)] = 1;
  }
  std::vector<std::vector<std::size_t>> rows(static_cast<std::size_t>(lz::detail::size_of(kept)));
  std::size_t position = 0;
  for (const std::size_t row :
       offsets(lz::detail::broadcast_layout(lz::detail::dense_layout(kept), extents))) {
    rows[row].push_back(position++);
  }
  return rows;
}

template <int Count>
lz::axes<Count> random_axes(dice& roll, int rank) {
  std::vector<index_t> all(static_cast<std::size_t>(rank));
  std::iota(all.begin(), all.end(), 0);
  roll.shuffle(all);
  lz::axes<Count> chosen;
  for (int i = 0; i < Count; ++i) {
    chosen[i] = all[static_cast<std::size_t>(i)];
  }
  return chosen;
}

// Mostly small, and now and then with one axis long enough for another schedule.
template <int Rank>
lz::shape<Rank> shape_to_reduce(dice& roll) {
  if (!roll.one_in(5)) {
    return random_shape<Rank>(roll, 6000);
  }
  lz::shape<Rank> extents = random_shape<Rank>(roll, 9);
  extents[static_cast<int>(roll.between(0, Rank - 1))] =
      roll.one_in(2) ? roll.between(1000, 20000) : 4 * roll.between(250, 5000);
  return extents;
}

} // namespace test
