// Nested braces as the values of an array.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/eval/transfer.hpp>
#include <lazuli/expr/leaf.hpp>

#include <concepts>
#include <initializer_list>
#include <new>

namespace lazuli::detail {

template <class T, int Rank>
struct nested_list {
  using type = std::initializer_list<typename nested_list<T, Rank - 1>::type>;
};

template <class T>
struct nested_list<T, 0> {
  using type = T;
};

// Rank 0 is written as a list of one value.
template <class T, int Rank>
using literal = typename nested_list<T, Rank == 0 ? 1 : Rank>::type;

template <int Axis, class List, int Rank>
void measure_list(const List& list, shape<Rank>& extents) {
  if constexpr (Axis < Rank) {
    extents[Axis] = static_cast<index_t>(list.size());
    if (list.size() > 0) {
      detail::measure_list<Axis + 1>(*list.begin(), extents);
    }
  }
}

template <int Axis, class List, int Rank, class T>
void flatten_list(const List& list, const shape<Rank>& extents, T*& out) {
  const index_t expected = Rank == 0 ? 1 : extents[Axis];
  if (static_cast<index_t>(list.size()) != expected) {
    fail<shape_error>(
        {"a list of length ", list.size(), " does not fit axis ", Axis, " of shape ", extents});
  }
  for (const auto& item : list) {
    if constexpr (Axis + 1 < Rank) {
      detail::flatten_list<Axis + 1>(item, extents, out);
    } else {
      ::new (out++) T(item);
    }
  }
}

template <class T, int Rank, class Space>
leaf<T, Rank, Space> leaf_of_literal(const literal<T, Rank>& values) {
  shape<Rank> extents;
  detail::measure_list<0>(values, extents);
  auto listed = allocate_leaf<T, host>(dense_layout(extents), no_device);
  T* out = listed.base();
  detail::flatten_list<0>(values, extents, out);
  if constexpr (std::same_as<Space, host>) {
    return listed;
  } else {
    auto result = allocate_leaf<T, device>(listed.layout, no_device);
    detail::copy_dense(result, listed);
    return result;
  }
}

} // namespace lazuli::detail
