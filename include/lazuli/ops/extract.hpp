// The elements that a mask chooses, and where they are. The size of the result depends on the data,
// so these wait for the device.
#pragma once

#include <lazuli/array/elements.hpp>
#include <lazuli/backend/cuda/cub/select.hpp>
#include <lazuli/backend/host/select.hpp>
#include <lazuli/ops/division.hpp>
#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/map.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <new>
#include <utility>

namespace lazuli {
namespace detail {
namespace fn {

template <class T>
struct flagged {
  T value;
  bool chosen;
};

template <class T>
struct with_flag {
  template <class Mask, class Value>
  LAZULI_INLINE flagged<T> operator()(const Mask& mask, const Value& value) const {
    return {convert<T>(value), convert<bool>(mask)};
  }
};

} // namespace fn

template <class Mask, class Values, int Rank>
auto select_on_host(const Mask& mask, const Values& values, const shape<Rank>& extents) {
  using T = typename Values::value_type;
  const blocks_of<bool, Mask> flags(mask, extents);
  const blocks_of<T, Values> items(values, extents);
  const host_selection selection(flags.blocks);
  auto result = allocate_leaf<T, host>(dense_layout(shape{selection.count()}), no_device);
  selection.visit([&] {
    return [&, reader =
                   host_blocks::reader(items.blocks)](const host_selection::chosen& part) mutable {
      T* out = result.base() + part.start;
      if constexpr (std::same_as<Values, position<Rank>>) {
        if (values.shape() == extents && is_contiguous(values.layout)) { // as for `nonzero`
          part.for_each([&, first = values.layout.offset + part.position](index_t offset) {
            *out++ = first + offset;
          });
          return;
        }
      }
      const T* block = reader.template read<T>(part.block).first;
      part.for_each([&](index_t offset) { ::new (out++) T(block[offset]); });
    };
  });
  return result;
}

template <class T, class Node>
leaf<T, 1, host> chosen_values(const Node& candidates, host /*space*/) {
  leaf<T, 1, host> result{{}, nullptr, {}};
  detail::with_staged<host>(
      [&](const auto& mask, const auto& values) {
        result = detail::select_on_host(mask, values, candidates.shape());
      },
      detail::item_at<0>(candidates.children), detail::item_at<1>(candidates.children));
  return result;
}

#ifdef __CUDACC__

template <class Node, class Children = decltype(Node::children)>
inline constexpr bool has_portable_children = false;

template <class Node, class... Each>
inline constexpr bool has_portable_children<Node, pack<Each...>> =
    ((Each::evaluator::facts.unportable == 0) && ...);

// Packs as many values as there is room for, and leaves the number of all of them in `count`. One
// kernel both counts and writes, so that the two cannot round a condition differently.
template <class T, class Node>
void pack_chosen(const Node& candidates, const leaf<T, 1, device>& packed,
                 const leaf<index_t, 0, device>& count) {
  using evaluator = typename Node::evaluator;
  if constexpr (has_portable_children<Node>) {
    const lowered_rows rows(count, candidates);
    rows.nest.operands.first[0] = detail::operand_of(count, role::written);
    rows.nest.operands.first[1] = detail::operand_of(packed, role::written);
    rows.nest.operands.first[1].capacity() = packed.size();
    if (try_in_order(rows.nest, every_axis,
                     {evaluator::facts, record_selection<T, evaluator>, true}, &rows.evaluator,
                     {allocate<device>, count.device_id(), nullptr})) {
      return;
    }
  }
  detail::with_staged_elements(candidates, count.device_id(),
                               [&]<class Access>(const Access& elements, const setting& where) {
                                 cub_select<fn::flagged<T>, Access>::run(
                                     elements, size_of(candidates.shape()), packed.base(),
                                     packed.size(), count.base(), where);
                               });
}

// The first sweep has room for all that may be chosen, up to a limit, and so is mostly the only
// one.
template <class T, class Node>
leaf<T, 1, device> chosen_values(const Node& candidates, device /*space*/) {
  constexpr index_t most_room = (index_t{1} << 29) / index_t{sizeof(T)};
  constexpr index_t most_room_for_each = 4; // with more, copying them out costs little
  const index_t size = size_of(candidates.shape());
  auto result = detail::allocate_beside<T>(candidates, shape<1>(0));
  detail::with_staged<device>(
      [&](const auto& plain) {
        if (size == 0) {
          return;
        }
        const auto count = detail::allocate_beside<index_t>(candidates, shape<0>{});
        try {
          result = detail::allocate_beside<T>(candidates, shape<1>(smaller(size, most_room)));
        } catch (const out_of_memory&) { // NOLINT(bugprone-empty-catch): it then only counts
        }
        detail::pack_chosen(plain, result, count);
        const index_t room = result.size();
        const shape<1> chosen(detail::read_item(count));
        result.layout = dense_layout(chosen);
        if (chosen[0] > room) {
          result.storage.reset();
          result = detail::allocate_beside<T>(candidates, chosen);
          detail::pack_chosen(plain, result, count);
        } else if (chosen[0] * most_room_for_each < room) {
          const auto roomy = std::exchange(result, detail::allocate_beside<T>(candidates, chosen));
          detail::assign(result, roomy);
        }
      },
      candidates);
  return result;
}

#endif

} // namespace detail

/// A vector of the elements of `e` at which `mask` is not zero, in C order. The two broadcast.
template <array_like Mask, array_like E>
[[nodiscard]] array_or_view auto extract(const Mask& mask, const E& e) {
  using T = detail::value_t<E>;
  const auto candidates = detail::make_map<detail::fn::flagged<T>>(
      detail::fn::with_flag<T>{}, detail::node_of(mask), detail::node_of(e));
  using node = std::remove_const_t<decltype(candidates)>;
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<Mask>>() &&
                detail::check_runs_alone<node>()) {
    detail::log_if_stale(candidates);
    return detail::as_array(detail::chosen_values<T>(candidates, typename node::space{}));
  }
}

/// For each axis, a vector of the indices of the elements that are not zero, in C order:
/// `auto [rows, columns] = nonzero(m)`.
template <array_like E>
[[nodiscard]] auto nonzero(const E& e) {
  static_assert(E::rank > 0, "lazuli: nonzero needs at least one axis");
  const auto dense = detail::dense_layout(e.shape());
  auto places = lazuli::extract(e, detail::as_expression(detail::position<E::rank>{dense}));
  std::array<decltype(places), std::size_t{E::rank}> indices;
  if constexpr (E::rank == 1) {
    indices[0] = std::move(places);
  } else {
    int axis = 0;
    for (auto& along : indices) {
      along = places / dense.strides[axis] % dense.shape[axis];
      ++axis;
    }
  }
  return indices;
}

} // namespace lazuli
