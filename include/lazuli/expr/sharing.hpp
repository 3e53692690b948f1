// Computes a repeated subtree once. Each costly type of subtree that occurs twice gets a slot in
// the tile, and the planner says in the table where an occurrence equals the one in the slot.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/operand.hpp>

#include <concepts>
#include <new>
#include <type_traits>

namespace lazuli::detail {

template <class... T>
struct type_list {
  template <class U>
  static constexpr int count = (0 + ... + int{std::is_same_v<T, U>});

  template <class... U>
  constexpr type_list<T..., U...> operator+(type_list<U...> /*more*/) const {
    return {};
  }

  // Adds a type that is not there yet.
  template <class U>
  constexpr auto operator|(type_list<U> /*one*/) const {
    return std::conditional_t<count<U> == 0, type_list<T..., U>, type_list>{};
  }

  constexpr type_list operator|(type_list<> /*none*/) const { return {}; }
};

template <class Evaluator>
inline constexpr bool worth_sharing =
    Evaluator::facts.cost >= costly && Evaluator::facts.operands > 0 &&
    requires { typename Evaluator::value_type; };

// Each subtree that is worth sharing, and in a second list its parent.
template <class Evaluator, class Children = void>
struct subtrees {
  using all = type_list<>;
  using parents = type_list<>;
};

template <class Evaluator, class Indices, class... Children>
struct subtrees<Evaluator, indexed_pack<Indices, Children...>> {
  template <class Child>
  static auto below(int) -> subtrees<Child, decltype(Child::children)>;
  template <class Child>
  static auto below(long) -> subtrees<Child>;

  template <class Child, class Item>
  using entry = std::conditional_t<worth_sharing<Child>, type_list<Item>, type_list<>>;

  using all = decltype((
      (entry<Children, Children>{} + typename decltype(below<Children>(0))::all{}) + ...));
  using parents = decltype((
      (entry<Children, Evaluator>{} + typename decltype(below<Children>(0))::parents{}) + ...));
};

// A subtree that occurs only as often as its parent is shared along with that.
template <class... All, class... Parents>
constexpr auto keep_repeated(type_list<All...> /*all*/, type_list<Parents...> /*parents*/) {
  using all = type_list<All...>;
  return (type_list<>{} | ... |
          std::conditional_t<(all::template count<All> > larger(all::template count<Parents>, 1)),
                             type_list<All>, type_list<>>{});
}

template <class Root>
constexpr auto common_subtrees_in() {
  if constexpr (Root::facts.cost > 2 * costly && requires { Root::children; }) {
    using found = subtrees<Root, decltype(Root::children)>;
    return detail::keep_repeated(typename found::all{}, typename found::parents{});
  } else {
    return type_list<>{};
  }
}

// The types of subtree that get a slot.
template <class Root>
using common_subtrees_t = decltype(common_subtrees_in<Root>());

template <class Root>
inline constexpr bool has_common_subtrees = !std::same_as<common_subtrees_t<Root>, type_list<>>;

template <class Tile, class Evaluator>
struct slot {
  // A function may return a float in place of a 16-bit one.
  using value = std::conditional_t<Evaluator::facts.cost == 1, typename Evaluator::value_type,
                                   compute_t<typename Evaluator::value_type>>;

  typename Tile::template values<value> values;
  bool filled = false;
};

// A kernel that is Unchecked does not look in the table, and so keeps no registers for the other
// case. It takes each costly subtree, and the source of each reduction, to equal the last of its
// type.
template <class Tile, class Shared, bool Unchecked = false>
class sharing_tile;

template <class Tile, class... Shared, bool Unchecked>
class sharing_tile<Tile, type_list<Shared...>, Unchecked> : public Tile {
public:
  LAZULI_EITHER_SPACE
  template <class... Arguments>
  LAZULI_INLINE explicit sharing_tile(const Arguments&... arguments) : Tile(arguments...) {}

  LAZULI_EITHER_SPACE
  template <bool IsSource = false, class Evaluator>
  LAZULI_INLINE auto once(const Evaluator& subtree) {
    slot<Tile, Evaluator>& kept = slots_;
    if (kept.filled && (Unchecked ? IsSource || worth_sharing<Evaluator>
                                  : this->peek().reused_cost == Evaluator::facts.cost)) {
      this->skip(Evaluator::facts.operands);
    } else {
      using result = typename slot<Tile, Evaluator>::value;
      ::new (&kept.values) decltype(kept.values)(
          this->template compute<result>(subtree.template load<sharing_tile, false>(*this)));
      kept.filled = true;
    }
    return kept.values;
  }

  template <class Evaluator>
  [[nodiscard]] LAZULI_INLINE const auto& last() const {
    return static_cast<const slot<Tile, Evaluator>&>(slots_).values;
  }

private:
  struct : slot<Tile, Shared>... { // NOLINT(misc-multiple-inheritance)
  } slots_;
};

template <class Tile, class Shared, bool Unchecked, class Evaluator>
inline constexpr bool shares<sharing_tile<Tile, Shared, Unchecked>, Evaluator> =
    Shared::template count<Evaluator> > 0;

// The tile without its slots, for a subtree that the planner does not look into.
template <class Tile>
LAZULI_INLINE Tile& unshared(Tile& tile) {
  return tile;
}

template <class Tile, class Shared, bool Unchecked>
LAZULI_INLINE Tile& unshared(sharing_tile<Tile, Shared, Unchecked>& tile) {
  return tile;
}

// A Tile with the slots that this tree needs.
template <class Tile, class Root>
using tile_for = std::conditional_t<has_common_subtrees<Root>,
                                    sharing_tile<Tile, common_subtrees_t<Root>>, Tile>;

} // namespace lazuli::detail
