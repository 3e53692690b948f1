// What arrays, views and expressions have in common.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/iterator.hpp>
#include <lazuli/array/numpy_members.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/indexing.hpp>
#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/copying.hpp>
#include <lazuli/eval/transfer.hpp>
#include <lazuli/expr/indexed.hpp>
#include <lazuli/expr/traverse.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <class Node>
constexpr bool check_has_space() {
  constexpr bool has_space = memory_space<typename Node::space>;
  static_assert(has_space,
                "lazuli: this expression reads no array in place, so it could run anywhere; "
                "write lz::eval<lz::device>(e) or lz::eval<lz::host>(e)");
  return has_space;
}

template <class Node>
typename Node::value_type read_item(const Node& node) {
  using T = typename Node::value_type;
  using space = typename Node::space;
  uninitialized<T> result;
  if constexpr (Node::rank != 0) {
    static_assert(never<Node>, "lazuli: item() needs rank 0; give one index for each axis first");
  } else if constexpr (!check_has_space<Node>()) {
  } else if constexpr (is_leaf<Node> && std::same_as<space, host>) {
    return *node.exposed(intent::read);
  } else if constexpr (is_leaf<Node>) {
    detail::copy_dense(leaf<T, 0, host>{{}, &result.value, {}}, node);
  } else if constexpr (std::same_as<space, host>) {
    detail::assign(leaf<T, 0, host>{{}, &result.value, {}}, node);
  } else {
    const auto value = allocate_leaf<T, device>(layout<0>{}, detail::device_of(node));
    detail::assign(value, node);
    return detail::read_item(value);
  }
  return result.value;
}

template <class Element>
inline constexpr intent intent_for = std::is_const_v<Element> ? intent::read : intent::write;

// `e(indices...)`.
template <class E, class... I>
decltype(auto) subscript(E& e, const I&... indices) {
  const auto& node = detail::node_of(e);
  if constexpr (array_or_view<E> && std::same_as<typename node_t<E>::space, host> &&
                sizeof...(I) == rank_of<E> && (integer<I> && ...)) {
    const index_t place = detail::offset_at(node.layout, indices...);
    const auto& elements = detail::underlying(node);
    elements.storage->use_on_host(intent_for<element_t<E>>);
    return static_cast<element_t<E>&>(elements.base()[detail::offset_from_base(node, place)]);
  } else {
    return detail::rewrap<E>(detail::relayout(
        node, [&](const auto& whole) { return detail::index_layout(whole, indices...); }));
  }
}

template <class I>
concept computed_index = array_like<I> && rank_of<I> == 0 && integer<value_t<I>>;

// `axis` is the one that the first index stands for, in a tree that has all but those of integers.
template <class Node, class I, class... Rest>
auto at_computed(const Node& tree, int axis, int unnamed_axes, const I& index,
                 const Rest&... rest) {
  const auto later = [&] {
    if constexpr (sizeof...(Rest) == 0) {
      return tree;
    } else {
      return detail::at_computed(
          tree, axis + (std::same_as<I, ellipsis_t> ? unnamed_axes : int{!integer<I>}),
          unnamed_axes, rest...);
    }
  };
  if constexpr (computed_index<I>) {
    return detail::at_indices("indexing", fetching{}, later(), axis, detail::own_node(index));
  } else {
    return later();
  }
}

// `e(indices...)`, where some are integers that are yet to be computed.
template <class E, class... I>
auto computed_subscript(const E& e, const I&... indices) {
  const auto or_all = []<class Index>(const Index& index) {
    if constexpr (computed_index<Index>) {
      return _;
    } else {
      return index;
    }
  };
  constexpr int named =
      (0 + ... + int{!std::same_as<I, newaxis_t> && !std::same_as<I, ellipsis_t>});
  return detail::as_expression(
      detail::at_computed(detail::own_node(e(or_all(indices)...)), 0, E::rank - named, indices...));
}

template <class E, class Node>
concept iterable = array_or_view<E> && std::same_as<typename Node::space, host>;

template <class E>
auto first_of(E& v) {
  return element_iterator<element_t<E>, rank_of<E>>(v.data(), detail::as_leaf(node_of(v)).layout);
}

// A deleted function keeps the traits right where an assertion would not, but has no message. The
// compiler shows these among its arguments.
namespace advice {
struct call_item_to_get_the_value;
struct or_assign_to_A_i_j_ellipsis_which_does_not_wait;
struct reduce_with_any_or_all_and_then_call_item;
struct copy_with_to_host_or_to_vector_to_iterate;
struct write_lz_copy_around_the_container;
} // namespace advice

template <class Derived, class Node>
class tree : public numpy_members<Derived> {
public:
  using value_type = typename Node::value_type;
  static constexpr int rank = Node::rank;

  [[nodiscard]] lazuli::shape<rank> shape() const { return node_.shape(); }

  /// The extent of one axis; a negative axis counts from the end.
  [[nodiscard]] index_t shape(index_t axis) const {
    return node_.shape()[check_axis("shape", axis, rank)];
  }

  [[nodiscard]] index_t size() const { return size_of(node_.shape()); }

  /// NumPy's basic indexing. On a host array or view, an integer for each axis gives a reference;
  /// anything else gives a view or an expression.
  template <axis_index... I>
  decltype(auto) operator()(const I&... indices) {
    return detail::subscript(static_cast<Derived&>(*this), indices...);
  }

  template <axis_index... I>
  decltype(auto) operator()(const I&... indices) const {
    return detail::subscript(static_cast<const Derived&>(*this), indices...);
  }

  template <axis_index I>
  decltype(auto) operator[](const I& index) {
    return (*this)(index);
  }

  template <axis_index I>
  decltype(auto) operator[](const I& index) const {
    return (*this)(index);
  }

  /// The elements of a host array or view, in C order. Asking waits for copies that are under way.
  [[nodiscard]] auto begin()
    requires iterable<Derived, Node>
  {
    return detail::first_of(static_cast<Derived&>(*this));
  }

  [[nodiscard]] auto begin() const
    requires iterable<Derived, Node>
  {
    return detail::first_of(static_cast<const Derived&>(*this));
  }

  [[nodiscard]] auto end()
    requires iterable<Derived, Node>
  {
    return begin() + size();
  }

  [[nodiscard]] auto end() const
    requires iterable<Derived, Node>
  {
    return begin() + size();
  }

  /// The value of something of rank 0. It waits for the device.
  [[nodiscard]] value_type item() const {
    detail::log_if_stale(node_);
    return detail::read_item(detail::node_of(static_cast<const Derived&>(*this)));
  }

  // Likely mistakes.
  template <class T, class Advice = advice::call_item_to_get_the_value,
            class More = advice::or_assign_to_A_i_j_ellipsis_which_does_not_wait>
    requires(rank == 0 && std::is_arithmetic_v<T>)
  operator T() const = delete;

  template <class Advice = advice::reduce_with_any_or_all_and_then_call_item>
    requires(rank > 0)
  explicit operator bool() const = delete;

  template <class Advice = advice::copy_with_to_host_or_to_vector_to_iterate>
    requires(!iterable<Derived, Node>)
  [[nodiscard]] const value_type* begin() const = delete;

  template <class Advice = advice::copy_with_to_host_or_to_vector_to_iterate>
    requires(!iterable<Derived, Node>)
  [[nodiscard]] const value_type* end() const = delete;

  /// An integer array-like of rank 0 may stand for an integer. The result is then an expression,
  /// which does not wait for it.
  template <class... I>
    requires(array_like<I> || ...)
  auto operator()([[maybe_unused]] const I&... indices) const {
    constexpr bool are_indices = ((axis_index<I> || computed_index<I>) && ...);
    static_assert(are_indices, "lazuli: an array cannot be an index; use lz::take or lz::put with "
                               "indices, and lz::extract or lz::where with a mask");
    if constexpr (are_indices) {
      return detail::computed_subscript(static_cast<const Derived&>(*this), indices...);
    }
  }

  template <array_like I>
  auto operator[](const I& index) const {
    return (*this)(index);
  }

protected:
  tree() = default;
  explicit tree(Node node) : node_(std::move(node)) {}

  Node node_;

  friend internals;
};

// Specialised in mdspan.hpp, which core.hpp leaves out for the sake of its compile time.
template <class T>
struct mdspan_maker {
  static_assert(never<T>, "lazuli: mdspan() needs <lazuli/lazuli.hpp>");
};

// What arrays and views have in common.
template <class Derived, class T, int Rank, class Space>
class strided : public tree<Derived, leaf<T, Rank, Space>> {
  static_assert(Rank >= 0 && Rank <= max_rank, "lazuli: ranks go from 0 to 8");

public:
  using space_type = Space;

  /// In elements.
  [[nodiscard]] lazuli::strides<Rank> strides() const { return this->node_.layout.strides; }

  [[nodiscard]] index_t nbytes() const { return this->node_.bytes(); }

  /// The device that holds the elements, or -1 if none does.
  [[nodiscard]] int device() const { return this->node_.device_id(); }

  /// Whether the elements fill one block in that order.
  [[nodiscard]] bool is_contiguous(order ordering = order::c) const {
    return detail::is_contiguous(this->node_.layout, ordering);
  }

protected:
  strided() = default;
  explicit strided(leaf<T, Rank, Space> node) : strided::tree(std::move(node)) {}
};

} // namespace lazuli::detail
