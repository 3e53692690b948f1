// Writes values to places that a tree computes, among the elements of one array.
#pragma once

#include <lazuli/eval/assign.hpp>
#include <lazuli/expr/reshape.hpp>
#include <lazuli/expr/scatter.hpp>

#include <concepts>

namespace lazuli::detail {

// Returns false, and runs nothing, if the trees read what it might write.
template <class Store, class T, int Rank, class Space, class Places, class Values>
bool try_scatter(const leaf<T, Rank, Space>& target, const Places& places, const Values& values,
                 plan* report) {
  using evaluator =
      scatter_evaluator<T, Store, typename Places::evaluator, typename Values::evaluator>;
  constexpr int count = 1 + evaluator::facts.operands;
  const setting where{allocate<Space>,
                      common_device(common_device(target.device_id(), detail::device_of(places)),
                                    detail::device_of(values)),
                      report};

  // In place of a destination, entry 0 has the strides of a dense one, to order the loops.
  operand table[count + 1];
  operand* next = table;
  add_operand(next, dense_layout(places.shape()), nullptr, sizeof(T));
  table[0].use = role::unused;
  const evaluator root{{{places.lower(next)}, {values.lower(next)}}};
  loop_nest nest = make_nest(places.shape(), {table, next});
  target.lower(next);
  table[count].use = role::written;
  const loop_nest written = make_nest(target.shape(), {table + count, next});
  if (nest.size() == 0) {
    return true;
  }
  check_destination_of(written);
  for (const operand& source : nest.sources()) {
    if (overlaps(written, nest, source)) {
      return false;
    }
  }
  simplify(nest);
  detail::run_in(where, "lazuli: scatter", [&] {
    use_operands(where, {table, next});
    if constexpr (requires { Store::template try_in_bins<Places::rank>(nest, written, root); }) {
      if (report == nullptr && Store::template try_in_bins<Places::rank>(nest, written, root)) {
        return;
      }
    }
    backend<Space>::template scatter<Places::rank, count, evaluator>(nest, &root, report);
  });
  return true;
}

template <class T>
struct from_base {
  T* base;

  LAZULI_INLINE T* operator()(index_t offset) const { return base + offset; }
};

// The values of a tree, in a temporary beside a destination.
template <class T, class Node, class Target>
auto evaluated_beside(const Target& target, const Node& source, plan* report, const char* reason) {
  auto values = stage<T, typename Target::space>(dense_layout(source.shape()), target.device_id(),
                                                 report, reason);
  detail::assign(values, source, report);
  return values;
}

// `places_of` turns trees of indices into one of pointers, to whose shape the values broadcast.
template <class Store, class T, int Rank, class Space, class PlacesOf, class Values, class... Index>
void scatter(const leaf<T, Rank, Space>& target, const PlacesOf& places_of, plan* report,
             const Values& values, const Index&... indices) {
  constexpr int rank = decltype(places_of(indices...))::rank;
  if constexpr (!check_prebuilt<Space>() ||
                !(check_statement<typename Index::value_type, max_rank, Space, Index>() && ...) ||
                !check_statement<T, rank, Space, Values>()) {
  } else if constexpr ((has_reshapes<Values> || ... || has_reshapes<Index>)) {
    detail::with_resolved(
        [&](const auto&... trees) { detail::scatter<Store>(target, places_of, report, trees...); },
        values, indices...);
  } else {
    const auto places = places_of(indices...);
    check_broadcast(values.shape(), places.shape());
    const char* reason = "the indices or the values come from an earlier step";
    if constexpr (!(is_deferred<Values> || ... || is_deferred<Index>) &&
                  !(has_copies<Values> || ... || has_copies<Index>)) {
      if (detail::try_scatter<Store>(target, places, values, report)) {
        return;
      }
      reason = overlap_reason;
    }
    const auto safe = places_of(
        detail::evaluated_beside<typename Index::value_type>(target, indices, report, reason)...);
    detail::try_scatter<Store>(target, safe,
                               detail::evaluated_beside<T>(target, values, report, reason), report);
  }
}

} // namespace lazuli::detail
