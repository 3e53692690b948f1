// A batch of matrices as the solvers take it, and the ways between that and operands of any rank.
// Statements on a batch have rank 3, and so are compiled once for each type.
#pragma once

#include <lazuli/array/elements.hpp>
#include <lazuli/expr/gather.hpp>
#include <lazuli/ops/axes.hpp>
#include <lazuli/ops/complex.hpp>
#include <lazuli/ops/compound.hpp>
#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/grids.hpp>
#include <lazuli/ops/reducing.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

namespace lazuli {

/// The half of a square matrix that counts, with the diagonal.
enum class triangle : std::uint8_t { lower, upper };

namespace detail {

// No argument fits it. A program's own `solve(a, b)` is a better match than one that ends in a
// pack, so such functions do not take its calls through argument-dependent lookup.
template <class T>
concept absent = never<T>;

template <class T, class... Given>
T option_or(T option, const Given&... given) {
  static_assert(sizeof...(Given) <= 1, "lazuli: this function takes one option at most");
  ((option = static_cast<T>(given)), ...);
  return option;
}

// The type and the space in which a solver works on these operands.
template <class... E>
using solved_t = mean_t<common_t<E...>>;

template <class... E>
using solver_space = common_space_t<typename node_t<E>::space...>;

template <class A, class... More>
constexpr bool check_matrices() {
  static_assert(A::rank >= 2, "lazuli: this function needs a matrix, or a batch of them");
  static_assert(memory_space<solver_space<A, More...>>,
                "lazuli: these operands read no array in place, so a solver could run anywhere; "
                "write lz::eval<lz::device>(a) or lz::eval<lz::host>(a)");
  return A::rank >= 2 && memory_space<solver_space<A, More...>> &&
         check_operands<takes_any, common_t<A, More...>>();
}

template <class... E>
int device_for(const E&... e) {
  int id = no_device;
  ((id = common_device(id, detail::device_of(detail::node_of(e)))), ...);
  return id;
}

template <int Rank>
void check_square(const char* operation, const shape<Rank>& extents) {
  if (extents[Rank - 1] != extents[Rank - 2]) {
    fail<shape_error>({operation, ": the matrices of shape ", extents, " are not square"});
  }
}

// All axes but the last two.
template <int Rank>
shape<most(Rank - 2)> batch_of(const shape<Rank>& extents) {
  shape<most(Rank - 2)> batch;
  for (int axis = 0; axis < batch.rank; ++axis) {
    batch[axis] = extents[axis];
  }
  return batch;
}

// The elements of a dense array, with these axes in place of its first.
template <class T, int Rank, class Space, int Batch>
leaf<T, Batch + Rank - 1, Space> unfolded(const array<T, Rank, Space>& all,
                                          const shape<Batch>& batch) {
  shape<Batch + Rank - 1> extents;
  for (int axis = 0; axis < extents.rank; ++axis) {
    extents[axis] = axis < Batch ? batch[axis] : all.shape(axis - Batch + 1);
  }
  return detail::node_of(all).with_layout(dense_layout(extents));
}

// A result, with the batch axes of its operand.
template <class T, int Rank, class Space, int Batch>
array<T, Batch + Rank - 1, Space> in_batch(array<T, Rank, Space>&& all, const shape<Batch>& batch) {
  return detail::as_array(detail::unfolded(all, batch));
}

// For another library, on the current stream. That may write to an array, and only reads a view.
template <array_or_view E>
value_t<E>* address_for_library(const E& all) {
  const auto& elements = detail::node_of(all);
  value_t<E>* const first = elements.data();
  elements.storage->use(is_array<E> ? intent::write : intent::read);
  return first;
}

template <class E>
auto adjoint(const E& e) {
  if constexpr (complex_number<value_t<E>>) {
    return lazuli::conj(lazuli::matrix_transpose(e));
  } else {
    return lazuli::matrix_transpose(e);
  }
}

// Dense, and each stored by columns.
template <class T, class Space>
struct matrices {
  matrices(index_t how_many, index_t height, index_t width)
      : count(how_many), rows(height), columns(width), transposes(count, columns, rows) {}

  // A copy of `e`, which broadcasts to the batch.
  template <class E, int Batch>
  matrices(const E& e, const shape<Batch>& batch)
      : matrices(size_of(batch), e.shape(-2), e.shape(-1)) {
    lazuli::matrix_transpose(detail::as_view<T>(detail::unfolded(transposes, batch))) = e;
  }

  static matrices identities(index_t how_many, index_t height, index_t width) {
    matrices made(how_many, height, width);
    made.transposes = lazuli::eye<T>(width, height);
    return made;
  }

  [[nodiscard]] view<T, 3, Space> elements() { return lazuli::matrix_transpose(transposes); }
  [[nodiscard]] view<const T, 2, Space> diagonals() const { return lazuli::diagonal(transposes); }

  [[nodiscard]] bool is_empty() const { return transposes.size() == 0; }
  [[nodiscard]] index_t area() const { return rows * columns; }
  [[nodiscard]] index_t shorter_side() const { return smaller(rows, columns); }

  index_t count;
  index_t rows;
  index_t columns;
  array<T, 3, Space> transposes;
};

// A dense view of triangles, as a routine that takes columns sees it.
struct stored_triangles {
  template <class View>
  stored_triangles(const View& a, triangle which)
      : are_transposed(a.strides()[1] != 1),
        are_lower((which == triangle::lower) != are_transposed) {}

  bool are_transposed;
  bool are_lower;
};

// Throws `linalg_error` unless all of `holds` is true, whose first axis is the batch. On the device
// that comes from the next call that waits.
template <class Holds>
void expect(const Holds& holds, matrix_fault otherwise) {
  const auto extent = static_cast<index_t>(otherwise);
  const auto code = lazuli::where(holds, index_t{0}, extent + lazuli::indices(holds.shape(), 0));
  static_cast<void>(
      lazuli::eval(detail::as_expression(detail::checked_indices(detail::own_node(code), extent))));
}

// Specialised for each space, with a constructor from a device's number and these routines. None
// takes an empty batch, and each overwrites its matrices as LAPACK does.
//
//   factor(a, pivots)                       getrf
//   solve(factors, pivots, b)               getrs; one matrix serves a whole batch of b
//   solve_triangular(a, which, is_unit, b)  trtrs, likewise; a is a dense view, in either order
//   cholesky(a, info)                       potrf, of the lower half
//   reflect(a, tau), expand(q, tau)         geqrf, orgqr
//   eigh(a, w, with_vectors, info)          syevd, of the lower half
//   eig(a, w, vectors or null, info)        geev; if a is real, w has real, then imaginary parts
//   svd(a, s, wanted, info)                 gesdd; returns u and v, or its adjoint if `gives_vh`
template <class Space>
class solvers;

enum class singular_vectors : std::uint8_t { none, reduced, full };

} // namespace detail
} // namespace lazuli
