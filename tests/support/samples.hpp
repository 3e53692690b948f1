// Random values in random layouts, with a plain copy to compute expected results from.
#pragma once

#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <cstddef>
#include <vector>

namespace test {

template <class T, int Rank, class Space>
struct sample {
  // Small whole numbers, which sums and products keep exact.
  sample(dice& roll, const lz::shape<Rank>& extents, bool may_broadcast = true)
      : memory(static_cast<std::size_t>(capacity_for(extents))),
        layout(random_layout(roll, extents, capacity_for(extents), may_broadcast)) {
    for (T& each : memory) {
      const auto number = [&] { return static_cast<int>(roll.between(0, 5)); };
      if constexpr (lz::detail::complex_number<T>) {
        each.real(lz::detail::convert<lz::detail::real_t<T>>(number()));
        each.imag(lz::detail::convert<lz::detail::real_t<T>>(number()));
      } else {
        each = lz::detail::convert<T>(number());
      }
    }
    storage = lz::copy(memory);
    view.rebind(lz::wrap<Space>(storage.data() + layout.offset, extents, layout.strides));
  }

  [[nodiscard]] std::size_t offset(const lz::shape<Rank>& index) const {
    index_t sum = layout.offset;
    for (int axis = 0; axis < Rank; ++axis) {
      sum += index[axis] * layout.strides[axis];
    }
    return static_cast<std::size_t>(sum);
  }

  T& operator()(const lz::shape<Rank>& index) { return memory[offset(index)]; }
  const T& operator()(const lz::shape<Rank>& index) const { return memory[offset(index)]; }

  static index_t capacity_for(const lz::shape<Rank>& extents) {
    return 4 * lz::detail::size_of(extents) + 64;
  }

  std::vector<T> memory;
  lz::detail::layout<Rank> layout;
  lz::array<T, 1, Space> storage;
  lz::view<T, Rank, Space> view;
};

// In C order.
template <int Rank, class Visit>
void for_each_index(const lz::shape<Rank>& extents, const Visit& visit) {
  for (index_t flat = 0; flat < lz::detail::size_of(extents); ++flat) {
    lz::shape<Rank> index;
    index_t rest = flat;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      index[axis] = rest % extents[axis];
      rest /= extents[axis];
    }
    visit(index);
  }
}

} // namespace test
