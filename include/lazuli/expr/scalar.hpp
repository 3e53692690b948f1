// The node that has one value everywhere: a scalar operand, `zeros`, `ones` or `full`.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/operand.hpp>

namespace lazuli::detail {

template <class T>
struct scalar_evaluator {
  static constexpr tree_facts facts{};

  T value;

  template <class Tile>
  LAZULI_INLINE scalar_evaluator load(Tile& /*tile*/) const {
    return *this;
  }

  LAZULI_INLINE T operator[](int /*k*/) const { return value; }
};

template <class T, int Rank = 0>
struct scalar {
  using value_type = T;
  using space = any_space;
  using evaluator = scalar_evaluator<T>;
  static constexpr int rank = Rank;

  T value;
  detail::layout<Rank> layout{};

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] scalar<T, To> with_layout(const detail::layout<To>& other) const {
    return {value, other};
  }

  evaluator lower(operand*& /*next*/) const { return {value}; }
};

} // namespace lazuli::detail
