// A statement without its types: the nodes of its evaluator in a list, each before its children.
// Recording one is the only step towards a generated kernel that is a template on the tree.
#pragma once

#include <lazuli/expr/batches.hpp>
#include <lazuli/expr/gather.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/piecewise.hpp>
#include <lazuli/expr/position.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/expr/scalar.hpp>
#include <lazuli/expr/scan.hpp>
#include <lazuli/program/symbol.hpp>

#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

namespace lazuli::detail {

enum class node_kind : std::uint8_t {
  output,
  leaf,
  position,
  scalar,
  call,
  draw,
  window,
  piecewise,  // its children are windows
  fetch,      // a window, and an index for each of its free axes
  flat_fetch, // a window, and one index for all of them
  check,      // an index; its operand is where a fault is reported
  reduce,     // a call that merges states, one that finishes them, and the source
  scan,       // such a call, the source, and for an exclusive one its initial value
  selection   // a mask and its values. Its operands are their count, and where they are packed
};

// Its pointers lead into the evaluator.
struct tape_node {
  node_kind kind;
  const symbol* type = nullptr;     // of its value
  const symbol* function = nullptr; // or the type of a scalar
  const void* state = nullptr;      // of that, or the identity of a reduction or a scan
  int count = 0; // of a window's free axes, a draw's values, or nested reductions
  const index_t* extents = nullptr; // of those axes, or of the axis that an index is for
  const index_t* steps = nullptr;   // `count` for each operand of a window's source
  int bounds = 0;                   // how many of a window's first operands are its coordinates
  int operand = 0;                  // its first entry in the table
  int end_operand = 0;
  int end = 0; // the node after its last descendant
};

// Axis 0 is the innermost.
struct loops {
  int rank;
  index_t extents[max_rank];
  unsigned reduced_axes;
  int operand; // the first of the reduction that they belong to
};

struct tape {
  const void* type; // of the evaluator
  const operand* table;
  loops outer;
  std::vector<loops> reductions; // all, to unroll; or none, and the table has the role of each
  std::vector<tape_node> nodes;
  int operands = 0;

  // Adds a node that takes this many operands before those of its children.
  [[gnu::noinline]] std::size_t open(const tape_node& node, int own_operands = 0) {
    nodes.push_back(node);
    nodes.back().operand = std::exchange(operands, operands + own_operands);
    close(nodes.size() - 1);
    return nodes.size() - 1;
  }

  [[gnu::noinline]] void close(std::size_t node) {
    nodes[node].end = static_cast<int>(nodes.size());
    nodes[node].end_operand = operands;
  }
};

// The overloads find each other through the type of the tape.
template <class T>
void record(tape& to, const leaf_evaluator<T>& /*leaf*/) {
  to.open({node_kind::leaf, element_symbol<T>}, 1);
}

inline void record(tape& to, const position_evaluator& /*position*/) {
  to.open({node_kind::position, symbol_of<index_t>}, 1);
}

template <class T>
void record(tape& to, const scalar_evaluator<T>& scalar) {
  to.open({node_kind::scalar, element_symbol<T>, element_symbol<T>, &scalar.value});
}

template <class T, class Generator>
void record(tape& to, const batch_evaluator<T, Generator>& draw) {
  to.open(
      {node_kind::draw, symbol_of<compute_t<T>>, symbol_of<Generator>, &draw.generate, draw.count},
      1);
}

template <class F>
inline constexpr node_kind kind_of_map = node_kind::call;

template <>
inline constexpr node_kind kind_of_map<fetch<axis_by_axis>> = node_kind::fetch;

template <int Rank>
inline constexpr node_kind kind_of_map<fetch<unravel<Rank>>> = node_kind::flat_fetch;

template <class T, class F, std::size_t... I, class... Children>
void record(tape& to,
            const map_evaluator<T, F, indexed_pack<std::index_sequence<I...>, Children...>>& map) {
  if constexpr (std::same_as<F, in_range>) {
    const auto at =
        to.open({node_kind::check, symbol_of<index_t>, nullptr, nullptr, 1, &map.function.extent});
    record(to, detail::item_at<0>(map.children));
    ++to.operands;
    to.close(at);
  } else if constexpr (is_scanned<F>) {
    const auto& scan = map.function.scan;
    const auto at = to.open({node_kind::scan, symbol_of<T>, nullptr, &map.function.identity});
    to.open({node_kind::call, symbol_of<T>, symbol_of<decltype(scan.merge)>, &scan.merge});
    record(to, detail::item_at<0>(map.children));
    if constexpr (decltype(F::scan)::exclusive) {
      to.open({node_kind::scalar, symbol_of<T>, symbol_of<T>, &scan.initial});
    }
    to.close(at);
  } else {
    const auto at = kind_of_map<F> == node_kind::call
                        ? to.open({node_kind::call, element_symbol<T>, symbol_of<F>, &map.function})
                        : to.open({kind_of_map<F>, element_symbol<T>});
    (record(to, detail::item_at<I>(map.children)), ...);
    to.close(at);
  }
}

template <class Source, int Free, bool Bounded>
void record(tape& to, const window_evaluator<Source, Free, Bounded>& window) {
  tape_node node{.kind = node_kind::window, .count = Free, .bounds = window.bounds};
  node.extents = window.extents.along;
  node.steps = reinterpret_cast<const index_t*>(&window.steps);
  const auto at = to.open(node, node.bounds);
  record(to, window.source);
  to.close(at);
}

template <class T, class Beyond, class... Pieces>
void record(tape& to, const piecewise_evaluator<T, Beyond, Pieces...>& whole) {
  const auto at =
      to.open({node_kind::piecewise, element_symbol<compute_t<T>>,
               std::same_as<Beyond, nothing_beyond> ? nullptr : symbol_of<Beyond>, &whole.beyond});
  detail::unpack(whole.pieces, [&](const Pieces&... piece) { (record(to, piece), ...); });
  to.close(at);
}

template <class T, class State, class Op, class Finish, class Child, int Reduced, int Kept>
void record(tape& to,
            const reduce_evaluator<T, reducer<State, Op, Finish>, Child, Reduced, Kept>& reduce) {
  const auto at = to.open({node_kind::reduce, element_symbol<T>, nullptr, &reduce.function.identity,
                           Child::facts.depth},
                          reduce.own_operands);
  to.open({node_kind::call, symbol_of<State>, symbol_of<Op>, &reduce.function.merge});
  to.open({node_kind::call, nullptr, symbol_of<Finish>, &reduce.function.finish});
  record(to, reduce.child());
  to.close(at);
}

template <class T, class Tree>
void record_output(tape& to, const Tree& tree) {
  const auto at = to.open({node_kind::output, element_symbol<T>}, 1);
  record(to, tree);
  to.close(at);
}

// T is the type of the destination, or void if the evaluator has outputs of its own.
template <class T, class Evaluator>
void record_statement(tape& to, const void* evaluator) {
  const auto& root = *static_cast<const Evaluator*>(evaluator);
  to.type = &type_tag<pack<T*, Evaluator>>;
  to.nodes.reserve(2 * Evaluator::facts.operands + 8);
  if constexpr (std::is_void_v<T>) {
    to.operands = 1;
    detail::unpack(root.children, [&]<class... Outputs>(const Outputs&... each) {
      (detail::record_output<typename Outputs::stored>(to, detail::item_at<0>(each.children)), ...);
    });
  } else {
    detail::record_output<T>(to, root);
  }
}

// The evaluator is a map of a mask and of values of the type T.
template <class T, class Evaluator>
void record_selection(tape& to, const void* evaluator) {
  const auto& root = *static_cast<const Evaluator*>(evaluator);
  to.type = &type_tag<pack<T**, Evaluator>>;
  const auto at = to.open({node_kind::selection, element_symbol<T>}, 2);
  record(to, detail::item_at<0>(root.children));
  record(to, detail::item_at<1>(root.children));
  to.close(at);
}

using tape_recorder = void (*)(tape& to, const void* evaluator);

} // namespace lazuli::detail
