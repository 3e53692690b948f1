// Statements with reductions, scans or calls. The last two run first, and the rest then reads their
// results.
#pragma once

#include <lazuli/base/rearrange.hpp>
#include <lazuli/eval/copying.hpp>
#include <lazuli/eval/outputs.hpp>
#include <lazuli/eval/reducing.hpp>
#include <lazuli/eval/scanning.hpp>
#include <lazuli/expr/call.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/expr/scan.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace lazuli::detail {

template <class Node>
void check_not_stale(const Node& root) {
  detail::for_each_terminal(root, []<class Terminal>(const Terminal& node) {
    if constexpr (is_reduction<Terminal>) {
      if (node.version != detail::version_of(node.source)) {
        fail<value_error>({"this reduction over shape ", node.source.shape(),
                           " is stale: an array that it reads has been written since it was made. "
                           "Keep its value with lz::eval, or make it again"});
      }
    }
    if constexpr (has_source<Terminal>) {
      detail::check_not_stale(node.source);
    }
  });
}

template <class Node>
inline constexpr bool runs_first = is_scan<Node> || is_call<Node>;

// Specialised for the trees around a call that its library can run as a whole. `run` returns false
// if this time it cannot.
template <class T, int Rank, class Node>
struct shortcut {
  template <class Target>
  static bool run(const Target& /*target*/, const Node& /*source*/, plan* /*report*/) {
    return false;
  }
};

// The same for the outputs of one statement that one call can write.
template <class... Assignments>
struct joint_call {
  static bool run(plan* /*report*/, const Assignments&... /*each*/) { return false; }
};

// Evaluates parts of a tree into temporaries, and puts leaves in their place.
template <class Space>
class LAZULI_PER_COMPILER stager {
public:
  stager(int device_id, plan* report) : device_id_(device_id), report_(report) {}

  // Replaces every scan and call, and the reductions too if asked.
  template <bool Reductions, class Node>
  auto staged(const Node& root) {
    constexpr tree_facts facts = Node::evaluator::facts;
    if constexpr (facts.staged == 0 && (!Reductions || facts.reductions == 0)) {
      return root;
    } else if constexpr (runs_first<Node> || (Reductions && is_reduction<Node>)) {
      return results_of(root).with_layout(root.layout);
    } else if constexpr (is_reduction<Node>) {
      return root.with_source(staged<false>(root.source));
    } else if constexpr (has_source<Node>) { // a window
      return root.with_source(staged<true>(root.source));
    } else {
      return detail::replace_terminals(
          root, [this](const auto& node) { return this->template staged<Reductions>(node); },
          detail::child_indices(root));
    }
  }

  template <class T, int Rank, class Node>
  void run(const leaf<T, Rank, Space>& target, const Node& node) {
    if constexpr (is_scan<Node>) {
      detail::run_scan<Node::flat>(target, node.function, staged<true>(node.source), node.axis,
                                   report_);
    } else {
      detail::unpack(node.source.children, [&, this](const auto&... each) {
        node.function.run(target, report_, each...);
      });
    }
  }

private:
  template <class Node>
  auto results_of(const Node& node) {
    using T = typename Node::value_type;
    const auto dense = node.results();
    using results = leaf<T, decltype(dense.shape)::rank, Space>;
    if constexpr (runs_first<Node>) {
      for (const auto& [origin, storage] : done_) {
        if (origin == node.origin) {
          return results{storage, storage ? static_cast<T*>(storage->memory()) : nullptr, dense};
        }
      }
    }
    results made = stage<T, Space>(dense, device_id_, report_,
                                   "the results of one step are used by a later one");
    if constexpr (runs_first<Node>) {
      run(made, node);
      done_.emplace_back(node.origin, made.storage);
    } else {
      detail::assign(made, node.with_layout(dense), report_);
    }
    return made;
  }

  int device_id_;
  plan* report_;
  std::vector<std::pair<std::uint64_t, shared_buffer>> done_;
};

// Runs the reductions, scans, calls and copies of some trees, and calls `use` with the trees that
// read their results.
template <class Space, class Use, class... Nodes>
void with_staged_on(int device_id, plan* report, const Use& use, const Nodes&... trees) {
  copy_stager<Space> copies(device_id, report);
  stager<Space> steps(device_id, report);
  detail::with_resolved(
      [&](const auto&... forms) {
        (detail::check_not_stale(forms), ...);
        use(steps.template staged<true>(copies.in_place_of(forms))...);
      },
      trees...);
}

template <class Space>
struct deferred {
  template <class T, int Rank, class Node>
  LAZULI_PER_COMPILER static void assign(const leaf<T, Rank, Space>& target, const Node& source,
                                         plan* report) {
    detail::check_not_stale(source);
    [[maybe_unused]] const int device_id =
        common_device(target.device_id(), detail::device_of(source));
    if constexpr (std::same_as<Space, device> && Node::evaluator::facts.staged > 0) {
      if (detail::try_with_scans(target, source, report)) {
        return;
      }
    }
    if constexpr (runs_first<Node> && std::same_as<T, typename Node::value_type>) {
      if constexpr (decltype(source.results().shape)::rank == Rank && Node::rank == Rank) {
        unsigned flipped = 0;
        for (int axis = 0; axis < Rank; ++axis) {
          flipped |= source.layout.strides[axis] < 0 ? 1U << axis : 0;
        }
        if (detail::fills(source.with_layout(flip_layout(source.layout, flipped)),
                          target.shape())) {
          stager<Space>(device_id, report)
              .run(target.with_layout(flip_layout(target.layout, flipped)), source);
          return;
        }
      }
    }
    if (!shortcut<T, Rank, Node>::run(target, source, report)) {
      assign_outputs(report, detail::make_assignment(target, source));
    }
  }

  template <class... Assignments>
  LAZULI_PER_COMPILER static void assign_outputs(plan* report, const Assignments&... each) {
    (detail::check_not_stale(each.source), ...);
    stager<Space> scans(detail::check_assignments(each...), report);
    if constexpr (sizeof...(Assignments) > 1) {
      if (joint_call<Assignments...>::run(report, each...)) {
        return;
      }
    }
    run(report, detail::make_assignment(each.target,
                                        for_target<typename Assignments::target_type::value_type>(
                                            scans.template staged<false>(each.source)))...);
  }

private:
  // A reduction that is a whole right side gives the destination's type, and so can write to it.
  template <class T, class Node>
  static auto for_target(const Node& node) {
    if constexpr (is_reduction<Node> && !std::same_as<T, typename Node::value_type>) {
      return node.template with_source<T>(node.source);
    } else {
      return node;
    }
  }

  template <class... Assignments>
  LAZULI_PER_COMPILER static void run(plan* report, const Assignments&... each) {
    if constexpr ((is_deferred<typename Assignments::node_type> || ...)) {
      detail::assign_with_reductions<Space>(report, each...);
    } else if constexpr (sizeof...(Assignments) == 1) {
      detail::assign(each.target..., each.source..., report);
    } else {
      detail::assign_outputs<Space>(report, each...);
    }
  }
};

} // namespace lazuli::detail
