// Arrays and views as mdspans, and mdspans as views.
#pragma once

#include <lazuli/array/tree.hpp>
#include <lazuli/array/wrap.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>

#include <cuda/std/mdspan>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli {

/// An mdspan layout whose strides may be zero or negative. Its offsets count from the element with
/// the lowest address, which is the mdspan's data handle.
struct layout_signed_stride {
  template <class Extents>
  class mapping {
  public:
    using extents_type = Extents;
    using index_type = typename Extents::index_type;
    using size_type = typename Extents::size_type;
    using rank_type = typename Extents::rank_type;
    using layout_type = layout_signed_stride;

    mapping() = default;

    mapping(const Extents& extents, const index_t* strides) : extents_(extents) {
      detail::reach reach;
      for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
        strides_[axis] = strides[axis];
        reach.add_axis(extents.extent(axis), strides[axis]);
        span_ = extents.extent(axis) == 0 ? 0 : span_;
      }
      first_ = -reach.low * span_;
      span_ *= reach.high - reach.low + 1;
    }

    template <class... Indices>
    LAZULI_FN constexpr index_type operator()(Indices... indices) const {
      index_type offset = first_;
      [[maybe_unused]] rank_type axis = 0;
      ((offset += static_cast<index_type>(indices) * strides_[axis++]), ...);
      return offset;
    }

    [[nodiscard]] LAZULI_FN constexpr const Extents& extents() const { return extents_; }
    [[nodiscard]] LAZULI_FN constexpr index_type stride(rank_type axis) const {
      return strides_[axis];
    }
    [[nodiscard]] LAZULI_FN constexpr index_type required_span_size() const { return span_; }

    LAZULI_FN static constexpr bool is_always_unique() { return false; }
    LAZULI_FN static constexpr bool is_always_exhaustive() { return false; }
    LAZULI_FN static constexpr bool is_always_strided() { return true; }
    LAZULI_FN static constexpr bool is_unique() { return false; }
    LAZULI_FN static constexpr bool is_exhaustive() { return false; }
    LAZULI_FN static constexpr bool is_strided() { return true; }

    LAZULI_FN friend constexpr bool operator==(const mapping& a, const mapping& b) {
      bool equal = a.extents_ == b.extents_;
      for (rank_type axis = 0; axis != Extents::rank(); ++axis) {
        equal = equal && a.strides_[axis] == b.strides_[axis];
      }
      return equal;
    }

  private:
    Extents extents_;
    index_type strides_[Extents::rank() == 0 ? 1 : Extents::rank()]{};
    index_type first_ = 0;
    index_type span_ = 1;
  };
};

/// The type that `mdspan()` returns. It owns nothing and checks no index.
template <class T, int Rank>
using strided_mdspan =
    cuda::std::mdspan<T, cuda::std::dextents<index_t, static_cast<std::size_t>(Rank)>,
                      layout_signed_stride>;

namespace detail {

template <int Rank>
auto extents_of(const shape<Rank>& of) {
  return [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
    return cuda::std::dextents<index_t, static_cast<std::size_t>(Rank)>(of[Axis]...);
  }(std::make_integer_sequence<int, Rank>{});
}

// A stride that is never taken may be anything in a view, but must be positive here.
template <int Rank>
auto positive_strides(const layout<Rank>& of) {
  const layout<Rank> dense = dense_layout(of.shape);
  const bool contiguous = is_contiguous(of);
  const index_t beyond = reach_of(of).high + 1;
  cuda::std::array<index_t, static_cast<std::size_t>(Rank)> steps{};
  for (int axis = 0; axis < Rank; ++axis) {
    const index_t step = contiguous            ? dense.strides[axis]
                         : of.shape[axis] == 1 ? beyond
                                               : of.strides[axis];
    if (step <= 0) {
      fail<value_error>({"to_mdspan: layout_stride needs positive strides, not ", of.strides,
                         "; v.mdspan() takes any"});
    }
    steps[static_cast<std::size_t>(axis)] = step;
  }
  return steps;
}

template <element T>
struct mdspan_maker<T> {
  template <int Rank>
  static strided_mdspan<T, Rank> make(T* first, const layout<Rank>& of) {
    using mapping = typename strided_mdspan<T, Rank>::mapping_type;
    const index_t lowest = size_of(of.shape) == 0 ? 0 : reach_of(of).low;
    return {first + lowest, mapping(extents_of(of.shape), of.strides.begin())};
  }
};

} // namespace detail

/// The layouts of the standard.
template <class Layout>
concept standard_layout =
    std::same_as<Layout, cuda::std::layout_right> || std::same_as<Layout, cuda::std::layout_left> ||
    std::same_as<Layout, cuda::std::layout_stride>;

/// `v.mdspan()` for code that asks for a standard layout. It throws if the strides do not fit that.
template <standard_layout Layout = cuda::std::layout_right, array_or_view E>
[[nodiscard]] auto to_mdspan(E&& v) {
  const auto where = detail::as_leaf(detail::node_of(v)).layout;
  const auto extents = detail::extents_of(where.shape);
  using span =
      cuda::std::mdspan<detail::element_t<E>, std::remove_const_t<decltype(extents)>, Layout>;
  if constexpr (std::same_as<Layout, cuda::std::layout_stride>) {
    return span(v.data(), typename span::mapping_type(extents, detail::positive_strides(where)));
  } else {
    constexpr bool right = std::same_as<Layout, cuda::std::layout_right>;
    if (!v.is_contiguous(right ? order::c : order::f)) {
      detail::fail<value_error>({"to_mdspan: shape ", where.shape, " with strides ", where.strides,
                                 " is not ", right ? "layout_right" : "layout_left"});
    }
    return span(v.data(), extents);
  }
}

/// A view of an mdspan's elements, with the same meaning of `owner` as for a pointer.
template <memory_space Space, element T, class Extents, class Layout, class Accessor,
          owner_pointer Owner = std::nullptr_t>
view<T, static_cast<int>(Extents::rank()), Space>
wrap(const cuda::std::mdspan<T, Extents, Layout, Accessor>& span, Owner owner = nullptr) {
  static_assert(std::is_convertible_v<Accessor, cuda::std::default_accessor<T>> &&
                    Layout::template mapping<Extents>::is_always_strided(),
                "lazuli: wrap needs an mdspan with strides, whose accessor reads plain memory");
  constexpr int rank = static_cast<int>(Extents::rank());
  shape<rank> extents;
  strides<rank> steps;
  if constexpr (rank > 0) {
    for (int axis = 0; axis < rank; ++axis) {
      extents[axis] = detail::to_index(span.extent(static_cast<std::size_t>(axis)));
      steps[axis] = detail::to_index(span.stride(static_cast<std::size_t>(axis)));
    }
  }
  T* first = span.data_handle();
  if (!span.empty()) {
    first += [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
      return span.mapping()(typename Extents::index_type{Axis * 0}...);
    }(std::make_index_sequence<Extents::rank()>{});
  }
  return lazuli::wrap<Space>(first, extents, steps, std::move(owner));
}

} // namespace lazuli
