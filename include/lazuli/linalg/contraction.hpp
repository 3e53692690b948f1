// Arranges a sum of products over any axes of two operands as matrix products, and chooses which
// operands to copy for that. Plain host code.
#pragma once

#include <lazuli/linalg/gemm.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace lazuli::detail {

// For each axis of an operand, the axis of the result that it is. The numbers after those stand for
// the axes that are summed.
using axis_labels = std::array<int, max_rank>;

class contraction {
public:
  // The parts of `result = left * right`, as in a gemm_nest. A set of parts has a bit for each.
  static constexpr int result = 0;
  static constexpr int left = 1;
  static constexpr int right = 2;

  template <int Rank>
  void add(int part, const layout<Rank>& of, const axis_labels& labels) {
    sizes_[part] = size_of(of.shape);
    for (int axis = 0; axis < Rank; ++axis) {
      if (of.shape[axis] > 1) {
        labelled& each = *find_or_add(labels[static_cast<std::size_t>(axis)]);
        each.extent = of.shape[axis];
        each.strides[part] = of.strides[axis];
        each.parts |= 1U << part;
      }
    }
  }

  // Returns the parts to copy, among them the `needed` ones, and takes them as copied. Either the
  // result or the `overlapping` parts are among them.
  unsigned choose_copies(unsigned needed, unsigned overlapping) {
    const contraction given = *this;
    std::optional<index_t> least;
    unsigned chosen = 0;
    for (unsigned copied = 0; copied <= all_parts; ++copied) {
      if ((needed & ~copied) != 0 || (!has_axis(copied, result) && (overlapping & ~copied) != 0)) {
        continue;
      }
      contraction tried = given;
      tried.lay_out(copied);
      if (const auto cost = tried.arrange(copied); cost && (!least || *cost < *least)) {
        *this = tried;
        least = cost;
        chosen = copied;
        if (copied == needed && *cost == cost_of(copied) + sizes_[0] + sizes_[1] + sizes_[2]) {
          break;
        }
      }
    }
    return chosen;
  }

  // Of the copy of a part.
  template <int Rank>
  [[nodiscard]] layout<Rank> layout_of(int part, const shape<Rank>& extents,
                                       const axis_labels& labels) const {
    layout<Rank> made{extents, {}, 0};
    for (int axis = 0; axis < Rank; ++axis) {
      for (int i = 0; i < count_ && extents[axis] > 1; ++i) {
        if (axes_[i].label == labels[static_cast<std::size_t>(axis)]) {
          made.strides[axis] = axes_[i].strides[part];
        }
      }
    }
    return made;
  }

  [[nodiscard]] const gemm_nest& nest() const { return nest_; }

private:
  static constexpr unsigned all_parts = 7;
  static constexpr unsigned of_rows = 1U << result | 1U << left;
  static constexpr unsigned of_columns = 1U << result | 1U << right;
  static constexpr unsigned of_sums = 1U << left | 1U << right;

  // Costs count elements that are moved. A launch takes about as long as this many do.
  static constexpr index_t launch_cost = index_t{1} << 20;

  // Up to this many calls are preferred to a copy, for the memory that it would take.
  static constexpr index_t free_calls = 16;

  struct labelled : gemm_axis {
    int label = 0;
    unsigned parts = 0;
  };

  labelled* find_or_add(int label) {
    labelled* found = std::find_if(axes_, axes_ + count_,
                                   [&](const labelled& each) { return each.label == label; });
    found->label = label;
    count_ += found == axes_ + count_ ? 1 : 0;
    return found;
  }

  // Puts axes of one kind together, innermost first, in the order of a part that stays where it is.
  // A copy is dense in that order.
  void lay_out(unsigned copied) {
    const auto key = [&](const labelled& each) {
      const unsigned kept = each.parts & ~copied;
      const int kind = each.parts == of_columns ? 0
                       : each.parts == of_sums  ? 1
                       : each.parts == of_rows  ? 2
                                                : 3;
      return std::pair(kind,
                       kept == 0 ? -each.label : magnitude(each.strides[__builtin_ctz(kept)]));
    };
    std::sort(axes_, axes_ + count_,
              [&](const labelled& a, const labelled& b) { return key(a) < key(b); });
    for (const int part : {result, left, right}) {
      for (index_t stride = 1, i = 0; i < count_; ++i) {
        if (has_axis(copied & axes_[i].parts, part)) {
          axes_[i].strides[part] = std::exchange(stride, stride * axes_[i].extent);
        }
      }
    }
  }

  [[nodiscard]] index_t cost_of(unsigned copied) const {
    index_t cost = 0;
    for (const int part : {result, left, right}) {
      cost += has_axis(copied, part) ? launch_cost + 2 * sizes_[part] : 0;
    }
    return cost;
  }

  // Finds the largest matrices that BLAS can take, and returns the cost if there are any.
  std::optional<index_t> arrange(unsigned copied) {
    labelled merged[most_axes];
    int count = 0;
    for (int i = 0; i < count_; ++i) {
      if (count > 0 && merged[count - 1].parts == axes_[i].parts &&
          merged[count - 1].is_continued_by(axes_[i])) {
        merged[count - 1].extent *= axes_[i].extent;
      } else {
        merged[count++] = axes_[i];
      }
    }
    static constexpr labelled none{};
    const auto of_kind = [&](unsigned parts) -> range<const labelled> {
      const auto is_of_kind = [&](const labelled& each) { return each.parts == parts; };
      const labelled* first = std::find_if(merged, merged + count, is_of_kind);
      const auto found = std::count_if(merged, merged + count, is_of_kind);
      return {found == 0 ? &none : first, found == 0 ? &none + 1 : first + found};
    };
    const range<const labelled> sums = of_kind(of_sums);
    const labelled* rows = nullptr;
    const labelled* columns = nullptr;
    for (const labelled& down : of_kind(of_rows)) {
      for (const labelled& across : of_kind(of_columns)) {
        if (sums.size() == 1 && suit_blas(down, across, *sums.first) &&
            (rows == nullptr || down.extent * across.extent > rows->extent * columns->extent)) {
          rows = &down;
          columns = &across;
        }
      }
    }
    if (rows == nullptr) {
      return std::nullopt;
    }
    nest_ = {*rows, *columns, *sums.first};
    for (const labelled& each : range<const labelled>{merged, merged + count}) {
      if (&each != rows && &each != columns && each.parts != of_sums) {
        nest_.batch_axes[nest_.batch_rank++] = each;
      }
    }
    const index_t products = sizes_[result] / (rows->extent * columns->extent);
    return cost_of(copied) + larger(nest_.calls() - free_calls, 0) * launch_cost + sizes_[result] +
           products * sums.first->extent * (rows->extent + columns->extent);
  }

  static constexpr int most_axes = 2 * max_rank;

  labelled axes_[most_axes]; // those of an extent above 1
  int count_ = 0;
  index_t sizes_[3]{};
  gemm_nest nest_;
};

} // namespace lazuli::detail
