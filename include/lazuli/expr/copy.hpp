// The node that brings the values of a tree into whichever space the statement runs in. It always
// runs before the tree around it, and indexing it indexes its source.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstdint>
#include <utility>

namespace lazuli::detail {

// A flat source is a container: as a whole right side, it fills any shape of its size.
template <class Source, bool Flat = false>
struct LAZULI_PER_COMPILER copy_node {
  using value_type = typename Source::value_type;
  using space = any_space;
  static constexpr int rank = Source::rank;
  static constexpr bool flat = Flat;

  struct evaluator {
    static constexpr tree_facts facts{.copies = 1};
  };

  Source source;
  std::uint64_t origin = next_origin(); // the same for all copies of the node
  bool waits = true;                    // for the device, if either side is on the host

  [[nodiscard]] const lazuli::shape<rank>& shape() const { return source.shape(); }

  template <class Other>
  [[nodiscard]] static copy_node<Other> with_source(Other other) {
    return {std::move(other)};
  }
};

template <class Node>
inline constexpr bool is_copy = false;

template <class Source, bool Flat>
inline constexpr bool is_copy<copy_node<Source, Flat>> = true;

template <class Node>
inline constexpr bool has_copies = Node::evaluator::facts.copies > 0;

} // namespace lazuli::detail
