// The user's own element-wise functions, and conversion.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/expr/functions/select.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/fuse.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

// nvcc does not tell the host what such a lambda returns.
template <class F>
inline constexpr bool is_device_lambda =
#ifdef __NVCC__
    __nv_is_extended_device_lambda_closure_type(F);
#else
    false;
#endif

template <class F, class... Nodes>
auto map_nodes(F function, Nodes... nodes) {
  if constexpr (is_device_lambda<F>) {
    static_assert(never<F>, "lazuli: mark the lambda LAZULI_FN, not __device__");
  } else if constexpr (!requires(const F& f, const compute_t<typename Nodes::value_type>&... x) {
                         f(x...);
                       }) {
    static_assert(never<F>, "lazuli: map cannot call this function, as const, with one element of "
                            "each operand");
  } else {
    using T = std::remove_cvref_t<decltype(std::as_const(function)(
        std::declval<const compute_t<typename Nodes::value_type>&>()...))>;
    static_assert(element<T> || is_tuple<T>, "lazuli: a function for map must return a number, a "
                                             "trivially copyable struct, or a tuple of those");
    auto node = detail::make_map<T>(user_function<F>{std::move(function), next_origin()},
                                    std::move(nodes)...);
    if constexpr (is_tuple<T>) {
      return detail::fuse_parts(node, std::make_index_sequence<std::tuple_size_v<T>>{});
    } else {
      return detail::as_expression(std::move(node));
    }
  }
}

} // namespace detail

/// The arguments of `map`: array-likes and single values, not all of them values.
template <class... E>
concept map_operands =
    ((array_like<E> || element<std::remove_cvref_t<E>>) && ...) && (array_like<E> || ...);

/// `function` applied to the elements of the operands, broadcast together. Nothing is promoted, but
/// 16-bit floats arrive as `float`. For the device the function must be marked `LAZULI_FN`. It may
/// be called more than once for an element, and in any order. If it returns a tuple, the result
/// is for `tie`.
template <class F, class... E>
  requires map_operands<E...>
auto map(F function, E&&... operands) {
  return detail::map_nodes(std::move(function), detail::operand_node<std::remove_cvref_t<E>>(
                                                    std::forward<E>(operands))...);
}

/// The same for a plain function: `map<f>(a, b)`.
template <auto Function, class... E>
  requires map_operands<E...>
auto map(E&&... operands) {
  return lazuli::map(detail::named_function<Function>{}, std::forward<E>(operands)...);
}

/// The elements converted to T. Floating to integer truncates, saturates and maps NaN to 0; integer
/// to integer wraps; complex to real takes the real part.
template <number T, array_like E>
auto astype(E&& x) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    return detail::map_expression<T>(detail::fn::astype<T>{},
                                     detail::operand_node<T>(std::forward<E>(x)));
  }
}

} // namespace lazuli
