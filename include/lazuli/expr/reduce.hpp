// The node that reduces a tree over some of its axes. To the tree around it, it is a terminal whose
// layout places it in the dense array of results, whether or not that array is ever stored.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/expr/traverse.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// Each element is converted to a State. States merge in any order, and `finish` gives the result.
template <class State, class Op, class Finish>
struct reducer {
  using state = State;
  using op = Op;
  static constexpr bool from_user = requires(Op given) { given.origin; };

  Op merge;
  State identity;
  Finish finish;
};

// It has two operands of its own: its results, and its states for a launch that hands them on.
template <class T, class Reducer, class Child, int Reduced, int Kept>
struct reduce_evaluator {
  using value_type = T;
  using state = typename Reducer::state;
  using op = typename Reducer::op;
  using source = Child;
  static constexpr int reduced = Reduced;
  static constexpr int kept = Kept;
  static constexpr int own_operands = 2;
  static constexpr role inlined_as = role::shared;
  static constexpr tree_facts facts{
      {sizeof(T), sizeof(T)},
      own_operands + Child::facts.operands,
      costly + Child::facts.cost,
      1 + Child::facts.reductions,
      1 + Child::facts.depth,
      Child::facts.staged,
      Child::facts.copies,
      Child::facts.reshapes,
      Child::facts.draws,
      Child::facts.windows,
      Child::facts.unportable +
          (is_portable<op> && is_portable<decltype(Reducer::finish)> ? 0 : 1)};

  Reducer function;
  pack<Child> children;

  [[nodiscard]] LAZULI_INLINE const Child& child() const { return detail::item_at<0>(children); }

  // A user's identity always takes part, so that it can serve as the floor of a maximum.
  template <class Calls>
  [[nodiscard]] LAZULI_INLINE T finish(const state& total) const {
    if constexpr (Reducer::from_user) {
      return detail::convert<T>(detail::merged<Calls>(function.merge, function.identity, total));
    } else {
      return detail::convert<T>(function.finish(total));
    }
  }

  LAZULI_EITHER_SPACE
  template <class Tile>
  LAZULI_INLINE auto load_stored(Tile& tile) const {
    const auto results = tile.template next_elements<T>();
    tile.skip(facts.operands - 1);
    return results;
  }

  LAZULI_EITHER_SPACE
  template <class Tile, bool Shared = shares<Tile, reduce_evaluator>>
  LAZULI_INLINE auto load(Tile& tile) const {
    if constexpr (Shared) {
      return tile.once(*this);
    } else if constexpr (Tile::reduces) {
      return Tile::reduce(tile, *this);
    } else {
      return load_stored(tile);
    }
  }
};

// A number that changes whenever a statement writes owned storage that the tree reads.
template <class Node>
std::uint64_t version_of(const Node& root) {
  std::uint64_t sum = 0;
  detail::for_each_terminal(root, [&]<class Terminal>(const Terminal& node) {
    if constexpr (has_storage<Terminal>) {
      sum += node.storage ? node.storage->version() : 0;
    } else if constexpr (has_source<Terminal>) {
      sum += detail::version_of(node.source);
    }
  });
  return sum;
}

template <class T, class Reducer, class Source, int Reduced, int Rank>
struct reduce_node {
  using value_type = T;
  using space = typename Source::space;
  using evaluator =
      reduce_evaluator<T, Reducer, typename Source::evaluator, Reduced, Source::rank - Reduced>;
  static constexpr int rank = Rank;

  Reducer function;
  Source source;
  unsigned reduced_axes; // a bit for each
  std::uint64_t version; // of the source, when the node was made
  detail::layout<Rank> layout;

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] reduce_node<T, Reducer, Source, Reduced, To>
  with_layout(const detail::layout<To>& other) const {
    return {function, source, reduced_axes, version, other};
  }

  template <class U = T, class Other>
  [[nodiscard]] reduce_node<U, Reducer, Other, Reduced, Rank> with_source(Other other) const {
    const std::uint64_t as_stale = detail::version_of(other) + version - detail::version_of(source);
    return {function, std::move(other), reduced_axes, as_stale, layout};
  }

  // The dense array of results.
  [[nodiscard]] auto results() const {
    lazuli::shape<evaluator::kept> extents;
    for (int from = 0, to = 0; to < evaluator::kept; ++from) {
      if (!has_axis(reduced_axes, from)) {
        extents[to++] = source.shape()[from];
      }
    }
    return dense_layout(extents);
  }

  // Until the planner finds the results a place, `first` is the offset among them.
  evaluator lower(operand*& next) const {
    operand& result = *next;
    add_operand(next, layout);
    result.size = sizeof(T);
    result.nested = evaluator::facts.operands - 1;
    add_operand(next, detail::layout<0>{}, nullptr, sizeof(typename Reducer::state));
    next[-1].use = role::unused;
    return {function, {{source.lower(next)}}};
  }
};

template <class Evaluator>
struct located {
  const Evaluator& node;
  int entry; // of its first operand
};

// Reduction number N of a tree, counting each before those inside it.
template <int N, std::size_t Child = 0, class Evaluator>
LAZULI_INLINE auto reduction_at(const Evaluator& tree, int entry = 1) {
  constexpr bool reduces = requires { Evaluator::reduced; };
  if constexpr (reduces && N == 0) {
    return located<Evaluator>{tree, entry};
  } else if constexpr (requires { Evaluator::own_operands; }) {
    return detail::reduction_at<N - int{reduces}>(detail::item_at<0>(tree.children),
                                                  entry + Evaluator::own_operands);
  } else {
    const auto& child = detail::item_at<Child>(tree.children);
    using type = std::remove_cvref_t<decltype(child)>;
    constexpr int inside = type::facts.reductions;
    constexpr int operands = type::facts.operands;
    if constexpr (N < inside) {
      return detail::reduction_at<N>(child, entry);
    } else {
      return detail::reduction_at<N - inside, Child + 1>(tree, entry + operands);
    }
  }
}

template <int N, class Root>
using reduction_t =
    std::remove_cvref_t<decltype(detail::reduction_at<N>(std::declval<const Root&>()).node)>;

template <class Root>
using each_reduction = std::make_integer_sequence<int, Root::facts.reductions>;

} // namespace lazuli::detail
