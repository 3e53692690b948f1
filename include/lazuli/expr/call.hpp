// The node whose results come from a call to another library. Like a scan it is a terminal, placed
// in the dense array of its results, and runs before the tree around it.
#pragma once

#include <lazuli/base/layout.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstdint>
#include <utility>

namespace lazuli::detail {

// Trees that a traversal passes through as one. The call evaluates each as it needs.
template <class... Nodes>
struct call_operands {
  using space = common_space_t<typename Nodes::space...>;

  pack<Nodes...> children;
};

// Call has `value_type`, the shape `results`, and `run(target, report, operands...)`.
template <class Call, class Operands, int Rank>
struct call_node {
  using value_type = typename Call::value_type;
  using space = typename Operands::space;
  static constexpr int rank = Rank;

  struct evaluator {
    static constexpr tree_facts facts{.staged = 1};
  };

  Call function;
  Operands source;
  std::uint64_t origin; // the same for all copies of the node
  detail::layout<Rank> layout;

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] call_node<Call, Operands, To> with_layout(const detail::layout<To>& other) const {
    return {function, source, origin, other};
  }

  [[nodiscard]] auto results() const { return dense_layout(function.results); }
};

template <class Node>
inline constexpr bool is_call = false;

template <class Call, class Operands, int Rank>
inline constexpr bool is_call<call_node<Call, Operands, Rank>> = true;

template <class Call, class... Nodes>
auto make_call(const Call& function, Nodes... operands) {
  check_shape(function.results, sizeof(typename Call::value_type));
  return call_node<Call, call_operands<Nodes...>, decltype(function.results)::rank>{
      function, {{{std::move(operands)}...}}, next_origin(), dense_layout(function.results)};
}

} // namespace lazuli::detail
