// Finds the subtrees that equal the last one of their type, and marks them in the table.
#pragma once

#include <lazuli/base/pack.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/sharing.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// Padding may make equal values look different, which costs only speed.
template <class T>
bool same_value(const T& a, const T& b) {
  return std::is_empty_v<T> ||
         std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof(T)) == 0;
}

template <class F>
bool same_value(const user_function<F>& a, const user_function<F>& b) {
  return a.origin == b.origin ||
         (std::is_trivially_copyable_v<F> && detail::same_value(a.function, b.function));
}

template <class Evaluator>
constexpr auto children_of() {
  if constexpr (requires(Evaluator e) { e.children; }) {
    return []<class Indices, class... T>(indexed_pack<Indices, T...>* /*pack*/) {
      return Indices{};
    }(static_cast<decltype(Evaluator::children)*>(nullptr));
  } else {
    return std::index_sequence<>{};
  }
}

template <std::size_t I, class Evaluator>
using child_t =
    std::remove_cvref_t<decltype(detail::item_at<I>(std::declval<const Evaluator&>().children))>;

template <std::size_t... I, class... T>
bool same_items(const indexed_pack<std::index_sequence<I...>, T...>& a,
                const indexed_pack<std::index_sequence<I...>, T...>& b);

// Whether two evaluators hold the same functions and scalars.
template <class Evaluator, std::size_t... I>
bool same_evaluator(const Evaluator& a, const Evaluator& b, std::index_sequence<I...> /*each*/) {
  if constexpr (requires { a.pieces; }) { // these two are mostly padding
    return detail::same_value(a.beyond, b.beyond) && detail::same_items(a.pieces, b.pieces);
  } else if constexpr (requires { a.steps; }) {
    return detail::same_value(a.extents, b.extents) && detail::same_value(a.steps, b.steps) &&
           detail::same_evaluator(a.source, b.source, children_of<decltype(a.source)>());
  } else if constexpr (sizeof...(I) == 0) {
    return detail::same_value(a, b);
  } else {
    return same_value(a.function, b.function) && // unqualified, so that a reducer can have its own
           (detail::same_evaluator(detail::item_at<I>(a.children), detail::item_at<I>(b.children),
                                   children_of<child_t<I, Evaluator>>()) &&
            ...);
  }
}

template <std::size_t... I, class... T>
bool same_items(const indexed_pack<std::index_sequence<I...>, T...>& a,
                const indexed_pack<std::index_sequence<I...>, T...>& b) {
  return (detail::same_evaluator(detail::item_at<I>(a), detail::item_at<I>(b), children_of<T>()) &&
          ...);
}

LAZULI_OUT_OF_LINE bool same_operands(const operand* a, const operand* b, index_t count) {
  bool same = true;
  for (; count > 0; --count, ++a, ++b) {
    same = same && a->data == b->data && a->first == b->first && a->size == b->size &&
           std::memcmp(a->strides, b->strides, sizeof(a->strides)) == 0;
  }
  return same;
}

template <class Shared, bool Unchecked = false>
class common_subtree_marker;

// Visits evaluators in the order in which a tile loads them. For a kernel that is Unchecked, it
// marks nothing and only checks what that takes for granted.
template <class... Shared, bool Unchecked>
class common_subtree_marker<type_list<Shared...>, Unchecked> {
public:
  template <class Evaluator>
  void visit(const Evaluator& subtree, operand* first, bool is_source = false) {
    visit(subtree, first, is_source, children_of<Evaluator>());
  }

  [[nodiscard]] bool all_equal() const { return all_equal_; }

private:
  template <class Evaluator>
  struct last_computed {
    const Evaluator* subtree = nullptr;
    const operand* first = nullptr;
  };

  // Whether the tile takes this subtree from its slot.
  template <class Evaluator>
  bool is_reused(const Evaluator& subtree, operand* first, bool is_source) {
    constexpr tree_facts facts = Evaluator::facts;
    last_computed<Evaluator>& last = slots_;
    const bool equal = last.subtree != nullptr &&
                       same_operands(last.first, first, facts.operands) &&
                       detail::same_evaluator(*last.subtree, subtree, children_of<Evaluator>());
    if (Unchecked ? last.subtree == nullptr || !(is_source || worth_sharing<Evaluator>) : !equal) {
      last = {&subtree, first};
      return false;
    }
    all_equal_ = all_equal_ && equal;
    for (int i = 0; i < facts.operands && !Unchecked; ++i) {
      first[i].use = role::unused;
      first->reused_cost = facts.cost;
    }
    return true;
  }

  template <class Evaluator, std::size_t... I>
  void visit(const Evaluator& subtree, operand* first, [[maybe_unused]] bool is_source,
             std::index_sequence<I...> /*each*/) {
    if constexpr (type_list<Shared...>::template count<Evaluator> > 0) {
      if (is_reused(subtree, first, is_source)) {
        return;
      }
    }
    if constexpr (requires { Evaluator::own_operands; }) {
      const auto& child = detail::item_at<0>(subtree.children);
      if (first->use == Evaluator::inlined_as) {
        visit(child, first + Evaluator::own_operands, first->use == role::shared);
      } else if (first->use == role::per_thread) { // at other positions, and so with other slots
        common_subtree_marker().visit(child, first + Evaluator::own_operands);
      }
    } else {
      ((visit(detail::item_at<I>(subtree.children), first, false,
              children_of<child_t<I, Evaluator>>()),
        first += child_t<I, Evaluator>::facts.operands),
       ...);
    }
  }

  bool all_equal_ = true;
  struct : last_computed<Shared>... { // NOLINT(misc-multiple-inheritance)
  } slots_;
};

template <class Root>
void mark_common_subtrees(const Root& root, operand* first) {
  if constexpr (has_common_subtrees<Root>) {
    common_subtree_marker<common_subtrees_t<Root>>().visit(root, first);
  }
}

} // namespace lazuli::detail
