// Sparse matrices in compressed rows.
#pragma once

#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/range.hpp>
#include <lazuli/ops/sets.hpp>

#include <concepts>
#include <cstdint>
#include <limits>

namespace lazuli {

/// A matrix of which only some elements are stored, row by row and in the order of their columns.
/// It is a value, as an array is. `Index` counts its rows, its columns and those elements.
template <number T, memory_space Space, class Index = std::int32_t>
class csr_matrix {
  static_assert(std::same_as<T, detail::mean_t<T>>,
                "lazuli: a csr_matrix holds float, double or a lz::complex");
  static_assert(std::same_as<Index, std::int32_t> || std::same_as<Index, std::int64_t>,
                "lazuli: a csr_matrix counts in std::int32_t or std::int64_t");

public:
  using value_type = T;
  using space_type = Space;

  /// Has `values(k)` at row `rows(k)` and column `columns(k)`. These come in any order, and values
  /// for one place are added. It waits for the device.
  template <array_like Rows, array_like Columns, array_like Values>
  csr_matrix(const lazuli::shape<2>& extents, const Rows& rows, const Columns& columns,
             const Values& values)
      : extents_(extents) {
    static_assert(Rows::rank == 1 && Columns::rank == 1 && Values::rank == 1,
                  "lazuli: the rows, columns and values of a csr_matrix must be vectors");
    if constexpr (detail::check_index_types<Rows, Columns>()) {
      if (rows.shape() != values.shape() || columns.shape() != values.shape()) {
        detail::fail<shape_error>({"csr_matrix: there are ", rows.size(), " rows and ",
                                   columns.size(), " columns for ", values.size(), " values"});
      }
      compress(vector<index_t>(rows), vector<index_t>(columns), vector<T>(values));
    }
  }

  [[nodiscard]] lazuli::shape<2> shape() const { return extents_; }
  [[nodiscard]] index_t shape(index_t axis) const {
    return extents_[detail::check_axis("shape", axis, 2)];
  }

  /// How many elements are stored. Some may be zero.
  [[nodiscard]] index_t nnz() const { return values_.size(); }

  /// Where each row starts among the stored elements, and then `nnz()`.
  [[nodiscard]] view<const Index, 1, Space> indptr() const { return starts_; }

  /// The column of each stored element.
  [[nodiscard]] view<const Index, 1, Space> indices() const { return columns_; }

  /// The stored elements, which may be assigned to.
  [[nodiscard]] view<T, 1, Space> values() { return values_; }
  [[nodiscard]] view<const T, 1, Space> values() const { return values_; }

private:
  template <class U>
  using vector = array<U, 1, Space>;

  void compress(const vector<index_t>& rows, const vector<index_t>& columns,
                const vector<T>& values) {
    const auto [height, width] = extents_;
    detail::check_shape(extents_);
    check_countable(detail::larger(height, width), "rows or columns");
    if (values.size() > 0) {
      const auto outside = rows < 0 || rows >= height || columns < 0 || columns >= width;
      const index_t k =
          lazuli::min(lazuli::where(outside, lazuli::arange(rows.size()), INT64_MAX)).item();
      if (k != INT64_MAX) {
        detail::fail<index_error>({"csr_matrix: triplet ", k, ", at row ", lazuli::item(rows(k)),
                                   " and column ", lazuli::item(columns(k)),
                                   ", is out of range for shape ", extents_});
      }
    }
    const auto [places, stored_as] = lazuli::unique_inverse(rows * width + columns);
    check_countable(places.size(), "elements");
    starts_ = lazuli::searchsorted(places, lazuli::arange(height + 1) * width);
    columns_ = places % detail::larger(width, 1);
    values_ = detail::as_array(detail::allocate_beside<T>(detail::node_of(places), places.shape()));
    values_ = 0;
    lazuli::scatter_add(values_, stored_as, values);
  }

  static void check_countable(index_t count, const char* things) {
    if (count > std::numeric_limits<Index>::max()) {
      detail::fail<value_error>({"csr_matrix: ", count, " ", things,
                                 " need std::int64_t as the third template argument"});
    }
  }

  lazuli::shape<2> extents_;
  vector<Index> starts_;
  vector<Index> columns_;
  vector<T> values_;
};

} // namespace lazuli
