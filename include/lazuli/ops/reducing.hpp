// The arguments that reductions have in common, and the building of their node.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/rearrange.hpp>
#include <lazuli/eval/deferred.hpp>
#include <lazuli/expr/functions/reduction.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/map.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {

struct keepdims_t {};

/// Keeps the reduced axes, with extent 1, so that the result broadcasts against the operand.
inline constexpr keepdims_t keepdims{};

namespace detail {

template <class T>
inline constexpr bool is_axes = integer<T>;
template <int Count>
inline constexpr bool is_axes<axes<Count>> = true;

template <class... Options>
inline constexpr bool are_options = sizeof...(Options) == 0;
template <class Only>
inline constexpr bool are_options<Only> = is_axes<Only> || std::same_as<Only, keepdims_t>;
template <class Axes>
inline constexpr bool are_options<Axes, keepdims_t> = is_axes<Axes>;

} // namespace detail

/// What may follow the operand of a reduction: an axis or `axes(...)`, then `keepdims`. Without
/// axes, all are reduced.
template <class... Options>
concept reduction_options = detail::are_options<Options...>;

/// What may end the arguments of a scan, or of another function along one axis: nothing, or that
/// axis.
template <class... Axis>
concept scan_axis = sizeof...(Axis) <= 1 && (integer<Axis> && ...);

namespace detail {

inline index_t axis_or_last() { return -1; }

template <integer Axis>
index_t axis_or_last(Axis axis) {
  return to_index(axis);
}

// The axes that a call reduces, checked against the shape of its operand.
template <int Rank, int Count, bool Keep>
struct reduced_axes {
  static constexpr int count = Count;
  static constexpr int result_rank = Keep ? Rank : Rank - Count;

  const char* operation;
  shape<Rank> extents;
  unsigned set;

  // How many elements go into each result.
  [[nodiscard]] index_t length() const { return positions().second; }

  // Numbers those elements in C order.
  [[nodiscard]] std::pair<layout<Rank>, index_t> positions() const {
    layout<Rank> numbered{extents, {}, 0};
    index_t stride = 1;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      numbered.strides[axis] = has_axis(set, axis) ? stride : 0;
      stride *= has_axis(set, axis) ? extents[axis] : 1;
    }
    return {numbered, stride};
  }

  [[nodiscard]] layout<result_rank> results() const {
    shape<result_rank> kept;
    for (int from = 0, to = 0; to < result_rank; ++from) {
      if (Keep || !has_axis(set, from)) {
        kept[to++] = has_axis(set, from) ? 1 : extents[from];
      }
    }
    return dense_layout(kept);
  }

  void check_not_empty() const {
    if (length() == 0) {
      fail<value_error>({operation, ": there are no elements to choose from, since shape ", extents,
                         " is empty along a reduced axis"});
    }
  }
};

template <int Rank, std::same_as<keepdims_t>... Keep>
auto axes_to_reduce(const char* operation, const shape<Rank>& extents, Keep... /*keep*/) {
  return reduced_axes<Rank, Rank, (sizeof...(Keep) > 0)>{operation, extents, (1U << Rank) - 1};
}

// More axes than the rank can only hold a bad or a repeated one, which `axis_set` names.
template <int Rank, int Count, class... Keep>
auto axes_to_reduce(const char* operation, const shape<Rank>& extents, const axes<Count>& list,
                    Keep... /*keep*/) {
  return reduced_axes<Rank, (Count < Rank ? Count : Rank), (sizeof...(Keep) > 0)>{
      operation, extents, axis_set(operation, list, Rank)};
}

template <int Rank, integer Axis, class... Keep>
auto axes_to_reduce(const char* operation, const shape<Rank>& extents, Axis axis, Keep... keep) {
  return detail::axes_to_reduce(operation, extents, axes(axis), keep...);
}

template <class T, class Axes, class Node, class Op, class State, class Finish = fn::as_it_is>
auto reduction_of(const Axes& over, Node source, Op op, State identity, Finish finish = {}) {
  check_shape(over.results().shape, sizeof(T));
  const std::uint64_t version = detail::version_of(source);
  return detail::as_expression(
      reduce_node<T, reducer<State, Op, Finish>, Node, Axes::count, Axes::result_rank>{
          {std::move(op), identity, finish}, std::move(source), over.set, version, over.results()});
}

// The type of a sum or a product of T.
template <class T>
using total_t = std::conditional_t<
    std::integral<T>,
    std::conditional_t<std::is_signed_v<T> || std::same_as<T, bool>, std::int64_t, std::uint64_t>,
    compute_t<T>>;

// The type of a mean of T.
template <class T>
using mean_t = compute_t<at_least_t<T, kind::floating>>;

// The type in which a user's operator works: an initial value is weak, as any scalar is.
template <class E, class Initial>
using accumulated_t =
    compute_t<typename std::conditional_t<number<value_t<E>>,
                                          promote_all<typename promotes_as<E>::type, weak<Initial>>,
                                          std::type_identity<value_t<E>>>::type>;

template <class T, class Op>
auto user_operator(Op op) {
  if constexpr (is_device_lambda<Op>) {
    static_assert(never<Op>, "lazuli: mark the lambda LAZULI_FN, not __device__");
  } else {
    static_assert(
        requires(const Op& f, const T& x) {
          { f(x, x) } -> std::convertible_to<T>;
        }, "lazuli: the operator must take two elements, as const, and return one");
  }
  return user_function<Op>{std::move(op), next_origin()};
}

} // namespace detail
} // namespace lazuli

// Lets a reduction take its axes in braces: `sum(a, {0, 1})`.
#define LAZULI_BRACED_AXES(name, fewest)                                                           \
  template <array_like E, std::size_t Count, std::same_as<keepdims_t>... Keep>                     \
    requires(Count >= (fewest))                                                                    \
  auto name(E&& e, detail::braced<Count> which, Keep... keep) {                                    \
    return lazuli::name(std::forward<E>(e), detail::listed<axes>(which), keep...);                 \
  }
