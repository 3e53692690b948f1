// Writing at indices: the counterparts of `take`, whose result's shape the values broadcast to.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/backend/cuda/prebuilt/bins.hpp>
#include <lazuli/eval/scattering.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/map.hpp>
#include <lazuli/ops/select.hpp>
#include <lazuli/ops/take.hpp>

#include <concepts>

namespace lazuli {
namespace detail {

template <class Space>
struct accumulate {
  template <class T>
  void operator()(T* place, const T& value) const {
    *place = convert<T>(fn::add{}(computed(*place), computed(value)));
  }
};

#ifdef __CUDACC__
template <>
struct accumulate<device> {
  template <class T>
  __device__ __forceinline__ void operator()(T* place, const T& value) const {
    detail::add_atomically(place, value);
  }

  // Many values for a destination that fits in shared memory would all wait for the same few
  // sectors.
  template <int Rank, class T, class Places, class Values>
    requires(Rank > 0 && !std::same_as<T, bool>)
  static bool try_in_bins(const loop_nest& nest, const loop_nest& written,
                          const scatter_evaluator<T, accumulate, Places, Values>& root) {
    constexpr index_t fewest_values_for_each = 64;
    const reach span = written.reach(written.destination());
    const index_t count = span.high - span.low + 1;
    if (written.size() == 0 || count * index_t{sizeof(T)} > max_shared_bins_bytes ||
        nest.size() < fewest_values_for_each * count) {
      return false;
    }
    using bins = addressed_bins<T>;
    const map_evaluator<typename bins::item, typename bins::make_item, pack<Places, Values>> items{
        {}, root.children};
    detail::add_to_bins<Rank>(
        nest, items, bins{reinterpret_cast<T*>(written.destination().data) + span.low}, count);
    return true;
  }
};
#endif

// `locate(make, offsets, indices...)` is as `at_indices`.
template <class Store, class V, class E, class Locate, class... Index>
void store_at(plan* report, V& destination, const E& values, const Locate& locate,
              const Index&... indices) {
  if constexpr (check_writable<element_t<V>>() && check_index_types<Index...>()) {
    using T = value_t<V>;
    const auto& target = detail::node_of(destination);
    const auto& elements = detail::underlying(target);
    const locating<T> make{elements.base()};
    const auto places_of = [&](const auto&... trees) {
      return locate(make, detail::offsets_of(target), trees...);
    };
    const auto& source = detail::tree_of<T>(values);
    detail::log_if_stale(detail::index_node(indices)..., source);
    detail::scatter<Store>(elements, places_of, report, source, detail::index_node(indices)...);
    detail::log_write(elements);
  }
}

// Without an axis, the indices are positions in C order.
template <class Store, class V, class Index, class E, class... Axis>
void store_along(const char* operation, plan* report, V& destination, const Index& indices,
                 const E& values, Axis... axis) {
  constexpr bool has_axis = sizeof...(Axis) <= rank_of<V>;
  static_assert(has_axis, "lazuli: there is no axis to write along");
  if constexpr (has_axis) {
    const auto locate = [&](const auto& make, const auto& offsets, const auto& tree) {
      if constexpr (sizeof...(Axis) == 0) {
        return detail::at_flat_checked(operation, make, offsets, tree);
      } else {
        return detail::at_indices(operation, make, offsets,
                                  check_axis(operation, axis..., rank_of<V>), tree);
      }
    };
    detail::store_at<Store>(report, destination, values, locate, indices);
  }
}

} // namespace detail

/// Makes `take(destination, indices [, axis])` equal to `values`. Of several values for one
/// element, any one is stored.
template <array_or_view V, index_operand Index, source_of<detail::value_t<V>> E, integer... Axis>
  requires(sizeof...(Axis) <= 1)
void put(V&& destination, const Index& indices, const E& values, Axis... axis) {
  detail::store_along<detail::replace>("put", nullptr, destination, indices, values,
                                       detail::to_index(axis)...);
}

/// Makes `gather(destination, indices...)` equal to `values`, as `put` does.
template <array_or_view V, source_of<detail::value_t<V>> E, index_operand... Index>
void scatter(V&& destination, const E& values, const Index&... indices) {
  constexpr bool fits = sizeof...(Index) > 0 && int{sizeof...(Index)} <= detail::rank_of<V>;
  static_assert(fits, "lazuli: scatter needs indices for at least one axis, and at most for all");
  if constexpr (fits) {
    const auto locate = [](const auto& make, const auto& offsets, const auto&... trees) {
      return detail::at_indices("scatter", make, offsets, 0, trees...);
    };
    detail::store_at<detail::replace>(nullptr, destination, values, locate, indices...);
  }
}

/// Assigns `values` where the mask is not zero. Both broadcast to the destination's shape.
template <array_or_view V, source_of<detail::value_t<V>> E, class Mask = bool>
  requires(array_like<Mask> || number<Mask>)
LAZULI_PER_COMPILER void copyto(V&& destination, const E& values, const Mask& mask = true) {
  using T = detail::value_t<V>;
  auto given = detail::as_expression(detail::tree_of<T>(values));
  if constexpr (detail::check_assignable<T, detail::value_t<decltype(given)>>()) {
    if constexpr (number<T>) {
      destination(ellipsis) = lazuli::where(mask, lazuli::astype<T>(std::move(given)), destination);
    } else {
      destination(ellipsis) = lazuli::where(mask, std::move(given), destination);
    }
  }
}

/// Adds each of `values` to its element of `take(destination, indices [, axis])`. On the device the
/// order of the additions, and so their rounding, may differ from run to run.
template <array_or_view V, index_operand Index, source_of<detail::value_t<V>> E, integer... Axis>
  requires(sizeof...(Axis) <= 1)
void scatter_add(V&& destination, const Index& indices, const E& values, Axis... axis) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<V>>()) {
    detail::store_along<detail::accumulate<typename detail::node_t<V>::space>>(
        "scatter_add", nullptr, destination, indices, values, detail::to_index(axis)...);
  }
}

} // namespace lazuli
