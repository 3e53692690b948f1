// Reading at computed indices: maps whose first operand is a window.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/divisor.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/functions/indices.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/window.hpp>
#include <lazuli/runtime/faults.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// Its operand is a position that becomes the address of a thread's `index_fault` when the statement
// runs on a device.
struct fault_evaluator {
  static constexpr tree_facts facts{{}, 1, 1};

  template <class Cursor>
  struct reporter {
    Cursor cursor;

    LAZULI_INLINE reporter operator[](int /*k*/) const { return *this; }

    LAZULI_EITHER_SPACE
    LAZULI_INLINE void report(const index_fault& fault) const {
#ifdef __CUDA_ARCH__
      fault_reporter{cursor.template place<void>(0, 0)}.report(fault);
#else
      refuse_index(fault);
#endif
    }
  };

  LAZULI_EITHER_SPACE
  template <class Tile>
  LAZULI_INLINE auto load(Tile& tile) const {
    const reporter<decltype(tile.cursor())> made{tile.cursor()};
    tile.skip(1);
    return made;
  }
};

template <int Rank = 0>
struct fault_node {
  using space = any_space;
  using evaluator = fault_evaluator;
  static constexpr int rank = Rank;

  detail::layout<Rank> layout{};

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] fault_node<To> with_layout(const detail::layout<To>& other) const {
    return {other};
  }

  evaluator lower(operand*& next) const {
    add_operand(next, detail::layout<0>{}, nullptr, 0, &type_tag<index_fault>);
    next[-1].use = role::unused;
    return {};
  }
};

template <class Index>
auto checked_indices(Index indices, index_t extent) {
  return detail::make_map<index_t>(in_range{extent}, std::move(indices), fault_node<>{});
}

// The two ways from indices to moves: one index for each free axis, or one for all in C order.
struct axis_by_axis {
  template <class... Index>
  LAZULI_INLINE per_axis<sizeof...(Index)> operator()(Index... indices) const {
    return {{indices...}};
  }
};

template <int Rank>
class unravel {
public:
  explicit unravel(const shape<Rank>& extents) {
    for (int axis = 1; axis < Rank; ++axis) {
      inner_[axis - 1] = make_wide_divisor(extents[axis]);
    }
  }

  LAZULI_INLINE per_axis<Rank> operator()(index_t flat) const {
    per_axis<Rank> moves;
    for (int axis = Rank - 1; axis > 0; --axis) {
      moves.along[axis] = inner_[axis - 1].take_from(flat);
    }
    moves.along[0] = flat;
    return moves;
  }

private:
  wide_divisor inner_[larger(Rank - 1, 1)];
};

// The first element stands in for one that is out of range, so that loads need no predicates.
template <class Moves>
struct fetch {
  static constexpr bool portable = true; // lowering turns it into index arithmetic

  Moves moves;

  template <class Reader, class... Index>
  LAZULI_INLINE auto operator()(const Reader& from, Index... indices) const {
    return from.value(moves((indices < 0 ? 0 : indices)...));
  }
};

// Makes the node that reads a window at these indices.
struct fetching {
  template <class Moves, class Window, class... Index>
  auto operator()(const Moves& moves, Window window, Index... indices) const {
    return detail::make_map<typename Window::value_type>(fetch<Moves>{moves}, std::move(window),
                                                         std::move(indices)...);
  }
};

// The elements of a tree at positions in its C order.
template <class Source, class Index, class Make = fetching>
auto at_flat_indices(Source source, Index indices, const Make& make = {}) {
  const unravel<Source::rank> moves(source.shape());
  return make(
      moves,
      detail::make_window<false>(std::move(source), leading_axes<Source::rank>(), shape<0>{}),
      std::move(indices));
}

} // namespace lazuli::detail
