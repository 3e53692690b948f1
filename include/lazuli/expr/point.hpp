// A tile of one position, some way off from a position of another tile.
//
// A tile's `cursor()` stands for its place in the table. The cursor's `place<T>(ahead, k)` is the
// address of the k-th T of the operand that many entries on, or, if T is void, its k-th position.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/scalar.hpp>

namespace lazuli::detail {

// An integer for each of the axes along which a point can be moved.
template <int Count>
struct per_axis {
  index_t along[Count == 0 ? 1 : Count];
};

template <class Cursor, int Count>
class point_tile : public Cursor::calls {
public:
  using calls = typename Cursor::calls;
  static constexpr bool eager = false;

  // `steps` has the strides of each operand, in bytes if it is an array.
  LAZULI_INLINE point_tile(const Cursor& from, int entry, int k, const per_axis<Count>& moves,
                           const per_axis<Count>* steps)
      : from_(from), moves_(moves), steps_(steps), entry_(entry), k_(k) {}

  LAZULI_INLINE void skip(int count) {
    entry_ += count;
    steps_ += count;
  }

  [[nodiscard]] LAZULI_INLINE point_tile cursor() const { return *this; }

  LAZULI_EITHER_SPACE
  template <class T>
  [[nodiscard]] LAZULI_INLINE index_t place(int ahead, int /*k*/) const {
    index_t sum = from_.template place<T>(entry_ + ahead, k_);
    for (int axis = 0; axis < Count; ++axis) {
      sum += moves_.along[axis] * steps_[ahead].along[axis];
    }
    return sum;
  }

  template <class T>
  LAZULI_INLINE scalar_evaluator<T> next_elements() {
    skip(1);
    return {*reinterpret_cast<const T*>(place<T>(-1, 0))}; // NOLINT(performance-no-int-to-ptr)
  }

  LAZULI_INLINE scalar_evaluator<index_t> next_positions() {
    const scalar_evaluator<index_t> position{place<void>(0, 0)};
    skip(1);
    return position;
  }

  template <class Values>
  static constexpr bool holds = false;

private:
  Cursor from_;
  per_axis<Count> moves_;
  const per_axis<Count>* steps_;
  int entry_;
  int k_;
};

} // namespace lazuli::detail
