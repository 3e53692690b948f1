// Writing at indices: the counterparts of `take`, whose result's shape the values broadcast to.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/backend/cuda/prebuilt/bins.hpp>
#include <lazuli/eval/scattering.hpp>
#include <lazuli/ops/arithmetic.hpp>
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

// Without an axis, the indices are positions in C order.
template <class Store, class V, class Index, class E, class... Axis>
void store_at(const char* operation, plan* report, V& destination, const Index& indices,
              const E& values, Axis... axis) {
  constexpr bool has_axis = sizeof...(Axis) <= rank_of<V>;
  static_assert(has_axis, "lazuli: there is no axis to write along");
  if constexpr (has_axis && check_writable<element_t<V>>() && check_index_types<Index>()) {
    using T = value_t<V>;
    const auto& target = detail::node_of(destination);
    const auto& elements = detail::underlying(target);
    const locating<T> make{elements.base()};
    const auto places_of = [&](const auto& tree) {
      if constexpr (sizeof...(Axis) == 0) {
        return detail::at_flat_checked(operation, make, detail::offsets_of(target), tree);
      } else {
        return detail::at_indices(operation, make, detail::offsets_of(target),
                                  check_axis(operation, axis..., rank_of<V>), tree);
      }
    };
    const auto positions = detail::index_node(indices);
    const auto& source = detail::tree_of<T>(values);
    detail::log_if_stale(positions, source);
    detail::scatter<Store>(elements, places_of, positions, source, report);
    detail::log_write(elements);
  }
}

} // namespace detail

/// Makes `take(destination, indices [, axis])` equal to `values`. Of several values for one
/// element, any one is stored.
template <array_or_view V, index_operand Index, source_of<detail::value_t<V>> E, integer... Axis>
  requires(sizeof...(Axis) <= 1)
void put(V&& destination, const Index& indices, const E& values, Axis... axis) {
  detail::store_at<detail::replace>("put", nullptr, destination, indices, values,
                                    detail::to_index(axis)...);
}

/// Adds each of `values` to its element of `take(destination, indices [, axis])`. On the device the
/// order of the additions, and so their rounding, may differ from run to run.
template <array_or_view V, index_operand Index, source_of<detail::value_t<V>> E, integer... Axis>
  requires(sizeof...(Axis) <= 1)
void scatter_add(V&& destination, const Index& indices, const E& values, Axis... axis) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<V>>()) {
    detail::store_at<detail::accumulate<typename detail::node_t<V>::space>>(
        "scatter_add", nullptr, destination, indices, values, detail::to_index(axis)...);
  }
}

} // namespace lazuli
