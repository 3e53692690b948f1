// The mdspan that arrays and views hand to a user's kernel.
#pragma once

#include <lazuli/array/tree.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>

#include <cuda/std/mdspan>

#include <cstddef>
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

template <element T>
struct mdspan_maker<T> {
  template <int Rank>
  static strided_mdspan<T, Rank> make(T* first, const layout<Rank>& of) {
    using mapping = typename strided_mdspan<T, Rank>::mapping_type;
    const auto extents = [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
      return typename mapping::extents_type(of.shape[Axis]...);
    }(std::make_integer_sequence<int, Rank>{});
    const index_t lowest = size_of(of.shape) == 0 ? 0 : reach_of(of).low;
    return {first + lowest, mapping(extents, of.strides.begin())};
  }
};

} // namespace detail
} // namespace lazuli
