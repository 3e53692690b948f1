// An integer that is an affine function of a program's loop indices and of some of its values.
#pragma once

#include <lazuli/base/layout.hpp>

#include <cstddef>
#include <vector>

namespace lazuli::detail {

// A vector that is indexed by the signed numbers with which a program counts.
template <class T>
struct list_of : std::vector<T> {
  using std::vector<T>::vector;

  T& operator[](index_t i) { return this->data()[i]; }
  const T& operator[](index_t i) const { return this->data()[i]; }
  [[nodiscard]] int count() const { return static_cast<int>(this->size()); }
};

struct index_term {
  int value;
  index_t factor;

  friend bool operator==(const index_term&, const index_term&) = default;
};

struct index_map {
  index_t offset = 0;
  index_t strides[max_rank]{};
  list_of<index_term> terms{}; // in the order of their values NOLINT(*-redundant-member-init)

  static index_map of_value(int value) { return {0, {}, {index_term{value, 1}}}; }

  static index_map of_axis(int axis) {
    index_map made;
    made.strides[axis] = 1;
    return made;
  }

  friend bool operator==(const index_map&, const index_map&) = default;

  void add(const index_map& other, index_t times) {
    offset += other.offset * times;
    for (int axis = 0; axis < max_rank; ++axis) {
      strides[axis] += other.strides[axis] * times;
    }
    for (const index_term& term : other.terms) {
      add_term(term.value, term.factor * times);
    }
  }

  void add_term(int value, index_t factor) {
    auto at = terms.begin();
    while (at != terms.end() && at->value < value) {
      ++at;
    }
    if (at == terms.end() || at->value != value) {
      at = terms.insert(at, {value, 0});
    }
    at->factor += factor;
    if (at->factor == 0) {
      terms.erase(at);
    }
  }

  // The least and the greatest that it is within these loops, apart from its terms.
  [[nodiscard]] reach range(const index_t* extents) const {
    reach result{offset, offset};
    for (int axis = 0; axis < max_rank; ++axis) {
      result.add_axis(extents[axis], strides[axis]);
    }
    return result;
  }
};

// The axes along which a map moves.
inline unsigned axes_of(const index_map& map) {
  unsigned axes = 0;
  for (int axis = 0; axis < max_rank; ++axis) {
    axes |= map.strides[axis] != 0 ? 1U << axis : 0;
  }
  return axes;
}

// For b > 0.
constexpr index_t divide_down(index_t a, index_t b) { return a / b - (a % b < 0 ? 1 : 0); }

} // namespace lazuli::detail
