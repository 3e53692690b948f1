// The seeded statements of the cliff hunt, as plain numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace cliffs {

inline constexpr int most_axes = 5;

enum class form : std::uint8_t { copy, add, sum };

// Axes from the statement's rank on have extent 1 and stride 0.
struct per_axis {
  std::int64_t of[most_axes];
};

// A view of a dense array of `span` elements.
struct operand {
  per_axis strides{};
  std::int64_t offset = 0;
  std::int64_t span = 1;
};

struct statement {
  form what = form::copy;
  int rank = 1;
  int element_size = 1;
  int summed_axis = -1;
  per_axis extents{{1, 1, 1, 1, 1}};
  operand out; // its stride on the summed axis is 0
  std::vector<operand> sources;
};

// It uses none of the standard distributions, which differ between libraries.
class generator {
public:
  // An operand that is not broadcast has at least this many bytes of elements.
  generator(std::uint64_t seed, std::int64_t operand_bytes)
      : bits_(seed), operand_bytes_(operand_bytes) {}

  statement next() {
    statement made;
    made.what = one_in(5) ? form::sum : (one_in(3) ? form::copy : form::add);
    made.rank = 1 + below(most_axes);
    made.element_size = 1 << below(5);
    made.summed_axis = made.what == form::sum ? below(made.rank) : -1;
    choose_extents(made);
    made.out = view_of(made, made.summed_axis < 0 ? 0 : 1U << made.summed_axis, 8);
    made.sources.push_back(view_of(made, 0, 4));
    if (made.what == form::add) {
      const int broadcast = one_in(3) ? 1 + below((1 << made.rank) - 1) : 0;
      made.sources.push_back(view_of(made, static_cast<unsigned>(broadcast), 4));
    }
    return made;
  }

private:
  int below(int limit) { return static_cast<int>(bits_() % static_cast<unsigned>(limit)); }
  bool one_in(int odds) { return below(odds) == 0; }

  // The axes take random shares of the size's logarithm. Half of the extents are odd.
  void choose_extents(statement& made) {
    auto left = static_cast<double>(operand_bytes_) / made.element_size;
    for (int axis = made.rank - 1; axis >= 0; --axis) {
      const double share = axis == 0 ? 1 : (0.5 + below(100) / 100.0) / (axis + 1);
      auto extent = static_cast<std::int64_t>(std::ceil(std::max(std::pow(left, share), 2.0)));
      const std::int64_t round = extent < 16 ? 2 : 16;
      extent = one_in(2) ? extent | 1 : (extent + round - 1) / round * round;
      if (axis > 0 && axis == made.rank - 1 && one_in(3)) {
        extent = 2 + below(6);
      }
      made.extents.of[axis] = extent;
      left /= static_cast<double>(extent);
    }
  }

  // Each of a permutation, margins, a step and a flip comes once in `odds`.
  operand view_of(const statement& whole, unsigned missing_axes, int odds) {
    int order[most_axes];
    std::iota(order, order + most_axes, 0);
    for (int i = one_in(odds) ? whole.rank - 1 : 0; i > 0; --i) {
      std::swap(order[i], order[below(i + 1)]);
    }
    const bool has_margins = one_in(odds);
    const int stepped = one_in(odds) ? below(whole.rank) : -1;
    const int flipped = one_in(odds) ? below(whole.rank) : -1;

    operand made;
    for (int place = whole.rank - 1; place >= 0; --place) {
      const int axis = order[place];
      if ((missing_axes >> axis & 1U) != 0) {
        continue;
      }
      const std::int64_t extent = whole.extents.of[axis];
      const int step = axis == stepped ? 2 + below(2) : 1;
      const int before = has_margins ? below(3) : 0;
      const int after = has_margins ? below(2) : 0;
      made.strides.of[axis] = (axis == flipped ? -step : step) * made.span;
      made.offset += (before + (axis == flipped ? (extent - 1) * step : 0)) * made.span;
      made.span *= before + extent * step + after;
    }
    return made;
  }

  std::mt19937_64 bits_;
  std::int64_t operand_bytes_;
};

} // namespace cliffs
