// Linear systems, inverses and determinants, by LU with partial pivoting.
#pragma once

#include <lazuli/linalg/matmul.hpp>
#include <lazuli/linalg/solvers/cusolver.hpp>
#include <lazuli/linalg/solvers/lapack.hpp>
#include <lazuli/linalg/solvers/pivots.hpp>
#include <lazuli/ops/math.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <utility>

namespace lazuli {

struct unit_diagonal_t {};

/// Tells `solve_triangular` to take the diagonal as ones, without reading it.
inline constexpr unit_diagonal_t unit_diagonal{};

namespace detail {

// The batch axes of `a x = b`, where a vector b is one column.
template <class A, class B>
auto batch_of_system(const char* operation, const A& a, const B& b) {
  static_assert(B::rank > 0, "lazuli: the right side of a system must be a vector or a matrix");
  if (a.shape(-2) != b.shape(most(B::rank - 2))) {
    fail<shape_error>({operation, ": a matrix of shape ", a.shape(), " and a right side of shape ",
                       b.shape(), " differ in their rows"});
  }
  return detail::broadcast_shapes(batch_of(a.shape()), batch_of(b.shape()));
}

template <class B>
auto as_columns(const B& b) {
  if constexpr (B::rank == 1) {
    return b(_, newaxis);
  } else {
    return b(ellipsis);
  }
}

// A result with a column for each of a right side of that rank.
template <int SideRank, class T, class Space, int Batch>
auto as_solution(matrices<T, Space>&& x, const shape<Batch>& batch) {
  if constexpr (SideRank == 1) {
    return detail::in_batch(
        detail::as_array(
            detail::node_of(x.transposes).with_layout(dense_layout(shape{x.count, x.rows}))),
        batch);
  } else {
    return detail::in_batch(array<T, 3, Space>(x.elements()), batch);
  }
}

template <class T, class Space>
void expect_regular(const view<const T, 3, Space>& triangles) {
  detail::expect(lazuli::diagonal(triangles) != 0, matrix_fault::singular);
}

// The device's getrs swaps rows one after another. With more than this many of them and of right
// sides, that takes longer than finding their order and gathering them.
inline constexpr index_t most_swapped = 32;

template <class T, class Space>
void solve_in_place(const solvers<Space>& solver, matrices<T, Space>& a, matrices<T, Space>& b) {
  if (a.is_empty()) {
    return;
  }
  array<int, 2, Space> pivots(a.count, a.rows);
  solver.factor(a, pivots);
  detail::expect_regular<T, Space>(a.elements());
  if constexpr (std::same_as<Space, device>) {
    if (a.rows > most_swapped && b.count / a.count * b.columns > most_swapped) {
      array<T, 3, Space> ordered =
          lazuli::take_along_axis(b.transposes, detail::order_of_rows(pivots)(_, newaxis));
      swap(b.transposes, ordered);
      solver.solve_triangular(a.elements(), triangle::lower, true, b);
      solver.solve_triangular(a.elements(), triangle::upper, false, b);
      return;
    }
  }
  if (!b.is_empty()) {
    solver.solve(a, pivots, b);
  }
}

// The matrices where they lie if they are dense, and otherwise a copy.
template <class T, class Space, class A, int Batch>
view<const T, 3, Space> to_read(const A& a, const shape<Batch>& batch) {
  const auto* own = detail::array_in<leaf<T, A::rank, Space>>(detail::node_of(a));
  if (own != nullptr && is_contiguous(own->layout) &&
      size_of(batch_of(a.shape())) == size_of(batch)) {
    layout<3> folded = dense_layout(shape{size_of(batch), a.shape(-2), a.shape(-1)});
    folded.offset = own->layout.offset;
    return detail::as_view<const T>(own->with_layout(folded));
  }
  return matrices<T, Space>(a, batch).elements();
}

// Calls `solve(solver, batch of a, copy of b)`. One matrix is not repeated for a batch of right
// sides.
template <class A, class B, class Solve>
auto solve_for_copy(const char* operation, const A& a, const B& b, const Solve& solve) {
  if constexpr (check_matrices<A, B>()) {
    check_square(operation, a.shape());
    const auto batch = detail::batch_of_system(operation, a, b);
    auto own = batch;
    for (int axis = 0; axis < own.rank && size_of(batch_of(a.shape())) == 1; ++axis) {
      own[axis] = 1;
    }
    const solvers<solver_space<A, B>> solver(detail::device_for(a, b));
    matrices<solved_t<A, B>, solver_space<A, B>> x(detail::as_columns(b), batch);
    solve(solver, own, x);
    return detail::as_solution<B::rank>(std::move(x), batch);
  }
}

template <class T, int Rank, class Space>
struct sign_and_logarithm {
  array<T, Rank, Space> sign;
  array<real_t<T>, Rank, Space> logabsdet;
};

// Expressions for the signs of the determinants, and in double for their logarithms.
template <class T, class Space>
auto determinants(const solvers<Space>& solver, matrices<T, Space> a) {
  array<int, 2, Space> pivots(a.count, a.rows);
  if (!a.is_empty()) {
    solver.factor(a, pivots);
  }
  const auto d = a.diagonals();
  const auto stays = pivots == lazuli::arange(a.rows) + 1;
  return std::pair(lazuli::prod(lazuli::sign(lazuli::where(stays, d, -d)), 1),
                   lazuli::sum(lazuli::log(lazuli::astype<double>(lazuli::abs(d))), 1));
}

template <class A>
auto determinants_of(const char* operation, const solvers<solver_space<A>>& solver, const A& a) {
  check_square(operation, a.shape());
  return detail::determinants(solver,
                              matrices<solved_t<A>, solver_space<A>>(a, batch_of(a.shape())));
}

template <class T, class Space, int Rank>
array<T, Rank, Space> power_of(const view<const T, Rank, Space>& a, std::uint64_t power) {
  auto result = lazuli::empty_like(a);
  if (power == 0) {
    result = lazuli::broadcast_to(lazuli::eye<T>(a.shape(-1)), a.shape());
  } else if (power == 1) {
    result = a;
  }
  auto next = lazuli::empty_like(a);
  view<const T, Rank, Space> so_far = a;
  const auto multiply_by = [&](const view<const T, Rank, Space>& factor) {
    next = lazuli::matmul(so_far, factor);
    swap(result, next);
    so_far.rebind(result);
  };
  for (std::uint64_t bit = std::bit_floor(power) / 2; bit > 0; bit /= 2) {
    multiply_by(so_far);
    if ((power & bit) != 0) {
      multiply_by(a);
    }
  }
  return result;
}

} // namespace detail

/// The `x` of `matmul(a, x) == b`. A `b` of rank 1 is a vector; otherwise batch axes broadcast.
template <array_like A, array_like B, detail::absent... None>
[[nodiscard]] array_or_view auto solve(const A& a, const B& b, None... /*none*/) {
  return detail::solve_for_copy("solve", a, b,
                                [&]<class Work>(const auto& solver, const auto& batch, Work& x) {
                                  Work factors(a, batch);
                                  detail::solve_in_place(solver, factors, x);
                                });
}

/// The same for one `triangle` of `a`, by default the upper. `unit_diagonal` may come last.
template <array_like A, array_like B, std::same_as<unit_diagonal_t>... Unit>
[[nodiscard]] array_or_view auto solve_triangular(const A& a, const B& b, triangle which,
                                                  Unit... unit) {
  constexpr bool is_unit = sizeof...(unit) > 0;
  return detail::solve_for_copy("solve_triangular", a, b,
                                [&]<class T, class Space>(const auto& solver, const auto& batch,
                                                          detail::matrices<T, Space>& x) {
                                  const auto triangles = detail::to_read<T, Space>(a, batch);
                                  if constexpr (!is_unit) {
                                    detail::expect_regular(triangles);
                                  }
                                  if (!x.is_empty()) {
                                    solver.solve_triangular(triangles, which, is_unit, x);
                                  }
                                });
}

template <array_like A, array_like B>
[[nodiscard]] array_or_view auto solve_triangular(const A& a, const B& b,
                                                  std::same_as<unit_diagonal_t> auto... unit) {
  return lazuli::solve_triangular(a, b, triangle::upper, unit...);
}

template <array_like A>
[[nodiscard]] array_or_view auto inv(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using work = detail::matrices<detail::solved_t<A>, detail::solver_space<A>>;
    detail::check_square("inv", a.shape());
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<detail::solver_space<A>> solver(detail::device_for(a));
    // The inverse of the transpose, stored by columns, is the inverse stored by rows.
    work transposed(lazuli::matrix_transpose(a), batch);
    work x = work::identities(transposed.count, transposed.rows, transposed.rows);
    detail::solve_in_place(solver, transposed, x);
    return detail::in_batch(std::move(x.transposes), batch);
  }
}

/// `auto [sign, logabsdet] = slogdet(a)`: 0 and minus infinity for a singular matrix.
template <array_like A>
[[nodiscard]] auto slogdet(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::solved_t<A>;
    using space = detail::solver_space<A>;
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<space> solver(detail::device_for(a));
    const auto [sign, logarithm] = detail::determinants_of("slogdet", solver, a);
    return detail::sign_and_logarithm<T, A::rank - 2, space>{
        detail::in_batch(array<T, 1, space>(sign), batch),
        detail::in_batch(array<detail::real_t<T>, 1, space>(logarithm), batch)};
  }
}

/// It overflows only if the result does.
template <array_like A>
[[nodiscard]] array_or_view auto det(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using space = detail::solver_space<A>;
    const detail::solvers<space> solver(detail::device_for(a));
    const auto [sign, logarithm] = detail::determinants_of("det", solver, a);
    return detail::in_batch(array<detail::solved_t<A>, 1, space>(sign * lazuli::exp(logarithm)),
                            detail::batch_of(a.shape()));
  }
}

/// By repeated squaring. A negative power is that of the inverse, which integers do not have.
template <array_like A>
[[nodiscard]] array_or_view auto matrix_power(const A& a, index_t power,
                                              detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::value_t<A>;
    detail::check_square("matrix_power", a.shape());
    if (power >= 0) {
      return detail::power_of<T, detail::solver_space<A>, A::rank>(
          a, static_cast<std::uint64_t>(power));
    }
    if constexpr (detail::blas_number<T>) {
      return detail::power_of<T, detail::solver_space<A>, A::rank>(
          detail::as_type<T>(lazuli::inv(a)), -static_cast<std::uint64_t>(power));
    } else {
      detail::fail<value_error>(
          {"matrix_power: integers have no power of ", power, "; use lz::astype"});
    }
  }
}

} // namespace lazuli
