// Runs a recurrence, which to a tree is a call. Each part of a tuple is a call of its own, and a
// statement that takes several runs them as one.
#pragma once

#include <lazuli/backend/cuda/prebuilt/recurrence.hpp>
#include <lazuli/backend/host/recurrence.hpp>
#include <lazuli/eval/copying.hpp>
#include <lazuli/eval/deferred.hpp>
#include <lazuli/plan/axis_order.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// The nest has the first destination first. Returns whether each line lies closer together in that
// than neighbouring lines do.
template <class Lines>
bool lay_lines(const loop_nest& nest, int along, Lines& lines) {
  const axis_order by_spacing(nest, nest.destination());
  int order[max_rank]{};
  const auto others = static_cast<int>(
      std::remove_copy(by_spacing.begin(), by_spacing.end(), order, along) - order);
  lines.length = nest.extents[along];
  lines.count = nest.size() / lines.length;
  for (int entry = 0; const operand& each : nest.operands) {
    const index_t unit = larger(each.size, 1);
    lines.firsts[entry] = each.in_memory() ? address_of(each) : each.first;
    lines.steps[entry] = {{each.strides[along] * unit}};
    for (int i = 0; i < smaller(others, Lines::across); ++i) {
      lines.extents[i] = make_wide_divisor(nest.extents[order[i]]);
      lines.strides[entry][i] = each.strides[order[i]] * unit;
    }
    ++entry;
  }
  return by_spacing.axes[0] == along;
}

template <class F, class State, int Rank>
struct recurrence_step {
  F function;
  int axis;
  std::uint64_t origin; // the same for all parts

  template <class Space, std::size_t... Parts, class Initial, class Items, class... Targets>
  LAZULI_PER_COMPILER void run(std::index_sequence<Parts...> parts, plan* report,
                               const Initial& initial, const Items& items,
                               const Targets&... targets) const {
    int id = common_device(detail::device_of(initial), detail::device_of(items));
    ((id = common_device(id, targets.device_id())), ...);
    const setting where{allocate<Space>, id, report};
    const auto run_staged = [&, this](const auto& start, const auto& each) {
      if (!this->template try_to_run<Space>(parts, where, start, each, targets...)) {
        this->template run_through<Space>(
            parts, where, start, each,
            detail::make_assignment(
                targets, stage<typename Targets::value_type, Space>(
                             dense_layout(targets.shape()), id, report, overlap_reason))...);
      }
    };
    if constexpr (check_prebuilt<Space>()) {
      detail::with_staged_on<Space>(id, report, run_staged, initial, items);
    }
  }

private:
  // Writes the sources of the `copies`, which are temporaries, and then makes those copies.
  template <class Space, class Parts, class Initial, class Items, class... Copies>
  LAZULI_PER_COMPILER void run_through(Parts parts, const setting& where, const Initial& initial,
                                       const Items& items, const Copies&... copies) const {
    static_cast<void>(try_to_run<Space>(parts, where, initial, items, copies.source...));
    if constexpr (sizeof...(Copies) == 1) {
      detail::assign(copies.target..., copies.source..., where.report);
    } else {
      detail::assign_outputs<Space>(where.report, copies...);
    }
  }

  // Returns false, and writes nothing, if a destination overlaps an operand other than in step.
  template <class Space, std::size_t... Parts, class Initial, class Items, class... Targets>
  [[nodiscard]] LAZULI_PER_COMPILER bool
  try_to_run(std::index_sequence<Parts...> /*parts*/, const setting& where, const Initial& initial,
             const Items& items, const Targets&... targets) const {
    using lines_type = recurrence_lines<Rank, F, State, typename Initial::evaluator,
                                        typename Items::evaluator, Parts...>;
    operand table[lines_type::operands];
    operand* next = table;
    ((targets.lower(next), next[-1].use = role::written), ...);
    lines_type lines{function, initial.lower(next), items.lower(next)};
    const loop_nest nest = make_nest(items.shape(), {table, next});
    if (has_hazards(nest, lines_type::outputs)) {
      return false;
    }
    if (nest.size() > 0) {
      detail::run_in(where, "lazuli: recurrence", [&, this] {
        use_operands(where, nest.operands);
        const bool are_rows = detail::lay_lines(nest, Rank - 1 - axis, lines);
        detail::take_kernel_step(where.report, "recurrence", "each line takes its steps in order",
                                 nest, [&] { run_lines(lines, are_rows, Space{}); });
      });
    }
    return true;
  }

  // Outputs come first in the table, so each pair of entries is looked at once.
  static bool has_hazards(const loop_nest& nest, int outputs) {
    for (int output = 0; output < outputs && nest.size() > 0; ++output) {
      loop_nest own = nest;
      own.operands.first += output;
      check_destination_of(own);
      for (const operand& other : own.sources()) {
        if (other.use == role::written ? overlaps(own, own, other) : is_hazard(own, other)) {
          return true;
        }
      }
    }
    return false;
  }
};

template <class F, class State, int Rank, std::size_t Part>
struct recurrence_part {
  using value_type = decltype(detail::part_of_state<Part>(std::declval<State>()));
  static constexpr std::size_t part = Part;

  recurrence_step<F, State, Rank> step;
  shape<Rank> results;

  template <class Space, class Initial, class Items>
  LAZULI_PER_COMPILER void run(const leaf<value_type, Rank, Space>& target, plan* report,
                               const Initial& initial, const Items& items) const {
    step.template run<Space>(std::index_sequence<Part>{}, report, initial, items, target);
  }
};

template <class Assignment, class Step, class Operands>
concept stores_part_of =
    std::same_as<decltype(Assignment::node_type::function.step), Step> &&
    std::same_as<decltype(Assignment::node_type::source), Operands> &&
    std::same_as<typename Assignment::node_type::value_type,
                 typename Assignment::target_type::value_type> &&
    Assignment::target_type::rank == decltype(Assignment::node_type::function.results)::rank;

template <class First, class... Rest>
  requires(stores_part_of<First, decltype(First::node_type::function.step),
                          decltype(First::node_type::source)> &&
           ... &&
           stores_part_of<Rest, decltype(First::node_type::function.step),
                          decltype(First::node_type::source)>)
struct joint_call<First, Rest...> {
  LAZULI_PER_COMPILER static bool run(plan* report, const First& first, const Rest&... rest) {
    const auto& step = first.source.function.step;
    const auto& operands = first.source.source.children;
    const bool are_whole_parts = detail::fills(first.source, first.target.shape()) &&
                                 ((rest.source.function.step.origin == step.origin &&
                                   detail::fills(rest.source, rest.target.shape())) &&
                                  ...);
    if (are_whole_parts) {
      step.template run<typename First::target_type::space>(
          std::index_sequence<decltype(First::node_type::function)::part,
                              decltype(Rest::node_type::function)::part...>{},
          report, detail::item_at<0>(operands), detail::item_at<1>(operands), first.target,
          rest.target...);
    }
    return are_whole_parts;
  }
};

} // namespace lazuli::detail
