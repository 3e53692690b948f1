// Sorting, in ascending order with NaNs last. It is stable, and takes -0 and 0 as equal.
#pragma once

#include <lazuli/array/elements.hpp>
#include <lazuli/backend/cuda/cub/sort.hpp>
#include <lazuli/backend/cuda/prebuilt/row_sort.hpp>
#include <lazuli/backend/host/sort.hpp>
#include <lazuli/base/divisor.hpp>
#include <lazuli/ops/compound.hpp>
#include <lazuli/ops/extract.hpp>
#include <lazuli/ops/rearrange.hpp>
#include <lazuli/ops/select.hpp>
#include <lazuli/ops/take.hpp>

#include <cuda/std/limits>

#include <concepts>
#include <cstdint>
#include <utility>

namespace lazuli {
namespace detail {
namespace fn {

// Of neighbours in a sorted array, whether the second is a new value. All NaNs are one.
struct starts_run {
  template <class T>
  LAZULI_INLINE bool operator()(T before, T x) const {
    return before != x && !fn::is_nan(before);
  }
};

} // namespace fn

// The elements to sort, with the sorted axis last and contiguous.
template <class E>
class sorted_rows {
  static constexpr int rank = E::rank;
  using space = typename node_t<E>::space;
  using T = value_t<E>;

public:
  sorted_rows(const char* operation, const E& e, index_t axis) {
    for (int i = 0; i < rank; ++i) {
      order_[i] = i;
    }
    std::swap(order_[check_axis(operation, axis, rank)], order_[rank - 1]);
    const auto ordered = lazuli::permute_dims(e, order_);
    length_ = ordered.shape(-1);
    rows_ = length_ == 0 ? 0 : ordered.size() / length_;
    if constexpr (is_leaf<node_t<decltype(ordered)>>) {
      if (suits_blocks() && ordered.is_contiguous()) {
        given_ = detail::node_of(ordered);
        return;
      }
    }
    keys_ = detail::apply<fn::with_one_nan>(ordered);
    if (suits_blocks()) {
      given_ = internals::of(keys_);
    }
  }

  array<T, rank, space> values() && {
    if (rows_ == 0) {
      return in_original_order(std::move(keys_));
    }
    if constexpr (std::same_as<space, host>) {
      detail::sort_rows(keys_.data(), rows_, length_);
    } else if (suits_blocks()) {
      if (keys_.size() == 0) {
        keys_ = detail::as_array(detail::allocate_beside<T>(given_, given_.shape()));
      }
      sort_in_blocks<false>(internals::of(keys_).base(), nullptr);
    } else if constexpr (rank == 1) {
      radix_sort(internals::of(keys_));
    } else {
      const auto unsorted = keys_;
      auto places = new_places(internals::of(keys_));
      find_flat_places(places);
      keys_ = lazuli::take(view(lazuli::reshape(unsorted, -1)), places);
    }
    return in_original_order(std::move(keys_));
  }

  array<index_t, rank, space> places() && {
    if constexpr (std::same_as<space, host>) {
      array<index_t, rank, host> result(keys_.shape());
      if (rows_ > 0) {
        detail::argsort_rows(keys_.data(), result.data(), rows_, length_);
      }
      return in_original_order(std::move(result));
    } else {
      auto result = new_places(suits_blocks() ? given_ : internals::of(keys_));
      if (suits_blocks()) {
        sort_in_blocks<true>(nullptr, internals::of(result).base());
      } else if (rows_ > 0) {
        find_flat_places(result);
        if (rows_ > 1) {
          result %= length_;
        }
      }
      return in_original_order(std::move(result));
    }
  }

private:
  static array<index_t, rank, space> new_places(const leaf<T, rank, space>& beside) {
    return detail::as_array(detail::allocate_beside<index_t>(beside, beside.shape()));
  }

  [[nodiscard]] bool suits_blocks() const {
    return std::same_as<space, device> && rows_ > 0 && length_ <= max_sorted_row;
  }

  template <bool WithPlaces>
  void sort_in_blocks([[maybe_unused]] T* sorted, [[maybe_unused]] index_t* places) {
#ifdef __CUDACC__
    const device_scope scope(given_.device_id());
    given_.storage->use(intent::read);
    detail::sort_short_rows<WithPlaces>(given_.data(), sorted, places, rows_, length_);
#endif
  }

  // Sorts all elements together, and then by their rows, which takes the same time for any shape.
  // CUB's segmented sorts give each row one block, and wait for the device.
  void find_flat_places(array<index_t, rank, space>& result) {
    result = detail::as_expression(position<rank>{dense_layout(keys_.shape())});
    radix_sort(internals::of(keys_), internals::of(result));
    if constexpr (rank > 1) {
      if (rows_ > 1) {
        array<std::uint64_t, rank, space> row = result / length_;
        radix_sort(internals::of(row), internals::of(result), bits_for(rows_));
      }
    }
  }

  template <class Array>
  [[nodiscard]] Array in_original_order(Array sorted) const {
    if (order_[rank - 1] == rank - 1) {
      return sorted;
    }
    return lazuli::permute_dims(sorted, order_);
  }

  axes<rank> order_;
  array<T, rank, space> keys_;
  leaf<T, rank, space> given_; // what blocks read: a dense operand itself, or else the keys
  index_t length_;
  index_t rows_;
};

// The elements in C order, which are copied unless they lie so already.
template <class E>
auto flattened(const E& e) {
  if constexpr (is_leaf<node_t<E>>) {
    if (e.is_contiguous()) {
      return view<const value_t<E>, 1, typename node_t<E>::space>(lazuli::reshape(e, e.size()));
    }
  }
  auto all = detail::as_array(detail::allocate_beside<value_t<E>>(detail::node_of(e), e.shape()));
  all = e; // `eval` would keep the order and the pitch of an array
  return view(lazuli::reshape(std::as_const(all), e.size()));
}

// For each element of a sorted vector, whether it `differs` from the one before it.
template <class Sorted, class Differs>
auto starts_of_runs(const Sorted& sorted, Differs differs) {
  auto starts =
      detail::as_array(detail::allocate_beside<bool>(detail::node_of(sorted), sorted.shape()));
  starts(slice(1)) = true;
  starts(slice(1, _)) = detail::map_expression<bool>(differs, detail::node_of(sorted(slice(-1))),
                                                     detail::node_of(sorted(slice(1, _))));
  return starts;
}

template <class E>
constexpr bool check_sortable() {
  static_assert(E::rank > 0, "lazuli: sorting needs at least one axis");
  return E::rank > 0 && check_operands<takes_real, value_t<E>>() && check_runs_alone<node_t<E>>();
}

} // namespace detail

/// A new array, sorted along an axis.
template <array_like E>
[[nodiscard]] array_or_view auto sort(const E& e, index_t axis = -1) {
  if constexpr (detail::check_sortable<E>()) {
    return detail::sorted_rows<E>("sort", e, axis).values();
  }
}

/// The indices along an axis that would sort it.
template <array_like E>
[[nodiscard]] array_or_view auto argsort(const E& e, index_t axis = -1) {
  if constexpr (detail::check_sortable<E>()) {
    return detail::sorted_rows<E>("argsort", e, axis).places();
  }
}

struct descending_t {};

/// Follows the axis of `sort` or `argsort`. NaNs then come first, and equal elements keep their
/// order.
inline constexpr descending_t descending{};

template <array_like E>
[[nodiscard]] array_or_view auto sort(const E& e, index_t axis, descending_t /*order*/) {
  return lazuli::eval(lazuli::flip(lazuli::sort(lazuli::flip(e, axis), axis), axis));
}

template <array_like E>
[[nodiscard]] array_or_view auto argsort(const E& e, index_t axis, descending_t /*order*/) {
  return lazuli::eval(e.shape(axis) - 1 -
                      lazuli::flip(lazuli::argsort(lazuli::flip(e, axis), axis), axis));
}

/// A sorted vector of the distinct elements, with at most one NaN. It waits for the device.
template <array_like E>
[[nodiscard]] array_or_view auto unique(const E& e) {
  if constexpr (!detail::check_runs_alone<detail::node_t<E>>()) {
  } else if constexpr (E::rank != 1) {
    return lazuli::unique(detail::flattened(e));
  } else {
    const auto sorted = lazuli::sort(e);
    return lazuli::extract(detail::starts_of_runs(sorted, detail::fn::starts_run{}), sorted);
  }
}

} // namespace lazuli
