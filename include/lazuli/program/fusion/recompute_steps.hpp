// A pass that repeats a step after a reduction, if its result is read on both sides. The two sides
// may be two kernels, and each can then keep the result in registers.
#pragma once

#include <lazuli/program/fusion/liveness.hpp>

#include <algorithm>
#include <optional>

namespace lazuli::detail {

// Whether a step would store the same just before a later one, and overwrite nothing else.
inline bool can_repeat(const sequence& in, const list_of<store_life>& lives, const store_life& own,
                       int before) {
  const program& step = in.steps[own.step];
  const auto disturbs = [&](const store_life& other) {
    const int region = region_of(in.steps[other.step].values[other.number]);
    const auto is_there = [&](const value& each) {
      return (each.op == operation::load || (each.op == operation::store && &other != &own)) &&
             region_of(each) == region;
    };
    return other.step >= own.step && other.step < before &&
           std::any_of(step.values.begin(), step.values.end(), is_there);
  };
  return step.reduced_axes == 0 && !checks_indices(step) &&
         std::none_of(lives.begin(), lives.end(), disturbs);
}

// Returns nothing if no step is to be repeated.
inline std::optional<sequence> with_recomputed_steps(const sequence& in) {
  const list_of<store_life> lives = lives_in(in);
  list_of<list_of<int>> repeated_before(in.steps.size());
  bool any = false;
  for (const store_life& each : lives) {
    const auto reduction = std::find_if(each.readers.begin(), each.readers.end(),
                                        [&](int step) { return in.steps[step].reduced_axes != 0; });
    if (each.outlasts || reduction == each.readers.end() ||
        in.steps[each.step].size() < in.steps[*reduction].size() / minor_step_ratio) {
      continue;
    }
    const auto next = std::upper_bound(reduction, each.readers.end(), *reduction);
    if (next != each.readers.end() && can_repeat(in, lives, each, *next)) {
      repeated_before[*next].push_back(each.step);
      any = true;
    }
  }
  if (!any) {
    return std::nullopt;
  }
  sequence made{{}, {}, in.regions};
  for (int step = 0; step < in.steps.count(); ++step) {
    repeated_before[step].push_back(step);
    for (const int each : repeated_before[step]) {
      made.steps.push_back(in.steps[each]);
      made.kinds.push_back(in.kinds[each]);
    }
  }
  return made;
}

} // namespace lazuli::detail
