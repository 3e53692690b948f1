// Shifts, joins, takes and scatters of random layouts, in each kind of tile, against plain loops.
#include "support/samples.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

using lz::index_t, lz::shape, lz::pad_mode;

namespace {

index_t wrapped(index_t at, index_t extent) { return (at % extent + extent) % extent; }

index_t extended(index_t at, index_t extent, pad_mode mode) {
  if (mode == pad_mode::wrap) {
    return wrapped(at, extent);
  }
  while (mode == pad_mode::reflect && extent > 1 && (at < 0 || at >= extent)) {
    at = at < 0 ? -at : 2 * (extent - 1) - at;
  }
  return std::clamp<index_t>(at, 0, extent - 1);
}

template <class T, class Space>
class trial {
  using sample = test::sample<T, 3, Space>;

public:
  explicit trial(test::dice& roll)
      : roll_(roll), extents_(test::random_shape<3>(roll, 20000)), a_(roll, extents_),
        axis_(static_cast<int>(roll.between(0, 2))) {}

  void shifts() {
    const index_t shift = roll_.one_in(2) ? roll_.between(-4, 4) : roll_.between(-2000, 2000);
    const auto rolled = [&](shape<3> at) {
      at[axis_] = wrapped(at[axis_] - shift, extents_[axis_]);
      return a_(at);
    };
    check(roll(a_.view, shift, axis_), rolled);
    if constexpr (std::same_as<T, int>) {
      check_reductions(roll(a_.view, shift, axis_), rolled);
    }

    const auto width = [&] { return roll_.one_in(2) ? 0 : roll_.between(0, 9); };
    const lz::pad_width widths[] = {{width(), width()}, {width(), width()}, {width(), width()}};
    const auto mode = static_cast<pad_mode>(roll_.between(0, 2));
    const auto padded = [&](shape<3> at, bool constant) {
      for (int axis = 0; axis < 3; ++axis) {
        const index_t own = at[axis] - widths[axis].before;
        at[axis] = extended(own, extents_[axis], mode);
        if (constant && at[axis] != own) {
          return T{9};
        }
      }
      return a_(at);
    };
    check(pad(a_.view, widths, mode), [&](const shape<3>& at) { return padded(at, false); });
    check(pad(a_.view, widths, 9), [&](const shape<3>& at) { return padded(at, true); });
  }

  void joins() {
    const sample b(roll_, with_extent(roll_.between(1, 2 * extents_[axis_])));
    check(concat(axis_, a_.view, b.view, a_.view), [&](shape<3> at) {
      const index_t first = extents_[axis_];
      const index_t second = first + b.view.shape(axis_);
      const bool in_b = at[axis_] >= first && at[axis_] < second;
      at[axis_] -= in_b ? first : (at[axis_] >= second ? second : 0);
      return in_b ? b(at) : a_(at);
    });
  }

  void indices() {
    std::vector<int> list(static_cast<std::size_t>(roll_.between(1, 2 * extents_[axis_])));
    for (int& each : list) {
      each = static_cast<int>(roll_.between(-extents_[axis_], extents_[axis_] - 1));
    }
    const lz::array<int, 1, Space> listed = lz::copy(list);
    const auto source_of = [&](shape<3> at) {
      at[axis_] = wrapped(list[static_cast<std::size_t>(at[axis_])], extents_[axis_]);
      return at;
    };
    const auto taken = [&](const shape<3>& at) { return a_(source_of(at)); };
    check(take(a_.view, listed, axis_), taken);
    if constexpr (std::same_as<T, int>) {
      check_reductions(take(a_.view, listed, axis_), taken);
    }

    const sample values(roll_, with_extent(listed.size()));
    sample sums(roll_, extents_, false);
    scatter_add(sums.view, listed, values.view, axis_);
    test::for_each_index(values.view.shape(), [&](const shape<3>& at) {
      sums(source_of(at)) = static_cast<T>(sums(source_of(at)) + values(at));
    });
    REQUIRE(lz::to_vector(sums.storage) == sums.memory);
  }

  void reshapes() {
    std::vector<T> flat;
    test::for_each_index(extents_, [&](const shape<3>& at) { flat.push_back(a_(at)); });
    const shape other{extents_[1], extents_[2], extents_[0]};
    check(reshape(a_.view, other), [&](const shape<3>& at) {
      return flat[static_cast<std::size_t>((at[0] * other[1] + at[1]) * other[2] + at[2])];
    });
  }

private:
  [[nodiscard]] shape<3> with_extent(index_t extent) const {
    shape<3> result = extents_;
    result[axis_] = extent;
    return result;
  }

  // What lies around the destination must stay as it is.
  template <class E, class Expected>
  void check(const E& e, const Expected& expected) {
    sample out(roll_, e.shape(), false);
    out.view = e;
    test::for_each_index(e.shape(), [&](const shape<3>& at) { out(at) = expected(at); });
    REQUIRE(lz::to_vector(out.storage) == out.memory);
  }

  template <class E, class Expected>
  void check_reductions(const E& e, const Expected& expected) {
    const auto along = static_cast<int>(roll_.between(0, 2));
    shape<3> kept = e.shape();
    kept[along] = 1;
    std::vector<index_t> sums(static_cast<std::size_t>(lz::detail::size_of(kept)));
    const auto sum_for = [&](shape<3> at) -> index_t& {
      at[along] = 0;
      return sums[static_cast<std::size_t>((at[0] * kept[1] + at[1]) * kept[2] + at[2])];
    };
    test::for_each_index(e.shape(), [&](const shape<3>& at) { sum_for(at) += expected(at); });
    check(e - sum(e, along, lz::keepdims),
          [&](const shape<3>& at) { return static_cast<T>(expected(at) - sum_for(at)); });
    REQUIRE(lz::to_vector(sum(e, along)) == sums);
  }

  test::dice& roll_;
  shape<3> extents_;
  sample a_;
  int axis_;
};

template <class T, class Space>
void run_trials(unsigned seed) {
  test::dice roll(seed);
  for (int number = 0; number < 100; ++number) {
    INFO("trial " << number);
    trial<T, Space> one(roll);
    one.shifts();
    one.joins();
    one.indices();
    one.reshapes();
  }
}

} // namespace

LAZULI_TEST("windows on random layouts of words") { run_trials<int, Space>(1); }
LAZULI_TEST("windows on random layouts of bytes") { run_trials<std::uint8_t, Space>(2); }
