// Whether two strided operands share memory. That is the question whether a sum of bounded
// multiples of their strides can reach the distance between them.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/runtime/buffer.hpp>

#include <cstdint>

namespace lazuli::detail {

// The values of step_1 * z_1 + ... + step_n * z_n, each z an integer within its own bounds.
class bounded_sum {
public:
  [[gnu::cold]] void add(index_t step, index_t lowest, index_t highest) {
    least_ += step * (step < 0 ? highest : lowest);
    step = magnitude(step);
    if (step == 0 || lowest == highest) {
      return;
    }
    int at = 0;
    while (at < count_ && terms_[at].step < step) {
      ++at;
    }
    if (at == count_ || terms_[at].step != step) {
      for (int i = count_++; i > at; --i) {
        terms_[i] = terms_[i - 1];
      }
      terms_[at] = {step, 0, 0, 0};
    }
    terms_[at].most += highest - lowest;
  }

  // False only if the sum is certainly never within [low, high].
  [[gnu::cold]] bool may_reach(index_t low, index_t high) {
    index_t total = 0;
    index_t divisor = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].below = total;
      total += terms_[i].step * terms_[i].most;
      for (index_t other = terms_[i].step; other != 0;) {
        divisor = std::exchange(other, divisor % other);
      }
      terms_[i].divisor = divisor;
    }
    return search(count_ - 1, low - least_, high - least_);
  }

private:
  struct term {
    index_t step;
    index_t most;    // the largest multiple
    index_t below;   // the largest sum of the smaller terms
    index_t divisor; // of this step and all smaller ones
  };

  // Tries the multiples of the largest step that leave a remainder the others could make up.
  // NOLINTNEXTLINE(misc-no-recursion): 16 deep at most
  [[gnu::cold]] bool search(int top, index_t low, index_t high) {
    if (top < 0 || high < 0) {
      return low <= 0 && high >= 0;
    }
    const term& largest = terms_[top];
    if (high / largest.divisor * largest.divisor < low) {
      return false;
    }
    const index_t last = smaller(largest.most, high / largest.step);
    for (index_t z = divide_up(larger(low - largest.below, 0), largest.step); z <= last; ++z) {
      if (--budget_ < 0 || search(top - 1, low - z * largest.step, high - z * largest.step)) {
        return true;
      }
    }
    return false;
  }

  term terms_[2 * max_rank]{};
  int count_ = 0;
  index_t least_ = 0;
  // The problem is NP-hard, but slices of one array take a few steps. This many cost less than a
  // temporary would.
  int budget_ = 4096;
};

// Whether two positions of a simplified nest may write the same element.
inline bool writes_twice(const loop_nest& nest) {
  const index_t* strides = nest.destination().strides;
  index_t inner_reach = 0;
  for (int outer = 0; outer < nest.rank; ++outer) {
    if (nest.extents[outer] > 1 && strides[outer] <= inner_reach) {
      bounded_sum difference;
      difference.add(strides[outer], 1, nest.extents[outer] - 1);
      for (int axis = 0; axis < outer; ++axis) {
        difference.add(strides[axis], 1 - nest.extents[axis], nest.extents[axis] - 1);
      }
      if (difference.may_reach(0, 0)) {
        return true;
      }
    }
    inner_reach += strides[outer] * (nest.extents[outer] - 1);
  }
  return false;
}

// Whether at every position one operand's element lies within the other's.
inline bool in_step(const operand& a, const operand& b) {
  const index_t gap = address_of(b) - address_of(a);
  bool same = !a.is_windowed() && !b.is_windowed() &&
              ((gap >= 0 && gap + b.size <= a.size) || (gap <= 0 && a.size - gap <= b.size));
  for (int axis = 0; same && axis < max_rank; ++axis) {
    same = a.strides[axis] * a.size == b.strides[axis] * b.size;
  }
  return same;
}

inline bool in_different_allocations(const operand& a, const operand& b) {
  return a.storage != nullptr && b.storage != nullptr && a.storage->memory() != nullptr &&
         b.storage->memory() != nullptr && a.storage->memory() != b.storage->memory();
}

// Whether the destination of one nest may share memory with an operand of another. Neither is
// empty.
LAZULI_OUT_OF_LINE bool overlaps(const loop_nest& writer, const loop_nest& reader,
                                 const operand& source) {
  const operand& target = writer.destination();
  // One that is windowed counts as a single large element.
  const std::byte* first = source.is_windowed() ? source.lowest : source.data;
  const index_t size = source.is_windowed() ? source.span : source.size;
  const index_t step = source.is_windowed() ? 0 : source.size;
  if (first == nullptr || target.data == nullptr) {
    return false;
  }
  const index_t gap = address_of(first) - address_of(target);
  const reach written = writer.reach(target);
  const reach read = reader.reach(source);
  if (gap + read.low * step >= (written.high + 1) * target.size ||
      gap + read.high * step + size <= written.low * target.size) {
    return false;
  }
  bounded_sum distance;
  for (int axis = 0; axis < max_rank; ++axis) {
    distance.add(target.strides[axis] * target.size, 0, writer.extents[axis] - 1);
    distance.add(-source.strides[axis] * step, 0, reader.extents[axis] - 1);
  }
  return distance.may_reach(gap - target.size + 1, gap + size - 1);
}

// Whether writing one position may change what another reads from this source.
inline bool is_hazard(const loop_nest& nest, const operand& source) {
  return !in_different_allocations(nest.destination(), source) &&
         !in_step(nest.destination(), source) && overlaps(nest, nest, source);
}

} // namespace lazuli::detail
