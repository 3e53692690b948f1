// The result of an operation on arrays.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/tree.hpp>

#include <concepts>
#include <utility>

namespace lazuli {

/// A computation that has not run. It fixes shapes and scalars when it is built, shares ownership
/// of its operands' storage, and reads their elements each time it is evaluated. `Node` is not
/// part of the interface: hold an expression in an `auto` or take it as an `array_like`.
template <class Node>
class [[nodiscard]] expression : public detail::tree<expression<Node>, Node> {
public:
  expression(const expression&) = default;
  expression(expression&&) = default;
  ~expression() = default;

  /// Makes a named expression stand for another computation. No element is written.
  expression& operator=(const expression&) & = default;
  expression& operator=(expression&&) & = default;

  /// Does not compile: an expression has no elements, and another computation has another type.
  template <class E>
    requires((array_like<E> || number<E>) && !std::same_as<E, expression>)
  void operator=(const E& /*source*/) const {
    static_assert(detail::never<E>, "lazuli: this is an expression, which cannot be assigned to; "
                                    "make an array of it first: auto x = lz::eval(a + b)");
  }

private:
  expression(detail::internals /*key*/, Node node) : expression::tree(std::move(node)) {}

  friend detail::internals;
};

} // namespace lazuli
