// The evaluator of a statement that computes where each value goes.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/outputs.hpp>

#include <new>
#include <utility>

namespace lazuli::detail {

// The counterpart of `fetch`, on a window of offsets. It gives null for an index out of range.
template <class T, class Moves>
struct locate {
  T* base;
  Moves moves;

  template <class Reader, class... Index>
  LAZULI_INLINE T* operator()(const Reader& offsets, Index... indices) const {
    const index_t offset = offsets.value(moves((indices < 0 ? 0 : indices)...));
    return ((indices < 0) || ...) ? nullptr : base + offset;
  }
};

template <class T>
struct locating {
  T* base;

  template <class Moves, class Window, class... Index>
  auto operator()(const Moves& moves, Window offsets, Index... indices) const {
    return detail::make_map<T*>(locate<T, Moves>{base, moves}, std::move(offsets),
                                std::move(indices)...);
  }
};

struct replace {
  template <class T>
  LAZULI_INLINE void operator()(T* place, const T& value) const {
    ::new (place) T(value);
  }
};

template <class T, class Store, class Places, class Values>
struct scatter_evaluator {
  static constexpr tree_facts facts =
      tree_facts{.sizes = {sizeof(T), sizeof(T)}, .cost = 1, .unportable = 1} + Places::facts +
      Values::facts;

  pack<Places, Values> children;

  LAZULI_EITHER_SPACE
  template <compiled_for Which, class Tile>
  LAZULI_INLINE void write(Tile& tile) const {
    const auto pending = detail::item_at<0>(children).load(tile);
    const auto values = tile.template compute<T>(detail::item_at<1>(children).load(tile));
    const auto places = tile.template compute<T*>(pending);
    LAZULI_UNROLL
    for (int k = 0; k < Tile::size; ++k) {
      if (tile.owns(k) && places[k] != nullptr) {
        Store{}(places[k], values[k]);
      }
    }
  }
};

} // namespace lazuli::detail
