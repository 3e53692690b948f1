// The product of a sparse matrix and a dense one, and its loops on the host.
#pragma once

#include <lazuli/backend/host/threads.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/plan/statement.hpp>

#include <algorithm>

namespace lazuli::detail {

// y = A x, where x and y have `width` contiguous columns and do not overlap. Nothing is empty.
template <class T, class Index>
struct sparse_job {
  index_t rows;
  index_t columns;
  index_t stored;
  index_t width;
  const Index* starts;
  const Index* indices;
  const T* values;
  const T* x;
  index_t x_pitch;
  T* y;
  index_t y_pitch;
};

// Specialised for each space with a `name`, and `multiply(job, setting)`.
template <class Space>
struct sparse_engine;

template <>
struct sparse_engine<host> {
  static constexpr const char* name = "sparse rows";

  // Threads get equal shares of the rows and the stored elements together.
  template <class T, class Index>
  static void multiply(const sparse_job<T, Index>& job, const setting& /*where*/) {
    const auto row_at = [&](index_t work) {
      const auto is_before = [&](const Index& start) {
        return start + (&start - job.starts) < work;
      };
      return std::partition_point(job.starts, job.starts + job.rows, is_before) - job.starts;
    };
    const index_t work = job.stored + job.rows;
    run_on_threads(work, threads_for(work * job.width), [&](index_t first, index_t last) {
      for (index_t row = row_at(first), end = row_at(last); row < end; ++row) {
        job.width == 1 ? multiply_row<true>(job, row) : multiply_row<false>(job, row);
      }
    });
  }

private:
  template <bool IsVector, class T, class Index>
  static void multiply_row(const sparse_job<T, Index>& job, index_t row) {
    const index_t width = IsVector ? 1 : job.width;
    T only{};
    T* const sums = IsVector ? &only : job.y + row * job.y_pitch;
    std::fill_n(sums, width, T{});
    for (index_t k = job.starts[row]; k < job.starts[row + 1]; ++k) {
      const T value = job.values[k];
      const T* const x = job.x + job.indices[k] * (IsVector ? 1 : job.x_pitch);
      for (index_t j = 0; j < width; ++j) {
        sums[j] += fn::multiply{}(value, x[j]);
      }
    }
    if constexpr (IsVector) {
      job.y[row] = only;
    }
  }
};

} // namespace lazuli::detail
