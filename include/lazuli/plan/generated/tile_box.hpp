// The box of positions that one thread of a generated kernel takes, and its vector loads and
// stores.
#pragma once

#include <lazuli/plan/generated/kernel_class.hpp>

#include <algorithm>

namespace lazuli::detail {

// Its positions are numbered with axis 0 fastest. A width is a power of two, or a whole axis.
struct tile_box {
  int widths[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  unsigned whole_axes = 0;

  friend bool operator==(const tile_box&, const tile_box&) = default;

  [[nodiscard]] int size(unsigned axes = ~0U) const { return product_over(axes, widths); }

  [[nodiscard]] int coordinate(int position, int axis) const {
    return position / size((1U << axis) - 1) % widths[axis];
  }

  // The first position at which a value is the same as at this one.
  [[nodiscard]] int first_like(int position, unsigned axes, int granule) const {
    int first = 0;
    for (int axis = 0, step = 1; position != 0; position /= widths[axis], step *= widths[axis++]) {
      const int at = has_axis(axes, axis) ? position % widths[axis] : 0;
      first += (axis == 0 ? at - at % granule : at) * step;
    }
    return first;
  }
};

// One element that a member of a group reads or writes at one position.
struct element_use {
  __uint128_t line; // uses on one line are a literal number of bytes apart
  index_t offset;   // on its line
  int member;
  int position;
};

// One load or store, for the uses from `first` up to `last`.
struct vector_access {
  index_t offset;
  index_t bytes;
  int first;
  int last;
};

// The accesses of one group in a tile: as few as alignment allows.
class group_accesses {
public:
  group_accesses(const kernel_body& body, int group, const tile_box& tile) : leader_(body[group]) {
    for (int member = group; member < body.count(); ++member) {
      if (body[member].is_access() && body[member].group == group) {
        for (int position = 0; position < tile.size(); ++position) {
          uses.push_back(use_at(body[member], member, position, tile));
        }
      }
    }
    std::sort(uses.begin(), uses.end(), [](const element_use& a, const element_use& b) {
      return a.line != b.line ? a.line < b.line : a.offset < b.offset;
    });
    const index_t alignment = alignment_in(tile);
    for (int first = 0, last = 0; first < uses.count(); first = last, ++lines) {
      while (last < uses.count() && uses[last].line == uses[first].line) {
        ++last;
      }
      for (int next = first; next < last; next = vectors.back().last) {
        const index_t offset = uses[next].offset;
        const index_t lead =
            alignment == leader_.type->size ? 0 : (offset + leader_.residue) & (alignment - 1);
        cover(offset - lead, alignment, next, last);
      }
    }
  }

  list_of<element_use> uses;
  list_of<vector_access> vectors;
  int lines = 0;

private:
  static element_use use_at(const instruction& each, int member, int position,
                            const tile_box& tile) {
    constexpr int bits_per_axis = 15; // far more than the taps of any statement span
    element_use use{0, each.displacement, member, position};
    use.line =
        static_cast<unsigned>(tile.first_like(position, each.input_axes, each.input_granule));
    for (int axis = max_rank - 1; axis >= 0; --axis) {
      const int at = tile.widths[axis] == 1 ? 0 : tile.coordinate(position, axis);
      const bool literal = each.strides[axis].is_literal();
      use.offset += literal ? at * each.strides[axis].known : 0;
      use.line = (use.line << bits_per_axis) +
                 static_cast<unsigned>((1 << (bits_per_axis - 1)) +
                                       (literal ? 0 : at + each.shifts[axis]));
    }
    return use;
  }

  // The widest vector, which is a single element if no more can be loaded at once.
  [[nodiscard]] index_t alignment_in(const tile_box& tile) const {
    index_t bits = 0;
    for (int axis = 0; axis < max_rank; ++axis) {
      if (leader_.strides[axis].is_literal() && !has_axis(tile.whole_axes, axis)) {
        bits |= leader_.strides[axis].known * tile.widths[axis];
      }
    }
    const index_t size = leader_.type->size;
    const index_t alignment = alignment_of(bits, leader_.alignment);
    return alignment % size == 0 && leader_.residue % size == 0 ? alignment : size;
  }

  // Takes the uses from `first` on that lie in an aligned block. A load may include elements that
  // are not used, but none after the last of its line, which may be the last of the allocation.
  // NOLINTNEXTLINE(misc-no-recursion): each level halves the block
  void cover(index_t start, index_t bytes, int first, int end_of_line) {
    const index_t size = leader_.type->size;
    int middle = first;
    int last = first;
    for (; last < end_of_line && uses[last].offset < start + bytes; ++last) {
      middle += uses[last].offset < start + bytes / 2 ? 1 : 0;
    }
    if (first == last) {
      return;
    }
    const bool allowed = leader_.op == operation::store
                             ? (last - first) * size == bytes
                             : start + bytes <= uses[end_of_line - 1].offset + size;
    if (bytes == size || (allowed && first < middle && middle < last)) {
      vectors.push_back({start, bytes, first, last});
    } else {
      cover(start, bytes / 2, first, end_of_line);
      cover(start + bytes / 2, bytes / 2, middle, end_of_line);
    }
  }

  const instruction& leader_;
};

} // namespace lazuli::detail
