// Runs a recurrence, which to a tree is a call. Each part of a tuple is a call of its own, and a
// statement that takes several runs them as one.
#pragma once

#include <lazuli/backend/cuda/prebuilt/recurrence.hpp>
#include <lazuli/backend/host/recurrence.hpp>
#include <lazuli/eval/arrivals.hpp>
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

  // Returns false, and writes nothing, if a destination overlaps an operand other than in step.
  template <class Space, std::size_t... Parts, class Initial, class Items, class... Targets>
  LAZULI_PER_COMPILER bool try_to_run(std::index_sequence<Parts...> /*parts*/, plan* report,
                                      const Initial& initial, const Items& items,
                                      const Targets&... targets) const {
    int id = common_device(detail::device_of(initial), detail::device_of(items));
    ((id = common_device(id, targets.device_id())), ...);
    bool has_run = true;
    detail::with_staged_on<Space>(
        id, report,
        [&, this]<class Start, class Each>(const Start& start, const Each& each) {
          using lines_type = recurrence_lines<Rank, F, State, typename Start::evaluator,
                                              typename Each::evaluator, Parts...>;
          operand table[lines_type::operands];
          operand* next = table;
          ((targets.lower(next), next[-1].use = role::written), ...);
          lines_type lines{function, start.lower(next), each.lower(next)};
          const loop_nest nest = make_nest(each.shape(), {table, next});
          has_run = !has_hazards(nest, lines_type::outputs);
          const setting where{allocate<Space>, id, report};
          if (has_run && nest.size() > 0) {
            detail::run_in(where, "lazuli: recurrence", [&, this] {
              use_operands(where, nest.operands);
              const bool are_rows = detail::lay_lines(nest, Rank - 1 - axis, lines);
              detail::take_kernel_step(report, "recurrence", "each line takes its steps in order",
                                       nest, [&] { run_lines(lines, are_rows, Space{}); });
            });
          }
        },
        initial, items);
    return has_run;
  }

private:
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
    if (!step.template try_to_run<Space>(std::index_sequence<Part>{}, report, initial, items,
                                         target)) {
      const auto held = stage<value_type, Space>(dense_layout(results), target.device_id(), report,
                                                 overlap_reason);
      step.template try_to_run<Space>(std::index_sequence<Part>{}, report, initial, items, held);
      detail::assign(target, held, report);
    }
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
    return detail::fills(first.source, first.target.shape()) &&
           ((rest.source.function.step.origin == step.origin &&
             detail::fills(rest.source, rest.target.shape())) &&
            ...) &&
           step.template try_to_run<typename First::target_type::space>(
               std::index_sequence<decltype(First::node_type::function)::part,
                                   decltype(Rest::node_type::function)::part...>{},
               report, detail::item_at<0>(operands), detail::item_at<1>(operands), first.target,
               rest.target...);
  }
};

} // namespace lazuli::detail
