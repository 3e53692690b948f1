// Turns a product of strided matrices into calls that BLAS can make. Plain host code.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/statement.hpp>

#include <cstddef>
#include <utility>

namespace lazuli::detail {

// As BLAS sees a matrix: by columns, `leading` apart, unless it is transposed.
struct blas_matrix {
  std::byte* data;
  index_t leading; // 0 if BLAS cannot take it
  bool transposed;
  index_t batch_stride;
};

// Of an operand whose strides are those of the columns and then of the rows.
inline blas_matrix as_blas(const operand& of, index_t rows, index_t columns) {
  const index_t across = of.strides[0];
  const index_t down = of.strides[1];
  if ((rows == 1 || down == 1) && (columns == 1 || across >= rows)) {
    return {of.data, columns == 1 ? rows : across, false, 0};
  }
  if ((columns == 1 || across == 1) && (rows == 1 || down >= columns)) {
    return {of.data, rows == 1 ? columns : down, true, 0};
  }
  return {};
}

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

// The nest has the result's shape, and as operands c, a and b, each of which BLAS can take. One
// batch axis goes into each call, and there is a call for each position on the rest.
template <class Call>
void for_each_gemm(loop_nest nest, index_t k, const Call& call) {
  const operand* entries = nest.operands.first;
  gemm_call each{nest.extents[1], nest.extents[0], k, 1, {}, {}, {}};
  each.c = as_blas(entries[0], each.m, each.n);
  each.a = as_blas(entries[1], each.m, k);
  each.b = as_blas(entries[2], k, each.n);
  nest.remove_axis(0);
  nest.remove_axis(0);
  simplify(nest);

  int longest = -1;
  for (int axis = 0; axis < nest.rank; ++axis) {
    if (nest.extents[axis] > each.batch && entries[1].strides[axis] >= 0 &&
        entries[2].strides[axis] >= 0) {
      longest = axis;
      each.batch = nest.extents[axis];
    }
  }
  blas_matrix* const matrices[] = {&each.c, &each.a, &each.b};
  for (index_t number = 0; number < nest.size() / each.batch; ++number) {
    for (int i = 0; i < 3; ++i) {
      operand moved = entries[i];
      index_t rest = number;
      for (int axis = 0; axis < nest.rank; ++axis) {
        const index_t extent = axis == longest ? 1 : nest.extents[axis];
        moved.advance(rest % extent * moved.strides[axis]);
        rest /= extent;
      }
      matrices[i]->data = moved.data;
      matrices[i]->batch_stride = longest < 0 ? 0 : moved.strides[longest];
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
void run_gemm(const loop_nest& nest, index_t k, compute_t<T> alpha, compute_t<T> beta,
              const setting& where) {
  if (where.report != nullptr) {
    detail::for_each_gemm(nest, k, [&](const gemm_call& call) {
      const index_t elements = call.m * call.n * (beta == compute_t<T>{} ? 1 : 2) * call.batch +
                               call.m * k * (call.a.batch_stride == 0 ? 1 : call.batch) +
                               call.n * k * (call.b.batch_stride == 0 ? 1 : call.batch);
      add_step(*where.report,
               library_step(blas<Space>::name, "the matrices are multiplied where they lie",
                            elements * index_t{sizeof(T)}));
    });
    return;
  }
  detail::run_in(where, "lazuli: matmul", [&] {
    const blas<Space> library(where);
    use_operands(where, nest.operands);
    detail::for_each_gemm(
        nest, k, [&](const gemm_call& call) { library.template multiply<T>(call, alpha, beta); });
  });
}

} // namespace lazuli::detail
