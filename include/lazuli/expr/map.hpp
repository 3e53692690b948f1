// The node that applies a function to the elements of its children, broadcast together.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

// A plain function as a type, which the device can call where it could not use a pointer.
template <auto Function>
struct named_function {
  template <class... Arguments>
  auto operator()(const Arguments&... arguments) const -> decltype(Function(arguments...)) {
    return Function(arguments...);
  }
};

// A function of the user's. Nothing else can tell whether two of one type are the same: nvcc gives
// each copy of a lambda a pointer of its own.
template <class F>
struct user_function {
  static constexpr int cost = costly;

  F function;
  std::uint64_t origin;
};

// Whether two arguments may be the same random numbers, as in `u * u`. A kernel that draws is bound
// by its instructions, and a branch of its own spares that case a copy of every value.
template <class Tile, class... Arguments>
inline constexpr bool may_be_one_draw = false;
template <class Tile, class Both>
inline constexpr bool may_be_one_draw<Tile, Both, Both> =
    Tile::eager && Both::facts.draws > 0 && shares<Tile, Both>;

// The next two are specialised on their pack so that a level of the tree costs one level of
// template instantiation, of which nvcc allows only 200.
template <class Tile, class F, class Arguments>
struct map_values;

template <class T, class F, class Children>
struct map_evaluator;

// The function is called only when a value is asked for, by which time the whole tree has started
// its reads. A 16-bit float reaches it as a float.
template <class Tile, class F, std::size_t... I, class... Values>
struct map_values<Tile, F, indexed_pack<std::index_sequence<I...>, Values...>> {
  const F& function;
  pack<Values...> arguments;

  LAZULI_EITHER_SPACE
  LAZULI_INLINE auto operator[](int k) const {
    return Tile::invoke(function, detail::computed(detail::item_at<I>(arguments)[k])...);
  }
};

template <class T, class F, std::size_t... I, class... Evaluators>
struct map_evaluator<T, F, indexed_pack<std::index_sequence<I...>, Evaluators...>> {
  using value_type = T;
  static constexpr tree_facts facts =
      (tree_facts{.cost = cost_of<F>, .unportable = is_portable<F> ? 0 : 1} + ... +
       Evaluators::facts);

  F function;
  pack<Evaluators...> children;

  LAZULI_EITHER_SPACE
  template <class Tile, bool Shared = shares<Tile, map_evaluator>>
  LAZULI_INLINE auto load(Tile& tile) const {
    if constexpr (Shared) {
      return tile.once(*this);
    } else if constexpr (may_be_one_draw<Tile, Evaluators...>) {
      const auto first = detail::item_at<0>(children).load(tile);
      using drawn = std::remove_const_t<decltype(first)>;
      using values = map_values<Tile, F, pack<drawn, drawn>>;
      using result = decltype(std::declval<values>()[0]);
      if (const auto& second = detail::item_at<1>(children);
          tile.peek().reused_cost != second.facts.cost) {
        return tile.template compute<result>(values{function, {{first}, {second.load(tile)}}});
      }
      tile.skip(facts.operands / 2);
      return tile.template compute<result>(values{function, {{first}, {first}}});
    } else {
      using values =
          map_values<Tile, F, pack<decltype(detail::item_at<I>(children).load(tile))...>>;
      if constexpr (Tile::template holds<values>) {
        return tile.hold(values{function, {{detail::item_at<I>(children).load(tile)}...}});
      } else { // which copies none of the values below
        return values{function, {{detail::item_at<I>(children).load(tile)}...}};
      }
    }
  }
};

// F returns a T, or a float in place of a 16-bit T that is not to be rounded yet.
template <class T, class F, class... Children>
struct map_node {
  using value_type = T;
  using space = common_space_t<typename Children::space...>;
  using evaluator = map_evaluator<T, F, pack<typename Children::evaluator...>>;
  using child_indices = std::index_sequence_for<Children...>;
  static constexpr int rank =
      decltype(detail::broadcast_shapes(lazuli::shape<Children::rank>{}...))::rank;

  F function;
  lazuli::shape<rank> extents;
  pack<Children...> children;

  [[nodiscard]] const lazuli::shape<rank>& shape() const { return extents; }

  evaluator lower(operand*& next) const {
    return detail::unpack(children, [&, this](const Children&... child) {
      return evaluator{function, {{child.lower(next)}...}};
    });
  }

  template <class... Others>
  [[nodiscard]] auto with_children(Others... others) const;
};

template <class T, class F, class... Children>
map_node<T, F, Children...> make_map(F function, Children... children) {
  const auto extents = detail::broadcast_shapes(children.shape()...);
  return {std::move(function), extents, {{std::move(children)}...}};
}

template <class T, class F, class... Children>
template <class... Others>
auto map_node<T, F, Children...>::with_children(Others... others) const {
  return detail::make_map<T>(function, std::move(others)...);
}

} // namespace lazuli::detail
