// NumPy's basic indexing, as a function from one layout to another.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/layout.hpp>

#include <concepts>

namespace lazuli {

struct all_t {};
struct newaxis_t {};
struct ellipsis_t {};

/// A whole axis, as Python's `:`, or an omitted part of a slice.
inline constexpr all_t _{};

/// A new axis of extent 1.
inline constexpr newaxis_t newaxis{};

/// As many whole axes as the other indices leave, as Python's `...`.
inline constexpr ellipsis_t ellipsis{};

namespace detail {

struct slice_part : given_integer {
  constexpr slice_part(all_t /*omitted*/) : given_integer(0) {}

  template <integer I>
  constexpr slice_part(I number) : given_integer(number), given(true) {}

  bool given = false;
};

struct slice_range {
  index_t first;
  index_t count;
  index_t step;
};

} // namespace detail

/// Python's `start:stop:step`. Negative bounds count from the end, bounds out of range are
/// clipped, and `_` omits a part.
class slice {
public:
  constexpr explicit slice(detail::slice_part stop) : slice(_, stop) {}
  constexpr slice(detail::slice_part start, detail::slice_part stop, detail::slice_part step = _)
      : start_(start), stop_(stop), step_(step.given ? step : 1) {}

  /// The positions that the slice selects on an axis of this extent.
  [[nodiscard]] detail::slice_range select(index_t extent) const {
    start_.check_not_wrapped("the slice's start", extent);
    stop_.check_not_wrapped("the slice's stop", extent);
    step_.check_not_wrapped("the slice's step", extent);
    const index_t step = step_.value;
    if (step == 0) {
      detail::fail<value_error>({"the step of a slice cannot be 0"});
    }
    const bool forward = step > 0;
    const index_t low = forward ? 0 : -1;
    const index_t high = forward ? extent : extent - 1;
    const auto place = [&](detail::slice_part bound, index_t omitted) {
      const index_t at = bound.value < 0 ? bound.value + extent : bound.value;
      return bound.given ? detail::smaller(detail::larger(at, low), high) : omitted;
    };
    const index_t first = place(start_, forward ? low : high);
    const index_t distance = place(stop_, forward ? high : low) - first;
    if (forward ? distance <= 0 : distance >= 0) {
      return {0, 0, 1};
    }
    const index_t count = (distance + (forward ? -1 : 1)) / step + 1;
    return {first, count, count > 1 ? step : 1};
  }

private:
  detail::slice_part start_;
  detail::slice_part stop_;
  detail::slice_part step_;
};

/// What may stand between the brackets of `a(...)`.
template <class T>
concept axis_index = integer<T> || std::same_as<T, slice> || std::same_as<T, all_t> ||
                     std::same_as<T, newaxis_t> || std::same_as<T, ellipsis_t>;

namespace detail {

// Returns the index counted from the front.
inline index_t check_index(given_integer given, int axis, index_t extent) {
  const index_t index = given.value;
  if (index < -extent || index >= extent) {
    given.check_not_wrapped("the index", extent);
    fail<index_error>(
        {"index ", index, " is out of range for axis ", axis, " with extent ", extent});
  }
  return index < 0 ? index + extent : index;
}

template <int Rank, integer... I>
index_t offset_at(const layout<Rank>& of, I... indices) {
  index_t offset = of.offset;
  [[maybe_unused]] int axis = 0;
  ((offset += check_index(indices, axis, of.shape[axis]) * of.strides[axis], ++axis), ...);
  return offset;
}

// Builds the result axis by axis, taking one index at a time.
template <int From, int To>
class indexer {
public:
  indexer(const layout<From>& source, int unnamed_axes)
      : source_(source), result_{{}, {}, source.offset}, unnamed_axes_(unnamed_axes) {}

  template <integer I>
  void take(I index) {
    result_.offset += check_index(index, from_, source_.shape[from_]) * source_.strides[from_];
    ++from_;
  }

  void take(const slice& range) {
    const slice_range chosen = range.select(source_.shape[from_]);
    result_.offset += chosen.first * source_.strides[from_];
    add_axis(chosen.count, chosen.step * source_.strides[from_]);
    ++from_;
  }

  void take(all_t /*whole*/) {
    add_axis(source_.shape[from_], source_.strides[from_]);
    ++from_;
  }

  void take(newaxis_t /*added*/) { add_axis(1, 0); }

  void take(ellipsis_t /*rest*/) {
    for (; unnamed_axes_ > 0; --unnamed_axes_) {
      take(_);
    }
  }

  layout<To> finish() {
    take(ellipsis);
    return result_;
  }

private:
  void add_axis(index_t extent, index_t stride) {
    result_.shape[to_] = extent;
    result_.strides[to_] = stride;
    ++to_;
  }

  layout<From> source_;
  layout<To> result_;
  int unnamed_axes_;
  int from_ = 0;
  int to_ = 0;
};

template <int Rank, axis_index... I>
auto index_layout(const layout<Rank>& source, const I&... indices) {
  constexpr int integers = (0 + ... + int{integer<I>});
  constexpr int added = (0 + ... + int{std::same_as<I, newaxis_t>});
  constexpr int ellipses = (0 + ... + int{std::same_as<I, ellipsis_t>});
  constexpr int named = static_cast<int>(sizeof...(I)) - added - ellipses;
  static_assert(named <= Rank, "lazuli: more indices than the array has axes");
  static_assert(ellipses <= 1, "lazuli: an index can hold only one ellipsis");
  static_assert(Rank - integers + added <= max_rank, "lazuli: the highest rank is 8");

  indexer<Rank, larger(Rank - integers + added, 0)> builder(source, Rank - named);
  (builder.take(indices), ...);
  return builder.finish();
}

} // namespace detail
} // namespace lazuli
