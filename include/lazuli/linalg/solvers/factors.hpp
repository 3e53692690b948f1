// The factorisations into triangles: Cholesky's, LU and QR.
#pragma once

#include <lazuli/linalg/matmul.hpp>
#include <lazuli/linalg/solvers/cusolver.hpp>
#include <lazuli/linalg/solvers/lapack.hpp>
#include <lazuli/linalg/solvers/pivots.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

namespace lazuli {

/// Whether `q` has as many columns as the shorter side of the matrix, or is square.
enum class qr_mode : std::uint8_t { reduced, complete };

namespace detail {

template <class T, int Rank, class Space>
struct lu_factors {
  array<real_t<T>, Rank, Space> p;
  array<T, Rank, Space> l;
  array<T, Rank, Space> u;
};

template <class T, int Rank, class Space>
struct qr_factors {
  array<T, Rank, Space> q;
  array<T, Rank, Space> r;
};

// A copy whose lower halves are that half of Hermitian matrices, or its conjugate.
template <class A>
auto lower_halves(const char* operation, const A& a, triangle which) {
  check_square(operation, a.shape());
  const auto turned = lazuli::moveaxis(a, -1, which == triangle::lower ? -1 : -2);
  return matrices<solved_t<A>, solver_space<A>>(lazuli::tril(turned), batch_of(a.shape()));
}

template <class T, class Space>
array<T, 3, Space> cholesky_of(const solvers<Space>& solver, matrices<T, Space> a, triangle which) {
  if (!a.is_empty()) {
    array<int, 1, Space> info(a.count);
    solver.cholesky(a, info);
    detail::expect(info(_, newaxis) == 0 && lazuli::real(a.diagonals()) > 0,
                   matrix_fault::indefinite);
  }
  if (which == triangle::lower) {
    return lazuli::tril(a.elements());
  }
  return lazuli::triu(a.transposes);
}

// The first columns, with ones on the diagonal and zeros above.
template <class T, class Space>
auto unit_lower(matrices<T, Space>& a) {
  const auto kept = a.elements()(_, _, slice(a.shorter_side()));
  const auto above = detail::above_diagonal(kept);
  return lazuli::where(above < 0, kept, above == 0);
}

template <class T, class Space>
lu_factors<T, 3, Space> lu_of(const solvers<Space>& solver, matrices<T, Space> a) {
  const index_t m = a.rows;
  array<int, 2, Space> pivots(a.count, m);
  pivots(_, slice(a.columns, _)) = lazuli::arange<int>(1, m + 1)(slice(a.columns, _));
  if (!a.is_empty()) {
    solver.factor(a, pivots);
  }
  const auto order = pivots.size() > 0 ? detail::order_of_rows(pivots) : pivots;
  return {lazuli::astype<real_t<T>>(order(_, newaxis) == lazuli::arange<int>(m)(_, newaxis)),
          detail::unit_lower(a), lazuli::triu(a.elements()(_, slice(a.shorter_side())))};
}

// The product of the reflections I - tau v v' is I - V inverse(I + tau triu(V' V, 1)) tau V'. That
// takes three calls for a whole batch, where cuSOLVER would need one for each matrix.
template <class T, class Space>
array<T, 3, Space> expand_batch(const solvers<Space>& solver, matrices<T, Space>& a,
                                const array<T, 2, Space>& tau, index_t columns) {
  const array<T, 3, Space> v = detail::unit_lower(a);
  const array<T, 3, Space> scaled = tau(_, _, newaxis) * detail::adjoint(v);
  matrices<T, Space> overlaps(lazuli::matmul(scaled, v), shape{a.count});
  matrices<T, Space> shares(scaled(_, _, slice(columns)), shape{a.count});
  solver.solve_triangular(overlaps.elements(), triangle::upper, true, shares);
  array<T, 3, Space> q(a.count, a.rows, columns);
  q = lazuli::eye<T>(a.rows, columns);
  q -= lazuli::matmul(v, shares.elements());
  return q;
}

template <class T, class Space>
qr_factors<T, 3, Space> qr_of(const solvers<Space>& solver, matrices<T, Space> a, qr_mode mode) {
  const index_t inner = mode == qr_mode::complete ? a.rows : a.shorter_side();
  if (a.is_empty()) {
    return {matrices<T, Space>::identities(a.count, inner, a.rows).transposes,
            array<T, 3, Space>(a.count, inner, a.columns)};
  }
  array<T, 2, Space> tau(a.count, a.shorter_side());
  solver.reflect(a, tau);
  array<T, 3, Space> r = lazuli::triu(a.elements()(_, slice(inner)));
  if constexpr (std::same_as<Space, device>) {
    if (a.count > 1) {
      return {detail::expand_batch(solver, a, tau, inner), std::move(r)};
    }
  }
  matrices<T, Space> q(a.count, a.rows, inner);
  q.transposes(_, slice(a.shorter_side())) = a.transposes(_, slice(a.shorter_side()));
  solver.expand(q, tau);
  return {q.elements(), std::move(r)};
}

} // namespace detail

/// The lower triangle `l` with `a == matmul(l, conj(transpose(l)))`, or its adjoint for
/// `triangle::upper`. Only that half of `a` is read.
template <array_like A>
[[nodiscard]] array_or_view auto cholesky(const A& a, std::same_as<triangle> auto... which) {
  if constexpr (detail::check_matrices<A>()) {
    const triangle chosen = detail::option_or(triangle::lower, which...);
    const detail::solvers<detail::solver_space<A>> solver(detail::device_for(a));
    return detail::in_batch(
        detail::cholesky_of(solver, detail::lower_halves("cholesky", a, chosen), chosen),
        detail::batch_of(a.shape()));
  }
}

/// `auto [p, l, u] = lu(a)`, whose product is `a`: a permutation, a lower triangle with ones on its
/// diagonal, and an upper one.
template <array_like A>
[[nodiscard]] auto lu(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::solved_t<A>;
    using space = detail::solver_space<A>;
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<space> solver(detail::device_for(a));
    auto [p, l, u] = detail::lu_of(solver, detail::matrices<T, space>(a, batch));
    return detail::lu_factors<T, A::rank, space>{detail::in_batch(std::move(p), batch),
                                                 detail::in_batch(std::move(l), batch),
                                                 detail::in_batch(std::move(u), batch)};
  }
}

/// `auto [q, r] = qr(a)`, whose product is `a`: orthonormal columns, and an upper triangle.
template <array_like A>
[[nodiscard]] auto qr(const A& a, std::same_as<qr_mode> auto... mode) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::solved_t<A>;
    using space = detail::solver_space<A>;
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<space> solver(detail::device_for(a));
    auto [q, r] = detail::qr_of(solver, detail::matrices<T, space>(a, batch),
                                detail::option_or(qr_mode::reduced, mode...));
    return detail::qr_factors<T, A::rank, space>{detail::in_batch(std::move(q), batch),
                                                 detail::in_batch(std::move(r), batch)};
  }
}

} // namespace lazuli
