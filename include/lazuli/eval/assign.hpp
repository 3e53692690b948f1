// `destination = tree`: lowers the tree and hands it to the planner.
#pragma once

#include <lazuli/backend/cuda/backend.hpp>
#include <lazuli/backend/host/backend.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/expr/reshape.hpp>
#include <lazuli/expr/traverse.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/statement.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli::detail {

template <class Node>
inline constexpr bool is_deferred =
    Node::evaluator::facts.reductions + Node::evaluator::facts.staged > 0;

template <class Space, class... Nodes>
inline constexpr bool can_be_recorded =
    std::same_as<Space, device> && ((Nodes::evaluator::facts.unportable == 0) && ...);

// Whether this file can compile what has no generated kernel.
template <class Space>
constexpr bool check_prebuilt() {
  constexpr bool can = std::same_as<Space, host> || compiles_kernels;
  static_assert(can, "lazuli: on the device, a function of your own, put, scatter_add "
                     "or an algorithm needs a prebuilt kernel; compile this file with nvcc");
  return can;
}

// Gives one message for the first thing that is wrong.
template <class T, int Rank, class Space, class Node>
constexpr bool check_statement() {
  if constexpr (!std::same_as<typename Node::space, Space> &&
                !std::same_as<typename Node::space, any_space>) {
    static_assert(never<Node>, "lazuli: the two sides of this assignment are in different spaces; "
                               "write `destination = lz::copy(source)`");
  } else if constexpr (std::same_as<Space, device> && !compiles_kernels &&
                       Node::evaluator::facts.unportable > 0) {
    return check_prebuilt<Space>();
  } else if constexpr (Node::rank > Rank) {
    static_assert(never<Node>, "lazuli: the right side has a higher rank than the destination");
  } else {
    return check_assignable<T, typename Node::value_type>();
  }
  return false;
}

template <class Leaf>
operand operand_of(const Leaf& elements, role use = role::read) {
  operand entry;
  operand* next = &entry;
  elements.lower(next);
  entry.use = use;
  return entry;
}

// Refuses a destination whose elements overlap, before any work is done for it.
template <class Target>
void check_target(const Target& target) {
  operand entry = detail::operand_of(target);
  check_destination_of(make_nest(target.shape(), {&entry, &entry + 1}));
}

// Runs statements with reductions or scans. It is defined with them, so core.hpp needs no CUB.
template <class Space>
struct deferred;

// Runs the copies within a tree, which may in turn assign. See copying.hpp.
template <class Space>
class copy_stager;

template <class T>
inline constexpr leaf_evaluator<T> plain_copy{};

template <class T, int Rank, class Space>
LAZULI_PER_COMPILER constexpr routine copy_routine() {
  return {backend<Space>::template run<T, Rank, 2, leaf_evaluator<T>>, &plain_copy<T>};
}

// The source broadcasts to the destination's shape.
template <class T, int Rank, class Space, class Node>
LAZULI_PER_COMPILER void assign(const leaf<T, Rank, Space>& target, const Node& source,
                                plan* report = nullptr) {
  if constexpr (!check_statement<T, Rank, Space, Node>()) {
  } else if constexpr (has_reshapes<Node>) {
    if constexpr (is_reshape<Node> && Node::rank == Rank) {
      // What strides cannot do to the source, they may do to the destination.
      bool possible = !source.strided && target.shape() == source.shape() &&
                      target.size() == size_of(source.source.shape()) &&
                      is_contiguous(source.layout);
      const auto back = possible ? reshape_layout(target.layout, source.source.shape(), possible)
                                 : layout<decltype(source.source)::rank>{};
      if (possible) {
        detail::assign(target.with_layout(back), source.source, report);
        return;
      }
    }
    detail::with_resolved([&](const auto& tree) { detail::assign(target, tree, report); }, source);
  } else if constexpr (has_copies<Node>) {
    check_broadcast(source.shape(), target.shape());
    copy_stager<Space> copies(common_device(target.device_id(), detail::device_of(source)), report);
    detail::assign(target, copies.in_place_of(source), report);
  } else if constexpr (is_deferred<Node>) {
    deferred<Space>::assign(target, source, report);
  } else {
    check_broadcast(source.shape(), target.shape());
    const int device_id = common_device(target.device_id(), detail::device_of(source));

    const recorded_statement lazy(can_be_recorded<Space, Node> && report == nullptr, device_id);
    constexpr int count = 1 + Node::evaluator::facts.operands;
    operand table[count];
    operand* next = table;
    target.lower(next);
    table[0].use = role::written;
    auto evaluator = source.lower(next);
    statement work{make_nest(target.shape(), {table, next}),
                   {backend<Space>::template run<T, Rank, count, decltype(evaluator)>, &evaluator},
                   copy_routine<T, Rank, Space>(),
                   {allocate<Space>, device_id, report}};
    submit(work);
  }
}

// In a lazy_scope, the copy of one dense block to another is a statement like any other.
template <class T>
bool try_to_record_copy(const leaf<T, 1, device>& to, const leaf<T, 1, device>& from) {
  const recorded_statement lazy(to.size() > 0, to.device_id());
  if (!is_being_recorded()) {
    return false;
  }
  operand table[] = {detail::operand_of(to, role::written), detail::operand_of(from)};
  const loop_nest nest = make_nest(to.shape(), {table, table + 2});
  use_operands({allocate<device>, to.device_id(), nullptr}, nest.operands);
  return try_generated(nest, record_statement<T, leaf_evaluator<T>>, &plain_copy<T>, true, nullptr);
}

// Storage for an array that the statement may not keep. `explain` gets a leaf with no memory.
template <class T, class Space, int Rank>
leaf<T, Rank, Space> stage(const layout<Rank>& dense, int device_id, plan* report,
                           const char* reason) {
  leaf<T, Rank, Space> made{{}, nullptr, dense};
  detail::take_step(
      report, [&] { return temporary_step(reason, size_of(dense.shape) * index_t{sizeof(T)}); },
      [&] { made = allocate_leaf<T, Space>(dense, device_id); });
  return made;
}

} // namespace lazuli::detail
