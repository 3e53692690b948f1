// Several outputs from one statement: `tie(u, v) = fuse(a, b)`.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/eval/outputs.hpp>
#include <lazuli/expr/reuse.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli {

/// Right sides that are to be evaluated together. Assign it to `tie`.
template <class... E>
struct [[nodiscard]] fused {
  detail::pack<E...> parts;
};

namespace detail {

// An array is held by a view of it, not by a copy.
template <class E>
auto hold_part(E&& e) {
  if constexpr (array_like<E>) {
    return detail::as_expression(detail::own_node(std::forward<E>(e)));
  } else {
    return e;
  }
}

// std::tuple, std::pair and their counterparts in libcu++.
template <class T>
inline constexpr bool is_tuple = false;

template <template <class...> class Tuple, class... T>
// NOLINTNEXTLINE(modernize-type-traits): for any other type, tuple_size_v is an error
  requires(std::tuple_size<Tuple<T...>>::value == sizeof...(T))
inline constexpr bool is_tuple<Tuple<T...>> = true;

template <std::size_t I>
struct tuple_part {
  LAZULI_EITHER_SPACE
  template <class Tuple>
  LAZULI_INLINE auto operator()(const Tuple& whole) const {
    return get<I>(whole);
  }
};

// The first part holds the node, and the others reuse it. If the statement may take several steps,
// each holds it, and it is computed once for being repeated.
template <std::size_t I, class Node>
auto part_of_tuple(const Node& node) {
  using T = std::tuple_element_t<I, typename Node::value_type>;
  if constexpr (I == 0 || is_deferred<Node> || has_copies<Node> || has_reshapes<Node>) {
    return detail::as_expression(detail::make_map<T>(tuple_part<I>{}, node));
  } else {
    return detail::as_expression(
        detail::make_map<T>(tuple_part<I>{}, reuse_node<Node>{{node.shape(), {}, 0}}));
  }
}

template <class Node, std::size_t... I>
auto fuse_parts(const Node& node, std::index_sequence<I...> /*each*/) {
  return fused<decltype(detail::part_of_tuple<I>(node))...>{{{detail::part_of_tuple<I>(node)}...}};
}

template <class Node>
inline constexpr bool reuses = false;
template <class T, class F, class Earlier>
inline constexpr bool reuses<map_node<T, F, reuse_node<Earlier>>> = true;

// Outputs that reuse another must share its launch, and so its shape. If the destinations do not,
// the values go through temporaries.
template <class Space, class... Targets, class... Nodes, std::size_t... I>
LAZULI_PER_COMPILER void
assign_parts(plan* report, int device_id,
             const indexed_pack<std::index_sequence<I...>, Targets...>& targets,
             const Nodes&... nodes) {
  if constexpr ((reuses<Nodes> || ...) &&
                (check_statement<typename Targets::value_type, Targets::rank, Space, Nodes>() &&
                 ...)) {
    if (((detail::item_at<I>(targets).size() != size_of(nodes.shape())) || ...)) {
      detail::check_assignments(detail::make_assignment(detail::item_at<I>(targets), nodes)...);
      const pack<leaf<typename Targets::value_type, Nodes::rank, Space>...> values{
          {stage<typename Targets::value_type, Space>(dense_layout(nodes.shape()), device_id,
                                                      report,
                                                      "the function's results are broadcast")}...};
      detail::assign_outputs<Space>(report,
                                    detail::make_assignment(detail::item_at<I>(values), nodes)...);
      detail::assign_outputs<Space>(report, detail::make_assignment(detail::item_at<I>(targets),
                                                                    detail::item_at<I>(values))...);
      return;
    }
  }
  detail::assign_outputs<Space>(report,
                                detail::make_assignment(detail::item_at<I>(targets), nodes)...);
}

template <class Destination, class Node>
auto target_for(Destination& destination, const Node& source, int device_id, const plan* report) {
  if constexpr (is_array<std::remove_const_t<Destination>>) {
    return internals::storage_for(destination, source.shape(), device_id, report);
  } else {
    return detail::as_leaf(detail::node_of(destination));
  }
}

} // namespace detail

/// The destinations of one statement, as `tie` returns them.
template <array_or_view... Destinations>
class [[nodiscard]] tied {
public:
  explicit tied(Destinations&&... destinations)
      : destinations_{{std::forward<Destinations>(destinations)}...} {}

  /// Assigns each right side to its destination, as if all of them were read first.
  template <class... E>
  LAZULI_PER_COMPILER void operator=(const fused<E...>& sources) const {
    assign(sources, nullptr, std::index_sequence_for<Destinations...>{});
  }

private:
  template <class... D, class... E>
  friend plan explain(const tied<D...>& destinations, const fused<E...>& sources);

  template <class D>
  using space_of = typename std::remove_cvref_t<D>::space_type;

  template <std::size_t I>
  [[nodiscard]] auto& destination() const {
    return detail::item_at<I>(destinations_).item;
  }

  template <class... E, std::size_t... I>
  LAZULI_PER_COMPILER void assign(const fused<E...>& sources, plan* report,
                                  std::index_sequence<I...> each) const {
    static_assert(sizeof...(E) == sizeof...(Destinations),
                  "lazuli: tie needs as many destinations as there are right sides");
    if constexpr (sizeof...(E) == sizeof...(Destinations) &&
                  (detail::check_writable<detail::element_t<Destinations>>() && ...)) {
      assign_trees(
          report, each,
          detail::tree_of<detail::value_t<Destinations>>(detail::item_at<I>(sources.parts))...);
    }
  }

  template <std::size_t... I, class... Nodes>
  LAZULI_PER_COMPILER void assign_trees(plan* report, std::index_sequence<I...> /*each*/,
                                        const Nodes&... nodes) const {
    // Arrays that get new storage are out of the planner's sight.
    const void* const objects[] = {&destination<I>()...};
    for (std::size_t later = 0; later < sizeof...(I); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (objects[earlier] == objects[later]) {
          detail::refuse_shared_destinations(earlier, later);
        }
      }
    }
    int id = detail::no_device;
    ((id = detail::common_device(detail::common_device(id, destination<I>().device()),
                                 detail::device_of(nodes))),
     ...);
    const detail::pack<detail::leaf_t<Destinations>...> targets{
        {detail::target_for(destination<I>(), nodes, id, report)}...};
    if (report == nullptr) {
      detail::log_if_stale(nodes...);
    }
    detail::assign_parts<detail::common_space_t<space_of<Destinations>...>>(report, id, targets,
                                                                            nodes...);
    if (report == nullptr) {
      (detail::log_write(detail::item_at<I>(targets)), ...);
      (adopt(destination<I>(), detail::item_at<I>(targets)), ...);
    }
  }

  template <class Destination, class Leaf>
  static void adopt(Destination& destination, const Leaf& storage) {
    if constexpr (detail::is_array<Destination>) {
      detail::internals::of(destination) = storage;
    }
  }

  // A reference to what has a name, and a view that has none.
  template <class D>
  struct held {
    held(D&& from) : item(std::forward<D>(from)) {}

    D item;
  };

  detail::pack<held<Destinations>...> destinations_;
};

/// The left side of `tie(u, v) = fuse(a, b)`. Each array or view is assigned to as it would be
/// alone, so an array takes the shape of its right side.
template <array_or_view... Destinations>
  requires(sizeof...(Destinations) > 0)
tied<Destinations...> tie(Destinations&&... destinations) {
  return tied<Destinations...>(std::forward<Destinations>(destinations)...);
}

/// Right sides to evaluate in one statement, sharing what they have in common.
template <class... E>
  requires((array_like<E> || element<std::remove_cvref_t<E>>) && ...)
auto fuse(E&&... sources) {
  return fused<decltype(detail::hold_part(std::forward<E>(sources)))...>{
      {{detail::hold_part(std::forward<E>(sources))}...}};
}

/// The steps that `destinations = sources` would take.
template <class... Destinations, class... E>
[[nodiscard]] plan explain(const tied<Destinations...>& destinations, const fused<E...>& sources) {
  plan report;
  destinations.assign(sources, &report, std::index_sequence_for<Destinations...>{});
  return report;
}

} // namespace lazuli
