// Turns products of strided matrices into calls that BLAS can make. Plain host code.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/statement.hpp>

#include <cstddef>
#include <utility>

namespace lazuli::detail {

// With its strides in c, a and b of `c = a * b`.
struct gemm_axis {
  index_t extent = 1;
  index_t strides[3]{};

  [[nodiscard]] bool is_continued_by(const gemm_axis& outer) const {
    return outer.strides[0] == extent * strides[0] && outer.strides[1] == extent * strides[1] &&
           outer.strides[2] == extent * strides[2];
  }
};

// As BLAS sees a matrix: by columns, `leading` apart, unless it is transposed.
struct blas_matrix {
  std::byte* data;
  index_t leading; // 0 if BLAS cannot take it
  bool transposed;
  index_t batch_stride;
};

inline blas_matrix as_blas(int part, const gemm_axis& down, const gemm_axis& across) {
  const index_t rows = down.extent;
  const index_t columns = across.extent;
  if ((rows == 1 || down.strides[part] == 1) && (columns == 1 || across.strides[part] >= rows)) {
    return {nullptr, columns == 1 ? rows : across.strides[part], false, 0};
  }
  if ((columns == 1 || across.strides[part] == 1) && (rows == 1 || down.strides[part] >= columns)) {
    return {nullptr, rows == 1 ? columns : down.strides[part], true, 0};
  }
  return {};
}

inline bool suit_blas(const gemm_axis& rows, const gemm_axis& columns, const gemm_axis& summed) {
  return as_blas(0, rows, columns).leading > 0 && as_blas(1, rows, summed).leading > 0 &&
         as_blas(2, summed, columns).leading > 0;
}

// Matrices that suit BLAS, and the axes along which there are more of them. One of those goes into
// each call, and there is a call for each position on the rest.
struct gemm_nest {
  gemm_axis rows;
  gemm_axis columns;
  gemm_axis summed;
  int batch_rank = 0;
  gemm_axis batch_axes[max_rank]{};

  // The longest along which a and b step forward, or else null.
  [[nodiscard]] const gemm_axis* batched() const {
    const gemm_axis* longest = nullptr;
    for (const gemm_axis* each = batch_axes; each != batch_axes + batch_rank; ++each) {
      const index_t sign = each->strides[0] < 0 ? -1 : 1;
      if (sign * each->strides[1] >= 0 && sign * each->strides[2] >= 0 &&
          (longest == nullptr || each->extent > longest->extent)) {
        longest = each;
      }
    }
    return longest;
  }

  [[nodiscard]] index_t calls() const {
    index_t count = 1;
    for (int axis = 0; axis < batch_rank; ++axis) {
      count *= batch_axes + axis == batched() ? 1 : batch_axes[axis].extent;
    }
    return count;
  }
};

// c = alpha * a * b + beta * c, `batch` times, where c is m by n and is not transposed.
struct gemm_call {
  index_t m;
  index_t n;
  index_t k;
  index_t batch;
  blas_matrix a;
  blas_matrix b;
  blas_matrix c;
};

// Specialised for each space with a `name`, a constructor from a `setting`, and `multiply<T>`.
template <class Space>
class blas;

// The operands are c, a and b.
template <class Call>
void for_each_gemm(const gemm_nest& nest, operand_range operands, const Call& call) {
  const gemm_axis* const batched = nest.batched();
  gemm_call each{nest.rows.extent,
                 nest.columns.extent,
                 nest.summed.extent,
                 batched == nullptr ? 1 : batched->extent,
                 as_blas(1, nest.rows, nest.summed),
                 as_blas(2, nest.summed, nest.columns),
                 as_blas(0, nest.rows, nest.columns)};
  blas_matrix* const matrices[] = {&each.c, &each.a, &each.b};
  for (index_t number = 0, calls = nest.calls(); number < calls; ++number) {
    for (int part = 0; part < 3; ++part) {
      operand moved = operands.first[part];
      index_t rest = number;
      for (const gemm_axis* axis = nest.batch_axes; axis != nest.batch_axes + nest.batch_rank;
           ++axis) {
        if (axis == batched) {
          moved.advance(axis->strides[0] < 0 ? (axis->extent - 1) * axis->strides[part] : 0);
          matrices[part]->batch_stride = magnitude(axis->strides[part]);
        } else {
          moved.advance(rest % axis->extent * axis->strides[part]);
          rest /= axis->extent;
        }
      }
      matrices[part]->data = moved.data;
    }
    gemm_call made = each;
    if (made.c.transposed) { // the transpose of a product is that of the transposes, reversed
      std::swap(made.m, made.n);
      std::swap(made.a, made.b);
      made.a.transposed = !made.a.transposed;
      made.b.transposed = !made.b.transposed;
      made.c.transposed = false;
    }
    call(made);
  }
}

template <class Space, class T>
void run_gemm(const gemm_nest& nest, operand_range operands, compute_t<T> alpha, compute_t<T> beta,
              const setting& where) {
  if (where.report != nullptr) {
    detail::for_each_gemm(nest, operands, [&](const gemm_call& call) {
      const index_t elements = call.m * call.n * (beta == compute_t<T>{} ? 1 : 2) * call.batch +
                               call.m * call.k * (call.a.batch_stride == 0 ? 1 : call.batch) +
                               call.n * call.k * (call.b.batch_stride == 0 ? 1 : call.batch);
      add_step(*where.report,
               library_step(blas<Space>::name, "the matrices are multiplied where they lie",
                            elements * index_t{sizeof(T)}));
    });
    return;
  }
  detail::run_in(where, "lazuli: matmul", [&] {
    const blas<Space> library(where);
    use_operands(where, operands);
    detail::for_each_gemm(nest, operands, [&](const gemm_call& call) {
      library.template multiply<T>(call, alpha, beta);
    });
  });
}

} // namespace lazuli::detail
