// What a kernel shares without checking the table, once the planner has found that it may: each
// costly subtree that is repeated, and the source of each reduction, which is mostly what the
// statement has just read.
#pragma once

#include <lazuli/expr/reduce.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/plan/common_subtrees.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <class Wanted, class Tree, std::size_t... I>
constexpr int occurrences(std::index_sequence<I...> /*each*/) {
  return (int{std::is_same_v<Wanted, Tree>} + ... +
          detail::occurrences<Wanted, child_t<I, Tree>>(children_of<child_t<I, Tree>>()));
}

template <class Source, class Root>
constexpr auto if_repeated() {
  constexpr bool has_slot = requires { typename Source::value_type; };
  if constexpr (has_slot && detail::occurrences<Source, Root>(children_of<Root>()) > 1) {
    return type_list<Source>{};
  } else {
    return type_list<>{};
  }
}

template <class Root, int... N>
constexpr auto unchecked_slots(std::integer_sequence<int, N...> /*each*/) {
  return (common_subtrees_t<Root>{} | ... |
          if_repeated<typename reduction_t<N, Root>::source, Root>());
}

template <class Root>
using unchecked_slots_t = decltype(detail::unchecked_slots<Root>(each_reduction<Root>{}));

// How many arrays a tree reads. `filled` has a flag for each slot.
template <class Tree, class... Slots, std::size_t... I>
constexpr int count_loads([[maybe_unused]] type_list<Slots...> slots, bool* filled, bool is_source,
                          std::index_sequence<I...> /*each*/) {
  bool reused = false;
  bool* flag = filled;
  ((reused = reused || (std::is_same_v<Slots, Tree> && std::exchange(*flag, true)), ++flag), ...);
  if (reused && (is_source || worth_sharing<Tree>)) {
    return 0;
  }
  [[maybe_unused]] constexpr bool reduces = requires { Tree::reduced; };
  int count = sizeof...(I) == 0 && Tree::facts.sizes.widest > 0 ? 1 : 0;
  ((count +=
    detail::count_loads<child_t<I, Tree>>(slots, filled, reduces, children_of<child_t<I, Tree>>())),
   ...);
  return count;
}

template <class Root>
constexpr int arrays_read() {
  bool filled[Root::facts.cost] = {};
  return detail::count_loads<Root>(unchecked_slots_t<Root>{}, filled, false, children_of<Root>());
}

template <class Root>
bool may_go_unchecked(const Root& root, operand* first) {
  common_subtree_marker<unchecked_slots_t<Root>, true> check;
  check.visit(root, first);
  return check.all_equal();
}

} // namespace lazuli::detail
