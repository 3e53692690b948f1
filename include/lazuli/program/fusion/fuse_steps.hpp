// Makes one program of several steps. Its loops are a frame, in which each store that must be kept
// has a place. If it reads a region at other positions than it writes it, as two sweeps of a
// stencil do, the stores go to a shadow of that region, and new steps copy them back.
#pragma once

#include <lazuli/program/fusion/forward_stores.hpp>
#include <lazuli/program/simplify_loops.hpp>

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

namespace lazuli::detail {

struct fusion {
  enum class outcome : std::uint8_t { made, impossible, impossible_with_more };

  struct copy_back {
    int store; // among all those of the steps
    program step;
  };

  outcome result;
  // NOLINTBEGIN(readability-redundant-member-init): lists of members leave these out
  program whole{};
  list_of<int> shadowed{}; // regions; their shadows are to follow all regions so far, in this order
  list_of<copy_back> copies{};
  // NOLINTEND(readability-redundant-member-init)
};

class step_fuser {
public:
  // `kept` has a flag for each store of the steps.
  static fusion run(const list_of<const program*>& steps, list_of<int> kept,
                    const list_of<region>& regions) {
    if (steps.count() == 1) {
      return {fusion::outcome::made, without_dead_stores(*steps[0], kept)};
    }
    step_fuser work(steps, regions);
    if (!work.can_forward()) {
      return {fusion::outcome::impossible_with_more};
    }
    work.choose_outputs(kept);
    if (work.outputs_.empty() ||
        !(work.reduction_ != nullptr ? work.place_in_reduction() : work.place_in_frame()) ||
        !work.evaluate_outputs()) {
      return {fusion::outcome::impossible};
    }
    return work.values_.has_failed() ? fusion{fusion::outcome::impossible_with_more}
                                     : work.finish();
  }

private:
  // A store that is kept, or one of a step that has to check its indices.
  struct output {
    int store;
    bool is_written;
    int evaluation = no_value;
    value made{operation::store};
  };

  // A store may lie at most this many positions off the largest, to keep its place in its array.
  static constexpr index_t max_shift = 16;

  step_fuser(const list_of<const program*>& steps, const list_of<region>& regions)
      : steps_(steps), regions_(regions), values_(steps, regions) {
    for (const program* step : steps) {
      reduction_ = step->reduced_axes != 0 ? step : reduction_;
    }
  }

  static program without_dead_stores(program step, const list_of<int>& kept) {
    const bool has_any = std::find(kept.begin(), kept.end(), 1) != kept.end();
    for (int store = 0; value& each : step.values) {
      if (each.op == operation::store && kept[store++] == 0 && has_any && step.reduced_axes == 0) {
        each = {operation::same, nullptr, {each.arguments[0]}};
      }
    }
    return step;
  }

  [[nodiscard]] const step_store& store_of(const output& each) const {
    return values_.stores.all[each.store];
  }
  [[nodiscard]] const program& step_of(const output& each) const {
    return *steps_[store_of(each).step];
  }
  [[nodiscard]] bool is_of_reduction(const output& each) const {
    return step_of(each).reduced_axes != 0;
  }

  // All reductions must take the same rows.
  [[nodiscard]] bool can_forward() const {
    const auto fits = [this](const step_store& each) {
      const program& step = *steps_[each.step];
      if (step.reduced_axes == 0) {
        return each.box.is_regular();
      }
      return step.reduced_axes == reduction_->reduced_axes && step.rank == reduction_->rank &&
             std::equal(step.extents, step.extents + max_rank, reduction_->extents) &&
             (each.box.is_regular() || each.step + 1 == steps_.count());
    };
    return !values_.has_failed() &&
           std::all_of(values_.stores.all.begin(), values_.stores.all.end(), fits);
  }

  // The largest comes first, since the kernel's loops follow its first store.
  void choose_outputs(list_of<int>& kept) {
    const bool has_any = std::find(kept.begin(), kept.end(), 1) != kept.end();
    for (int store = 0; store < kept.count(); ++store) {
      const program& step = *steps_[values_.stores.all[store].step];
      if (kept[store] != 0 || checks_indices(step)) {
        outputs_.push_back({store, kept[store] != 0 || !has_any});
      }
    }
    const auto rank_of_output = [this](const output& each) {
      return std::tuple(!each.is_written, -step_of(each).size(), each.store);
    };
    std::sort(outputs_.begin(), outputs_.end(), [&](const output& a, const output& b) {
      return rank_of_output(a) < rank_of_output(b);
    });
  }

  void take_loops_of(const program& step) {
    values_.made = step;
    values_.made.values.clear();
  }

  // Empty if it has no place. One of the same rank keeps its distance from the largest if that is
  // small.
  [[nodiscard]] list_of<index_map> position_of(const output& each) const {
    const program& step = step_of(each);
    const program& frame = values_.made;
    list_of<index_map> position = all_axes(step.rank);
    if (step.rank == frame.rank) {
      index_t own[max_rank]{};
      index_t first[max_rank]{};
      store_of(each).box.find_corner(own);
      store_of(outputs_[0]).box.find_corner(first);
      for (int axis = 0; axis < step.rank; ++axis) {
        const index_t shift = own[axis] - first[axis];
        const index_t slack = smaller(max_shift, frame.extents[axis] / 4);
        position[axis].offset =
            shift >= -slack && shift + step.extents[axis] <= frame.extents[axis] + slack ? -shift
                                                                                         : 0;
      }
      return position;
    }
    for (int axis = 0, next = 0; axis < step.rank; ++axis) {
      while (next < frame.rank && frame.extents[next] + max_shift < step.extents[axis]) {
        ++next;
      }
      if (next == frame.rank) {
        return {};
      }
      position[axis] = index_map::of_axis(next++);
    }
    return position;
  }

  bool place_in_frame() {
    take_loops_of(step_of(outputs_[0]));
    program& frame = values_.made;
    list_of<list_of<index_map>> positions;
    reach hull[max_rank];
    for (const output& each : outputs_) {
      const list_of<index_map>& position = positions.emplace_back(position_of(each));
      if (position.empty()) {
        return false;
      }
      for (int own = 0; own < position.count(); ++own) {
        reach& along = hull[std::countr_zero(axes_of(position[own]))];
        along = {smaller(along.low, -position[own].offset),
                 larger(along.high, step_of(each).extents[own] - position[own].offset)};
      }
    }
    for (int axis = 0; axis < frame.rank; ++axis) {
      frame.extents[axis] = hull[axis].high - hull[axis].low;
    }
    for (int i = 0; i < outputs_.count(); ++i) {
      for (index_map& coordinate : positions[i]) {
        coordinate.offset += hull[std::countr_zero(axes_of(coordinate))].low;
      }
      outputs_[i].evaluation = values_.evaluation_of(store_of(outputs_[i]).step, positions[i]);
    }
    return frame.size() <= 2 * step_of(outputs_[0]).size();
  }

  // Whether each position of the frame, or each of its rows, is one position of the step, and each
  // of those comes once.
  [[nodiscard]] bool fills_frame(const program& step, const list_of<index_map>& position) const {
    const program& frame = values_.made;
    unsigned taken = 0;
    for (int own = 0; own < position.count(); ++own) {
      const int axis = std::countr_zero(axes_of(position[own]) | 1U << (max_rank - 1));
      if (step.extents[own] == 1
              ? position[own] != index_map{}
              : position[own] != index_map::of_axis(axis) || has_axis(taken, axis) ||
                    frame.extents[axis] != step.extents[own]) {
        return false;
      }
      taken |= step.extents[own] == 1 ? 0 : 1U << axis;
    }
    return position.count() == step.rank &&
           step.size() == frame.size((taken & frame.reduced_axes) != 0 ? ~0U : ~frame.reduced_axes);
  }

  // Pairs the axes of a step with those of the frame, both in the order of memory.
  [[nodiscard]] list_of<index_map> position_by_order(const program& step) const {
    const index_t* const strides = largest_access(*reduction_).map.strides;
    list_of<int> axes;
    for (int axis = 0; axis < reduction_->rank; ++axis) {
      if (step.size() == reduction_->size() || !has_axis(reduction_->reduced_axes, axis)) {
        const auto is_outside = [&](int other) {
          return magnitude(strides[other]) > magnitude(strides[axis]);
        };
        axes.insert(std::find_if(axes.begin(), axes.end(), is_outside), axis);
      }
    }
    list_of<index_map> position;
    for (int own = 0, next = 0; own < step.rank; ++own) {
      position.push_back(step.extents[own] == 1 || next == axes.count()
                             ? index_map{}
                             : index_map::of_axis(axes[next++]));
    }
    return position;
  }

  // Where the last reduction reads a store, or else where their order suggests.
  [[nodiscard]] list_of<index_map> position_beside_reduction(const output& each) const {
    for (const value& load : reduction_->values) {
      if (load.op == operation::load) {
        if (relation how = store_of(each).box.locate({*reduction_, load});
            fills_frame(step_of(each), how.position)) {
          return std::move(how.position);
        }
      }
    }
    return position_by_order(step_of(each));
  }

  // A kernel with reductions has no border, so every other store must fill its loops or its rows.
  bool place_in_reduction() {
    take_loops_of(*reduction_);
    for (output& each : outputs_) {
      const list_of<index_map> position =
          is_of_reduction(each) ? all_axes(reduction_->rank) : position_beside_reduction(each);
      if (!is_of_reduction(each) && !fills_frame(step_of(each), position)) {
        return false;
      }
      each.evaluation = values_.evaluation_of(store_of(each).step, position);
    }
    return true;
  }

  // A store with fewer axes than the frame happens at the start of the others.
  int is_first_copy(const output& each) {
    int all = values_.add(truth_value(true));
    for (int axis = 0; axis < values_.made.rank && reduction_ == nullptr; ++axis) {
      if (!has_axis(values_.axes_in(each.evaluation), axis)) {
        all = values_.both(all, values_.inside(index_map::of_axis(axis), 1));
      }
    }
    return all;
  }

  // An element that two stores write is left to the later one.
  bool evaluate_outputs() {
    for (output& each : outputs_) {
      const program& step = step_of(each);
      for (int number = 0; number < step.values.count(); ++number) {
        if (step.values[number].op == operation::check) {
          values_.value_in(each.evaluation, number);
        }
      }
      if (!each.is_written) {
        continue;
      }
      each.made = step.values[store_of(each).number];
      each.made.arguments = {values_.value_in(each.evaluation, each.made.arguments[0])};
      each.made.map = values_.map_in(each.evaluation, each.made.map);
      each.made.guard = values_.both(values_.is_real(each.evaluation), is_first_copy(each));
      for (const output& later : outputs_) {
        if (later.is_written && store_of(later).step > store_of(each).step) {
          const relation how = store_of(later).box.locate(store_of(each).pattern);
          if (how.is == relation::kind::apart) {
            continue;
          }
          if (how.is == relation::kind::unknown || reduction_ != nullptr) {
            return false;
          }
          each.made.guard = values_.both(each.made.guard,
                                         values_.negation(values_.holds_in(each.evaluation, how)));
        }
      }
    }
    return true;
  }

  // Whether one thread may write what another has yet to read.
  [[nodiscard]] bool is_hazard(const store_forwarder::memory_read& read,
                               const output& writer) const {
    const step_store& written = store_of(writer);
    const program& step = *steps_[read.step];
    // A statement is safe against itself, unless a later one computes it again.
    const bool is_own = read.step == written.step && read.step + 1 == steps_.count();
    if (region_of(step.values[read.number]) != written.region ||
        (is_of_reduction(writer) && is_own)) {
      return false;
    }
    const bool in_step = read.address == writer.made.map &&
                         step.values[read.number].type->size == writer.made.type->size;
    if (in_step && writes_once(writer.made)) {
      return false;
    }
    // What an earlier store covers is never read from memory.
    const auto hides_it = [&](const step_store& earlier) {
      return earlier.step < read.step && earlier.region == written.region &&
             earlier.covers(written.pattern);
    };
    return written.may_touch({step, step.values[read.number]}) &&
           std::none_of(values_.stores.all.begin(), values_.stores.all.end(), hides_it);
  }

  // Even at the positions of the frame that are not its own.
  [[nodiscard]] bool writes_once(value store) const {
    store.guard = no_value;
    return store_box(values_.made, store).is_regular() &&
           values_.made.size(axes_of(store.map)) == values_.made.size();
  }

  fusion finish() {
    fusion made{fusion::outcome::made};
    for (const output& each : outputs_) {
      const auto endangers = [&, this](const store_forwarder::memory_read& read) {
        return is_hazard(read, each);
      };
      if (each.is_written &&
          std::find(made.shadowed.begin(), made.shadowed.end(), store_of(each).region) ==
              made.shadowed.end() &&
          std::any_of(values_.reads.begin(), values_.reads.end(), endangers)) {
        made.shadowed.push_back(store_of(each).region);
      }
    }
    for (output& each : outputs_) {
      const auto shadow =
          std::find(made.shadowed.begin(), made.shadowed.end(), store_of(each).region);
      if (each.is_written && shadow != made.shadowed.end()) {
        const index_t away =
            start_of_region(regions_.count() + static_cast<int>(shadow - made.shadowed.begin())) -
            start_of_region(*shadow);
        each.made.map.offset += away;
        made.copies.push_back({each.store, copy_back(each, away)});
      }
      if (each.is_written) {
        values_.add(each.made);
      }
    }
    made.whole = std::move(values_.made);
    made.whole.is_fused = true;
    return made;
  }

  [[nodiscard]] program copy_back(const output& each, index_t away) const {
    program copy = step_of(each);
    value store = copy.values[store_of(each).number];
    value load{operation::load, store.type, {}, store.map};
    load.map.offset += away;
    store.arguments = {0};
    copy.values = {load, store};
    for (int axis = copy.rank - 1; axis >= 0; --axis) {
      if (has_axis(copy.reduced_axes & ~axes_of(store.map), axis)) {
        remove_loop(copy, axis);
      }
    }
    copy.reduced_axes = 0;
    return copy;
  }

  const list_of<const program*>& steps_;
  const list_of<region>& regions_;
  store_forwarder values_;
  const program* reduction_ = nullptr; // the last step that has any
  list_of<output> outputs_;
};

} // namespace lazuli::detail
