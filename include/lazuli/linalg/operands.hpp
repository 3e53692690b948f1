// What the calls to other libraries have in common: operands that are used where they lie.
#pragma once

#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/deferred.hpp>
#include <lazuli/expr/reshape.hpp>
#include <lazuli/plan/overlap.hpp>

#include <concepts>

namespace lazuli::detail {

// Null unless the tree is an array of just this type.
template <class Leaf, class Node>
const Leaf* array_in(const Node& node) {
  if constexpr (std::same_as<Node, Leaf>) {
    return &node;
  } else if constexpr (is_reshape<Node>) {
    return node.strided ? detail::array_in<Leaf>(node.plain) : nullptr;
  } else {
    return nullptr;
  }
}

// Neither is empty.
template <class Target, class Source>
bool share_memory(const Target& target, const Source& source) {
  operand both[] = {detail::operand_of(target), detail::operand_of(source)};
  return overlaps(make_nest(target.shape(), {both, both + 1}),
                  make_nest(source.shape(), {both + 1, both + 2}), both[1]);
}

} // namespace lazuli::detail
