// Random strided layouts, and plain loops over them.
#pragma once

#include <lazuli/base/layout.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <random>
#include <vector>

namespace test {

using lazuli::index_t;

class dice {
public:
  explicit dice(unsigned seed) : engine_(seed) {}

  index_t between(index_t low, index_t high) {
    return low + static_cast<index_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool one_in(index_t n) { return between(1, n) == 1; }

  template <class Range>
  void shuffle(Range& items) {
    std::shuffle(items.begin(), items.end(), engine_);
  }

private:
  std::mt19937_64 engine_;
};

// Extents around the sizes at which schedules change, with at most `limit` elements in all.
template <int Rank>
lazuli::shape<Rank> random_shape(dice& roll, index_t limit) {
  constexpr std::array<index_t, 16> extents{1,  2,  3,  4,  5,   7,   8,   16,
                                            17, 32, 33, 64, 130, 144, 515, 1040};
  lazuli::shape<Rank> result;
  const index_t start = roll.between(0, Rank);
  for (int i = 0; i < Rank; ++i) {
    index_t extent = extents.at(static_cast<std::size_t>(roll.between(0, std::ssize(extents) - 1)));
    extent = extent <= limit ? extent : roll.between(1, std::min<index_t>(limit, 4));
    result[static_cast<int>((start + i) % Rank)] = extent;
    limit /= extent;
  }
  return result;
}

// The same, stretched along one axis to just over `size` elements.
template <int Rank>
lazuli::shape<Rank> large_shape(dice& roll, index_t size) {
  lazuli::shape<Rank> result = random_shape<Rank>(roll, size / 2);
  index_t& stretched = result[static_cast<int>(roll.between(0, Rank - 1))];
  stretched = size / (lazuli::detail::size_of(result) / stretched) + 1;
  return result;
}

// A slice of a larger array: perhaps permuted, padded, stepped, flipped or broadcast. Returns the
// size of that array.
template <int Rank>
index_t choose_strides(dice& roll, lazuli::detail::layout<Rank>& of, bool may_broadcast) {
  std::vector<int> fastest_first(Rank);
  std::iota(fastest_first.rbegin(), fastest_first.rend(), 0);
  if (roll.one_in(3)) {
    roll.shuffle(fastest_first);
  }
  index_t pitch = 1;
  for (const int axis : fastest_first) {
    if (may_broadcast && roll.one_in(6)) {
      continue;
    }
    const index_t stride = pitch * (roll.one_in(8) ? roll.between(2, 3) : 1);
    const bool flipped = roll.one_in(8);
    of.strides[axis] = flipped ? -stride : stride;
    of.offset += flipped ? stride * (of.shape[axis] - 1) : 0;
    pitch = stride * of.shape[axis];
    if (roll.one_in(2)) {
      pitch += roll.one_in(3) ? roll.between(1, 3) : 16 - pitch % 16;
    }
  }
  return pitch;
}

// Such a slice, somewhere within `capacity` elements, which must be at least the shape's size.
template <int Rank>
lazuli::detail::layout<Rank> random_layout(dice& roll, const lazuli::shape<Rank>& extents,
                                           index_t capacity, bool may_broadcast) {
  for (;;) {
    lazuli::detail::layout<Rank> result{extents, {}, 0};
    const index_t spare = capacity - choose_strides(roll, result, may_broadcast);
    if (spare >= 0) {
      const index_t room = roll.one_in(2) ? std::min<index_t>(spare, 17) : spare;
      result.offset += roll.one_in(3) ? 0 : roll.between(0, room);
      return result;
    }
  }
}

// The offset of each element, in C order.
template <int Rank>
std::vector<std::size_t> offsets(const lazuli::detail::layout<Rank>& of) {
  std::vector<index_t> all{of.offset};
  for (int axis = 0; axis < Rank; ++axis) {
    std::vector<index_t> deeper;
    for (const index_t outer : all) {
      for (index_t i = 0; i < of.shape[axis]; ++i) {
        deeper.push_back(outer + i * of.strides[axis]);
      }
    }
    all = deeper;
  }
  return {all.begin(), all.end()};
}

// Zeros, but for the elements that a copy between the two layouts writes.
template <class T, int Rank>
std::vector<T> copied(const std::vector<T>& source, const lazuli::detail::layout<Rank>& from,
                      const lazuli::detail::layout<Rank>& to) {
  std::vector<T> result(source.size());
  const auto read = offsets(from);
  auto next = read.begin();
  for (const std::size_t written : offsets(to)) {
    result[written] = source[*next++];
  }
  return result;
}

} // namespace test
