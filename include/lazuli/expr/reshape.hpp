// The node that gives a tree another shape. Whether strides can express that is known only at run
// time, so a statement is compiled both ways: with the layouts rewritten, and as a gather.
#pragma once

#include <lazuli/base/rearrange.hpp>
#include <lazuli/expr/gather.hpp>
#include <lazuli/expr/position.hpp>
#include <lazuli/expr/traverse.hpp>

#include <utility>

namespace lazuli::detail {

template <class Source, class Plain>
struct reshape_node {
  using value_type = typename Source::value_type;
  using space = typename Source::space;
  static constexpr int rank = Plain::rank;

  struct evaluator {
    static constexpr tree_facts facts{.reshapes = 1};
  };

  Source source;
  detail::layout<rank> layout; // of the source's elements, numbered in C order
  Plain plain;                 // the source with its layouts rewritten, and no such node in it
  bool strided;                // whether that is right

  [[nodiscard]] const lazuli::shape<rank>& shape() const { return layout.shape; }

  template <class Change>
  [[nodiscard]] auto with_layouts(const Change& change) const {
    auto changed = detail::relayout(plain, shape(), change);
    return reshape_node<Source, decltype(changed)>{source, change(layout), std::move(changed),
                                                   strided};
  }
};

template <class Node>
inline constexpr bool is_reshape = false;

template <class Source, class Plain>
inline constexpr bool is_reshape<reshape_node<Source, Plain>> = true;

template <class Node>
concept has_reshapes = Node::evaluator::facts.reshapes > 0;

template <class Node>
bool is_strided(const Node& root) {
  bool all = true;
  detail::for_each_terminal(root, [&]<class Terminal>(const Terminal& node) {
    if constexpr (is_reshape<Terminal>) {
      all = all && node.strided;
    } else if constexpr (has_reshapes<Terminal>) {
      all = all && detail::is_strided(node.source);
    }
  });
  return all;
}

// The tree in one of its two forms.
template <bool Strided, class Node>
auto resolved(const Node& root) {
  if constexpr (!has_reshapes<Node>) {
    return root;
  } else if constexpr (is_reshape<Node> && Strided) {
    return root.plain;
  } else if constexpr (is_reshape<Node>) {
    return detail::at_flat_indices(detail::resolved<false>(root.source),
                                   position<Node::rank>{root.layout});
  } else if constexpr (has_source<Node>) {
    return root.with_source(detail::resolved<Strided>(root.source));
  } else {
    return detail::replace_terminals(
        root, [](const auto& node) { return detail::resolved<Strided>(node); },
        detail::child_indices(root));
  }
}

// Calls `use` with the trees in the better form that they all have.
template <class Use, class... Nodes>
void with_resolved(const Use& use, const Nodes&... trees) {
  if ((detail::is_strided(trees) && ...)) {
    use(detail::resolved<true>(trees)...);
  } else {
    use(detail::resolved<false>(trees)...);
  }
}

// The shape has the tree's size.
template <class Node, int Rank>
auto reshaped_tree(const Node& source, const shape<Rank>& extents) {
  bool strided = detail::is_strided(source);
  const auto change = [&](const auto& of) { return reshape_layout(of, extents, strided); };
  if constexpr (Node::rank <= 1) { // one axis can always be split
    return detail::relayout(source, change);
  } else {
    auto plain = detail::relayout(detail::resolved<true>(source), change);
    return reshape_node<Node, decltype(plain)>{source, dense_layout(extents), std::move(plain),
                                               strided};
  }
}

// For the tree of an array or a view: the array whose elements it rearranges.
template <class Node>
const auto& underlying(const Node& node) {
  if constexpr (is_reshape<Node>) {
    return detail::underlying(node.source);
  } else {
    return node;
  }
}

// And the tree as a leaf.
template <class Node>
const auto& as_leaf(const Node& node) {
  if constexpr (is_reshape<Node>) {
    if (const auto& from = detail::underlying(node); !node.strided) {
      fail<value_error>({"cannot reshape ", from.shape(), " with strides ", from.layout.strides,
                         " to a view of shape ", node.shape(), " without a copy; call lz::eval"});
    }
    return node.plain;
  } else {
    return node;
  }
}

// And a tree of the offset of each element from the array's base.
template <class Node>
auto offsets_of(const Node& node) {
  if constexpr (is_reshape<Node>) {
    return detail::at_flat_indices(detail::offsets_of(node.source),
                                   position<Node::rank>{node.layout});
  } else {
    return position<Node::rank>{node.layout};
  }
}

// And the offset of one element, from what the tree's own layout gives for it.
template <class Node>
index_t offset_from_base(const Node& node, index_t place) {
  if constexpr (is_reshape<Node>) {
    const auto& from = node.source.layout;
    index_t offset = from.offset;
    for (int axis = decltype(node.source)::rank - 1; axis >= 0; --axis) {
      offset += place % from.shape[axis] * from.strides[axis];
      place /= from.shape[axis];
    }
    return detail::offset_from_base(node.source, offset);
  } else {
    return place;
  }
}

} // namespace lazuli::detail
