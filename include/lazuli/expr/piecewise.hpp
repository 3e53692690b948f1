// The node that is made of pieces: bounded windows, of which the first that has a position gives
// its value. `Beyond` brings a position that none has into the last.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/expr/window.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// For pieces that leave nothing out.
struct nothing_beyond {
  LAZULI_INLINE index_t operator()(index_t coordinate, index_t /*extent*/) const {
    return coordinate;
  }
};

// Such a tile takes no branch to load a piece whole, so the loads of all operands are in flight at
// once.
template <class Tile>
inline constexpr bool is_one_position = requires { requires Tile::size == 1; };

// At all positions of such a tile, every piecewise node takes its first piece.
template <class Tile>
inline constexpr bool is_in_interior = requires { requires Tile::is_interior; };

// Its pieces are not `children`: a tile may pass them by, so they can share nothing with the rest.
template <class T, class Beyond, class... Pieces>
struct piecewise_evaluator {
  using value_type = T;
  using value = compute_t<T>;
  static constexpr tree_facts facts = (tree_facts{.cost = 1, .piecewise = 1} + ... + Pieces::facts);

  pack<Pieces...> pieces;
  Beyond beyond;

  template <class Cursor>
  struct one_by_one {
    const piecewise_evaluator& whole;
    Cursor cursor;

    LAZULI_INLINE value operator[](int k) const { return whole.template value_at<0>(cursor, 0, k); }
  };

  template <class Values>
  struct converted {
    Values values;

    LAZULI_EITHER_SPACE
    LAZULI_INLINE value operator[](int k) const { return detail::convert<value>(values[k]); }
  };

  LAZULI_EITHER_SPACE
  template <class Tile, bool Shared = shares<Tile, piecewise_evaluator>>
  LAZULI_INLINE auto load(Tile& tile) const {
    if constexpr (Shared) {
      return tile.once(*this);
    } else if constexpr (is_in_interior<Tile>) {
      using first = std::remove_cvref_t<decltype(detail::item_at<0>(pieces))>;
      tile.skip(first::bounds);
      const auto values = detail::item_at<0>(pieces).source.load(detail::unshared(tile));
      tile.skip(facts.operands - first::facts.operands);
      return converted<decltype(values)>{values};
    } else if constexpr (const one_by_one<decltype(tile.cursor())> each{*this, tile.cursor()};
                         Tile::eager && !is_one_position<Tile>) {
      return load_whole<0, facts.operands>(detail::unshared(tile), each);
    } else {
      tile.skip(facts.operands);
      return each;
    }
  }

private:
  template <std::size_t I, class Cursor>
  [[nodiscard]] LAZULI_INLINE value value_at(const Cursor& cursor, int entry, int k) const {
    using piece = std::remove_cvref_t<decltype(detail::item_at<I>(pieces))>;
    const auto from = detail::item_at<I>(pieces).read_from(cursor, entry)[k];
    decltype(piece::extents) moves{};
    if constexpr (I + 1 < sizeof...(Pieces)) {
      if (!from.is_inside()) {
        return value_at<I + 1>(cursor, entry + piece::facts.operands, k);
      }
    } else {
      for (int axis = 0; axis != piece::bounds; ++axis) {
        const index_t coordinate = from.coordinate(axis);
        moves.along[axis] = beyond(coordinate, from.window->extents.along[axis]) - coordinate;
      }
    }
    return detail::convert<value>(from.value(moves));
  }

  // Most tiles lie within one piece, and then load it as they would load a slice.
  LAZULI_EITHER_SPACE
  template <std::size_t I, int Left, class Tile, class Each>
  LAZULI_INLINE auto load_whole(Tile& tile, const Each& each) const {
    if constexpr (I == sizeof...(Pieces)) {
      return tile.template compute<value>(each);
    } else {
      const auto& piece = detail::item_at<I>(pieces);
      using type = std::remove_cvref_t<decltype(piece)>;
      constexpr int own = type::facts.operands;
      if constexpr (type::bounds > 0) {
        const auto from = piece.read_from(tile.cursor());
        if (from[0].is_inside() && from[Tile::lanes - 1].is_inside() &&
            from[Tile::size - Tile::lanes].is_inside() && from[Tile::size - 1].is_inside()) {
          tile.skip(type::bounds);
          const auto values = tile.template compute<value>(piece.source.load(tile));
          tile.skip(Left - own);
          return values;
        }
      }
      tile.skip(own);
      return load_whole<I + 1, Left - own>(tile, each);
    }
  }
};

// The pieces all have its shape.
template <class T, class Beyond, class... Pieces>
struct piecewise_node {
  using value_type = T;
  using space = common_space_t<typename Pieces::space...>;
  using evaluator = piecewise_evaluator<T, Beyond, typename Pieces::evaluator...>;
  using child_indices = std::index_sequence_for<Pieces...>;
  static constexpr int rank = most(Pieces::rank...);

  Beyond beyond;
  pack<Pieces...> children;

  [[nodiscard]] const lazuli::shape<rank>& shape() const {
    return detail::item_at<0>(children).shape();
  }

  evaluator lower(operand*& next) const {
    using first = std::remove_cvref_t<decltype(detail::item_at<0>(children))>;
    operand* later = next + first::evaluator::facts.operands;
    const auto made = detail::unpack(children, [&, this](const Pieces&... piece) {
      return evaluator{{{piece.lower(next)}...}, beyond};
    });
    for (; later != next; ++later) {
      later->in_interior = operand::unused_in_interior;
    }
    return made;
  }

  template <class... Others>
  [[nodiscard]] piecewise_node<T, Beyond, Others...> with_children(Others... others) const {
    return {beyond, {{std::move(others)}...}};
  }
};

template <class T, class Beyond, class... Pieces>
piecewise_node<T, Beyond, Pieces...> make_piecewise(Beyond beyond, Pieces... pieces) {
  return {beyond, {{std::move(pieces)}...}};
}

// A piece of a node of this shape, whose first element is at `corner`.
template <class Source, int Free, int Rank>
auto make_piece(Source source, const axes<Free>& bounded, const shape<Rank>& extents,
                const shape<Rank>& corner) {
  auto piece = detail::make_window<true>(std::move(source), bounded, extents);
  for (int axis = 0; axis < Source::rank; ++axis) {
    piece.follow(axis, axis, -corner[axis]);
  }
  return piece;
}

} // namespace lazuli::detail
