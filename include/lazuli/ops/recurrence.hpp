// The states of a loop along an axis, for any function of the state before.
#pragma once

#include <lazuli/eval/recurring.hpp>
#include <lazuli/ops/fuse.hpp>
#include <lazuli/ops/map.hpp>
#include <lazuli/ops/rearrange.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

template <class E>
struct element_of : std::type_identity<E> {};

template <array_like E>
struct element_of<E> : std::type_identity<value_t<E>> {};

// What a user's function gets for an operand.
template <class E>
using argument_t = compute_t<typename element_of<E>::type>;

// A tree that has the first state of each line at all its positions.
template <class Initial, int Rank>
auto initial_states(const Initial& initial, const shape<Rank>& extents, int axis) {
  if constexpr (array_like<Initial>) {
    static_assert(Initial::rank < Rank, "lazuli: the initial states of a recurrence lack its axis");
    shape<Rank - 1> lines;
    for (int each = 0; each < Rank - 1; ++each) {
      lines[each] = extents[each < axis ? each : each + 1];
    }
    return detail::own_node(lazuli::expand_dims(lazuli::broadcast_to(initial, lines), axis));
  } else {
    return scalar<Initial>{initial};
  }
}

} // namespace detail

/// The states `s = function(s, e[k]...)` for each k along an axis, in order. The operands
/// broadcast. `function` is as for `map`, and what it returns is the type of the state; for a
/// tuple, the result is for `tie`. `initial` is the state before the first, or an array-like with
/// one for each line.
template <class F, class Initial, class... E>
  requires map_operands<E...>
[[nodiscard]] auto recurrence(F function, const Initial& initial, index_t axis, const E&... e) {
  using first = detail::argument_t<Initial>;
  using item = detail::pack<detail::argument_t<E>...>;
  const auto items = detail::make_map<item>(detail::into_pack{}, detail::operand_node<E>(e)...);
  constexpr int rank = decltype(items)::rank;
  if constexpr (detail::is_device_lambda<F>) {
    static_assert(detail::never<F>, "lazuli: mark the lambda LAZULI_FN, not __device__");
  } else if constexpr (rank == 0 || !std::is_invocable_v<const F&, const first&,
                                                         const detail::argument_t<E>&...>) {
    static_assert(detail::never<F>, "lazuli: a recurrence needs an axis, and a function that "
                                    "takes, as const, a state and one element of each operand");
  } else {
    using state = std::remove_cvref_t<
        std::invoke_result_t<const F&, const first&, const detail::argument_t<E>&...>>;
    static_assert(element<state> || detail::is_tuple<state>,
                  "lazuli: the state of a recurrence must be a number, a trivially copyable "
                  "struct, or a tuple of those");
    using wrapped = detail::user_function<F>;
    const int along = detail::check_axis("recurrence", axis, rank);
    const auto origin = detail::next_origin();
    const detail::recurrence_step<wrapped, state, rank> step{wrapped{std::move(function), origin},
                                                             along, origin};
    const auto start = detail::initial_states(initial, items.shape(), along);
    const auto part = [&]<std::size_t Part>(std::integral_constant<std::size_t, Part>) {
      return detail::as_expression(detail::make_call(
          detail::recurrence_part<wrapped, state, rank, Part>{step, items.shape()}, start, items));
    };
    if constexpr (detail::is_tuple<state>) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return lazuli::fuse(part(std::integral_constant<std::size_t, I>{})...);
      }(std::make_index_sequence<std::tuple_size_v<state>>{});
    } else {
      return part(std::integral_constant<std::size_t, detail::whole_state>{});
    }
  }
}

} // namespace lazuli
