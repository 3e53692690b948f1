// Which position of a store has written the element that an access reads, if any has.
#pragma once

#include <lazuli/program/fusion/sequence.hpp>
#include <lazuli/program/resolve_bounds.hpp>

#include <algorithm>
#include <cstdint>

namespace lazuli::detail {

// An address as the sum of an offset and of strides times coordinates whose ranges are known.
class address_pattern {
public:
  struct part {
    index_map coordinate;
    index_t stride;
    reach range;
  };

  address_pattern(const program& in, const value& access) : size(access.type->size) {
    index_map rest = access.map;
    while (is_known && !rest.terms.empty()) {
      const index_term term = rest.terms.back();
      const value& input = in.values[term.value];
      is_known = input.op == operation::move || input.op == operation::check ||
                 (input.op == operation::convert && input.extent != 0);
      index_map coordinate = input.op == operation::move ? input.map : index_map{};
      coordinate.add_term(term.value, 1);
      rest.add(coordinate, -term.factor);
      parts.push_back({coordinate, term.factor, {0, input.extent - 1}});
    }
    reach ranges[max_rank];
    for (int axis = 0; axis < max_rank; ++axis) {
      ranges[axis] = {0, in.extents[axis] - 1};
    }
    narrow(in, access.guard, ranges);
    for (int axis = 0; axis < max_rank; ++axis) {
      if (rest.strides[axis] != 0) {
        parts.push_back({index_map::of_axis(axis), rest.strides[axis], ranges[axis]});
      }
    }
    offset = rest.offset;
  }

  index_t offset;
  index_t size;
  bool is_known = true;
  list_of<part> parts;

private:
  // To the positions at which a guard may hold.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as windows are nested
  static void narrow(const program& in, int guard, reach* ranges) {
    if (guard == no_value) {
      return;
    }
    const value& own = in.values[guard];
    if (own.op == operation::both) {
      narrow(in, own.arguments[0], ranges);
      narrow(in, own.arguments[1], ranges);
      return;
    }
    const bool negates = own.op == operation::negation;
    const value& bound = negates ? in.values[own.arguments[0]] : own;
    const auto [axis, enters, leaves] =
        bound.op == operation::inside ? places_within(in, bound) : bounded_places{};
    if (axis == no_value) {
      return;
    }
    reach kept = ranges[axis];
    if (!negates) {
      kept = {larger(kept.low, enters), smaller(kept.high, leaves - 1)};
    } else if (enters <= kept.low) {
      kept.low = larger(kept.low, leaves);
    } else if (leaves > kept.high) {
      kept.high = smaller(kept.high, enters - 1);
    }
    ranges[axis] = kept.low <= kept.high ? kept : ranges[axis];
  }
};

struct relation {
  enum class kind : std::uint8_t { apart, partly, within, unknown };

  // A coordinate of the store that may lie outside it.
  struct bound {
    index_map coordinate;
    index_t extent;
  };

  kind is;
  // NOLINTBEGIN(readability-redundant-member-init): lists of members leave these out
  list_of<index_map> position{}; // of the store, in the terms of the program that has the access
  list_of<bound> bounds{};
  // NOLINTEND(readability-redundant-member-init)
};

class store_box {
public:
  store_box(const program& in, const value& store)
      : offset_(store.map.offset), size_(store.type->size), rank_(in.rank),
        span_(store.map.range(in.extents)),
        is_regular_(store.map.terms.empty() && store.guard == no_value) {
    for (int axis = 0; axis < in.rank; ++axis) {
      if (store.map.strides[axis] != 0) {
        levels_.push_back({store.map.strides[axis], in.extents[axis], axis, 0});
      }
    }
    std::sort(levels_.begin(), levels_.end(),
              [](const level& a, const level& b) { return a.stride < b.stride; });
    if (levels_.empty() || levels_[0].stride != size_) {
      levels_.insert(levels_.begin(), {size_, 1, no_value, 0});
    }
    index_t inner = 0;
    for (level each : std::exchange(levels_, {})) {
      if (each.stride > inner || each.extent > 1) {
        is_regular_ = is_regular_ && each.stride > inner && each.stride % size_ == 0;
        each.inner_span = std::exchange(inner, inner + each.stride * (each.extent - 1));
        levels_.push_back(each);
      }
    }
  }

  // Whether each of its loops steps upward, and over all that the tighter ones write.
  [[nodiscard]] bool is_regular() const { return is_regular_; }

  // The coordinates of its first element, if its strides are those of the whole region.
  void find_corner(index_t* corner) const {
    index_t rest = offset_ - start_of_region(region_at(offset_));
    for (auto each = levels_.rbegin(); each != levels_.rend() && each->axis != no_value; ++each) {
      corner[each->axis] = divide_down(rest, each->stride);
      rest -= corner[each->axis] * each->stride;
    }
  }

  [[nodiscard]] relation locate(const address_pattern& access) const {
    if (region_at(access.offset) != region_at(offset_)) {
      return {relation::kind::apart};
    }
    reach rest{access.offset, access.offset};
    bool fits = is_regular_ && access.size == size_ && (access.offset - offset_) % size_ == 0;
    for (const address_pattern::part& each : access.parts) {
      widen(rest, each.range, each.stride);
      fits = fits && each.stride % size_ == 0;
    }
    if (access.is_known &&
        (rest.high + access.size <= span_.low || rest.low >= span_.high + size_)) {
      return {relation::kind::apart};
    }
    return access.is_known && fits ? take_apart(access) : relation{relation::kind::unknown};
  }

private:
  struct level {
    index_t stride;
    index_t extent;
    int axis;
    index_t inner_span; // of the tighter levels
  };

  static void widen(reach& sum, const reach& range, index_t times) {
    sum.low += (times < 0 ? range.high : range.low) * times;
    sum.high += (times < 0 ? range.low : range.high) * times;
  }

  // Each level takes the parts that its stride divides. What is left must never reach the elements
  // of the level's next step, or of the one before.
  [[nodiscard]] relation take_apart(const address_pattern& access) const {
    relation found{relation::kind::within, list_of<index_map>(static_cast<std::size_t>(rank_))};
    index_t rest = access.offset - offset_;
    std::uint64_t taken = 0;
    for (int number = levels_.count() - 1; number >= 0; --number) {
      const level& each = levels_[number];
      index_map coordinate;
      reach own;
      reach inner{rest, rest};
      for (int i = 0; i < access.parts.count(); ++i) {
        const address_pattern::part& part = access.parts[i];
        if ((taken >> i & 1U) != 0) {
          continue;
        }
        if (part.stride % each.stride == 0) {
          taken |= std::uint64_t{1} << i;
          coordinate.add(part.coordinate, part.stride / each.stride);
          widen(own, part.range, part.stride / each.stride);
        } else {
          widen(inner, part.range, part.stride);
        }
      }
      const index_t steps = divide_down(inner.high, each.stride);
      if (inner.low - steps * each.stride <= each.inner_span - each.stride) {
        return {relation::kind::unknown};
      }
      rest -= steps * each.stride;
      coordinate.offset += steps;
      if (own.high + steps < 0 || own.low + steps >= each.extent) {
        return {relation::kind::apart};
      }
      if (own.low + steps < 0 || own.high + steps >= each.extent) {
        found.is = relation::kind::partly;
        found.bounds.push_back({coordinate, each.extent});
      }
      if (each.axis != no_value) {
        found.position[each.axis] = std::move(coordinate);
      }
    }
    return found;
  }

  index_t offset_;
  index_t size_;
  int rank_;
  reach span_;
  bool is_regular_;
  list_of<level> levels_; // the tightest first
};

// A store of one of several steps.
struct step_store {
  step_store(const program& in, int step_number, int value_number)
      : step(step_number), number(value_number), region(region_of(in.values[number])),
        box(in, in.values[number]), pattern(in, in.values[number]) {}

  int step;
  int number;
  int region;
  store_box box;
  address_pattern pattern;

  [[nodiscard]] bool covers(const address_pattern& access) const {
    return box.locate(access).is == relation::kind::within;
  }
  [[nodiscard]] bool may_touch(const address_pattern& access) const {
    return box.locate(access).is != relation::kind::apart;
  }
};

} // namespace lazuli::detail
