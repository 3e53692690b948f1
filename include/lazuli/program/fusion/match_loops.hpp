// A pass that gives the steps of a sequence the loops of their arrays again. Each statement has
// merged those that it could and dropped those of one position, but a stencil can share its values
// with a dense statement or with a boundary row only if all have the same axes.
#pragma once

#include <lazuli/program/fusion/sequence.hpp>
#include <lazuli/program/simplify_loops.hpp>

#include <algorithm>

namespace lazuli::detail {

class loop_matcher {
public:
  static void run(sequence& in) {
    loop_matcher work(in);
    for (bool changed = true; changed;) {
      changed = false;
      work.find_strides(in);
      for (program& step : in.steps) {
        while (work.try_to_split(step)) {
          changed = true;
        }
      }
    }
    for (program& step : in.steps) {
      if (step.reduced_axes == 0) {
        work.restore_axes(step);
      }
    }
  }

private:
  explicit loop_matcher(const sequence& in) : strides_(in.regions.size()) {}

  // In ascending order.
  static list_of<index_t> strides_of(const value& access) {
    list_of<index_t> all;
    for (const index_t stride : access.map.strides) {
      if (stride != 0) {
        all.insert(std::upper_bound(all.begin(), all.end(), magnitude(stride)), magnitude(stride));
      }
    }
    return all;
  }

  void find_strides(const sequence& in) {
    for (const program& step : in.steps) {
      for (const value& each : step.values) {
        if (each.is_access() &&
            std::popcount(axes_of(each.map)) > strides_[region_of(each)].count()) {
          strides_[region_of(each)] = strides_of(each);
        }
      }
    }
  }

  bool try_to_split(program& step) const {
    for (const value& each : step.values) {
      for (int axis = 0; axis < step.rank && step.rank < max_rank && each.is_access(); ++axis) {
        const index_t own = magnitude(each.map.strides[axis]);
        for (const index_t stride : strides_[region_of(each)]) {
          const index_t inner = own != 0 && stride % own == 0 ? stride / own : 1;
          if (inner > 1 && inner < step.extents[axis] && step.extents[axis] % inner == 0) {
            step.split(axis, inner);
            return true;
          }
        }
      }
    }
    return false;
  }

  // Any stride is right for an axis of one position, so the choice can only change what is shared.
  void restore_axes(program& step) const {
    const value& store = step.destination();
    const list_of<index_t>& all = strides_[region_of(store)];
    const list_of<index_t> own = strides_of(store);
    if (own.size() == all.size() ||
        !std::includes(all.begin(), all.end(), own.begin(), own.end()) ||
        own.count() != (step.size() == 1 ? 0 : step.rank) ||
        !std::equal(own.begin(), own.end(), store.map.strides)) {
      return;
    }
    step.rank = own.count();
    for (int axis = 0; axis < all.count(); ++axis) {
      if (store.map.strides[axis] == all[axis]) {
        continue;
      }
      for (int moved = step.rank++; moved > axis; --moved) {
        swap_with_next(step, moved - 1);
      }
      for (value& each : step.values) {
        if (each.is_access() && strides_[region_of(each)].size() == all.size()) {
          each.map.strides[axis] = strides_[region_of(each)][axis];
        }
      }
    }
  }

  list_of<list_of<index_t>> strides_; // for each region, those of the access that has the most
};

} // namespace lazuli::detail
