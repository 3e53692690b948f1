// The node behind the generators. Its value is the offset that its layout gives, so it can be
// sliced, flipped and broadcast exactly as an array is.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>

namespace lazuli::detail {

struct position_evaluator {
  static constexpr tree_facts facts{{}, 1, 1};

  LAZULI_EITHER_SPACE
  template <class Tile>
  LAZULI_INLINE auto load(Tile& tile) const {
    return tile.next_positions();
  }
};

template <int Rank>
struct position {
  using value_type = index_t;
  using space = any_space;
  using evaluator = position_evaluator;
  static constexpr int rank = Rank;

  detail::layout<Rank> layout;

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] position<To> with_layout(const detail::layout<To>& other) const {
    return {other};
  }

  evaluator lower(operand*& next) const {
    add_operand(next, layout);
    return {};
  }
};

} // namespace lazuli::detail
