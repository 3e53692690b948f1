// Several assignments as one statement: lowers them into one table for the planner.
#pragma once

#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/copying.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/plan/compound.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace lazuli::detail {

template <class Node>
inline constexpr bool is_reduction = false;

// Scans are maps in the tree only for a generated kernel that runs at once.
template <class Target, class Node, bool HasScans = false>
struct assignment {
  static constexpr bool has_scans = HasScans;
  using target_type = Target;
  using node_type = Node;
  using evaluator =
      output_evaluator<typename Target::value_type, typename Node::evaluator, is_reduction<Node>>;

  const Target& target;
  const Node& source;
};

template <class Target, class Node>
assignment<Target, Node> make_assignment(const Target& target, const Node& source) {
  return {target, source};
}

// Checks shapes and devices, and returns the device.
template <class... Assignments>
int check_assignments(const Assignments&... each) {
  (check_broadcast(each.source.shape(), each.target.shape()), ...);
  int id = no_device;
  ((id = common_device(common_device(id, each.target.device_id()), detail::device_of(each.source))),
   ...);
  return id;
}

template <class Space, class... Assignments>
class LAZULI_PER_COMPILER lowered {
public:
  using evaluator_type = outputs_evaluator<typename Assignments::evaluator...>;

  explicit lowered(plan* report, const Assignments&... each)
      : device_id_(detail::check_assignments(each...)),
        lazy_(can_be_recorded<Space, typename Assignments::node_type...> && !has_scans &&
                  report == nullptr,
              device_id_),
        evaluator{{{lower(each)}...}}, work{{table_, table_ + count},
                                            launched_,
                                            {outputs_, outputs_ + sizeof...(Assignments)},
                                            {elementwise(), &evaluator},
                                            {allocate<Space>, device_id_, report}} {
    table_[0] = {};
  }

  lowered(const lowered&) = delete;
  lowered& operator=(const lowered&) = delete;
  ~lowered() = default;

private:
  static constexpr int count = 1 + evaluator_type::facts.operands;
  static constexpr bool has_scans = (Assignments::has_scans || ...);

  static constexpr runner elementwise() {
    if constexpr (has_scans || (Assignments::evaluator::bare && ...)) {
      return nullptr;
    } else {
      constexpr int rank = most(Assignments::target_type::rank...);
      return backend<Space>::template run<void, rank, count, evaluator_type>;
    }
  }

  template <class Assignment>
  typename Assignment::evaluator lower(const Assignment& one) {
    using target = typename Assignment::target_type;
    using result = typename Assignment::evaluator;
    operand* first = next_;
    one.target.lower(next_);
    first->use = role::written;
    *next_output_++ = {make_nest(one.target.shape(), {first, first + result::facts.operands}),
                       copy_routine<typename target::value_type, target::rank, Space>(),
                       result::bare,
                       result::facts.reductions > 0,
                       output::state::pending,
                       {},
                       {}};
    return {{{one.source.lower(next_)}}};
  }

  int device_id_;
  recorded_statement lazy_;
  operand table_[count];
  operand launched_[count];
  output outputs_[sizeof...(Assignments)];
  operand* next_ = table_ + 1;
  output* next_output_ = outputs_;

public:
  const evaluator_type evaluator;
  const compound work;
};

template <class Space, class... Assignments>
LAZULI_PER_COMPILER void assign_outputs(plan* report, const Assignments&... each) {
  if constexpr (!(check_statement<typename Assignments::target_type::value_type,
                                  Assignments::target_type::rank, Space,
                                  typename Assignments::node_type>() &&
                  ...)) {
  } else if constexpr ((has_reshapes<typename Assignments::node_type> || ...)) {
    detail::with_resolved(
        [&](const auto&... trees) {
          detail::assign_outputs<Space>(report, detail::make_assignment(each.target, trees)...);
        },
        each.source...);
  } else if constexpr ((has_copies<typename Assignments::node_type> || ...)) {
    copy_stager<Space> copies(detail::check_assignments(each...), report);
    detail::assign_outputs<Space>(
        report, detail::make_assignment(each.target, copies.in_place_of(each.source))...);
  } else if constexpr ((is_deferred<typename Assignments::node_type> || ...)) {
    deferred<Space>::assign_outputs(report, each...);
  } else {
    lowered<Space, Assignments...> statement(report, each...);
    detail::run_in(statement.work.where, elementwise_range, [&] { run_outputs(statement.work); });
  }
}

} // namespace lazuli::detail
