// What depends on the rank of a matrix. A singular value counts if it exceeds `rtol` times the
// largest, and by default that is the longer side times the type's epsilon.
#pragma once

#include <lazuli/expr/call.hpp>
#include <lazuli/linalg/solvers/spectra.hpp>
#include <lazuli/linalg/solvers/systems.hpp>
#include <lazuli/ops/fill.hpp>
#include <lazuli/ops/statistics.hpp>

#include <concepts>
#include <limits>
#include <utility>

namespace lazuli {
namespace detail {

template <class T, int Rank, class... Given>
real_t<T> tolerance_for(const char* operation, const shape<Rank>& extents, Given... rtol) {
  const auto side = static_cast<real_t<T>>(larger(extents[Rank - 1], extents[Rank - 2]));
  const auto chosen = detail::option_or(side * std::numeric_limits<real_t<T>>::epsilon(), rtol...);
  if (!(chosen >= 0)) {
    fail<value_error>({operation, ": the tolerance must be 0 or more, not ", chosen});
  }
  return chosen;
}

template <class Values>
auto counts_for_rank(const Values& s, value_t<Values> rtol) {
  return s > rtol * s(ellipsis, slice(1));
}

// V times the inverses of the values that count.
template <class T, class Space>
auto divided_vectors(const svd_factors<T, 3, Space>& of, real_t<T> rtol) {
  return detail::adjoint(of.vh) *
         lazuli::where(detail::counts_for_rank(of.s, rtol), 1 / of.s, 0)(_, newaxis);
}

// Singular values as a call, which runs only when they are read.
template <class T, int Rank>
struct deferred_svdvals {
  using value_type = real_t<T>;

  shape<Rank> results;

  template <class Space>
  void run(const leaf<value_type, Rank, Space>& target, plan* report,
           const leaf<T, Rank + 1, Space>& a) const {
    detail::take_step(
        report,
        [&] {
          return library_step("svdvals", "they are found when they are read",
                              a.bytes() + target.bytes());
        },
        [&] {
          detail::assign(target, detail::own_node(lazuli::svdvals(detail::as_view<const T>(a))));
        });
  }
};

template <class X, class Residuals, class Ranks, class Values>
struct least_squares {
  X x;
  Residuals residuals;
  Ranks rank;
  Values s;
};

// The QR factors of [a b] have those of a, and q' b beside them. So q is never formed.
template <class T, class Space>
class reduced_system {
public:
  reduced_system(const solvers<Space>& solver, matrices<T, Space> both, index_t unknowns,
                 real_t<T> rtol)
      : x(both.count, unknowns, both.columns - unknowns),
        ranks(lazuli::full(shape{both.count}, unknowns)) {
    if (!both.is_empty()) {
      array<T, 2, Space> tau(both.count, both.shorter_side());
      solver.reflect(both, tau);
    }
    const auto top = both.elements()(_, slice(unknowns));
    const auto sides = top(_, _, slice(unknowns, _));
    const auto out_of_reach = both.elements()(_, slice(unknowns, both.columns), slice(unknowns, _));
    r = lazuli::triu(top(_, _, slice(unknowns)));
    residuals = lazuli::sum(lazuli::abs2(lazuli::triu(out_of_reach)), 1);
    if (r.size() > 0 && both.rows >= unknowns && try_as_regular(solver, sides, rtol)) {
      return;
    }
    const auto parts =
        detail::svd_of(solver, matrices<T, Space>(r, ranks.shape()), singular_vectors::reduced);
    x.elements() = lazuli::matmul(detail::divided_vectors(parts, rtol),
                                  lazuli::matmul(detail::adjoint(parts.u), sides));
    residuals += lazuli::sum(lazuli::abs2(lazuli::matmul(r, x.elements()) - sides), 1);
    ranks = lazuli::count_nonzero(detail::counts_for_rank(parts.s, rtol), 1);
  }

  matrices<T, Space> x;
  array<index_t, 1, Space> ranks;
  array<real_t<T>, 2, Space> residuals;
  array<T, 3, Space> r;

private:
  // The norms of r and of its inverse bound its condition, at a small part of the cost of an SVD.
  bool try_as_regular(const solvers<Space>& solver, const view<T, 3, Space>& sides,
                      real_t<T> rtol) {
    const index_t n = x.rows;
    matrices<T, Space> solved(x.count, n, n + x.columns);
    const auto inverse = solved.transposes(_, slice(n));
    inverse = lazuli::eye<T>(n);
    solved.elements()(_, _, slice(n, _)) = sides;
    solver.solve_triangular(r, triangle::upper, false, solved);
    x.transposes = solved.transposes(_, slice(n, _));
    const auto is_within = [&, this](const auto& bound) {
      return lazuli::all(bound * rtol < 1 && bound > 0 && lazuli::diagonal(r)(_, newaxis) != 0)
          .item();
    };
    return is_within(loose_norm(r) * loose_norm(inverse)) ||
           is_within(tighter_norm(r) * tighter_norm(inverse));
  }

  // It exceeds the largest singular value by up to the square root of the side.
  static auto loose_norm(const view<const T, 3, Space>& a) {
    return lazuli::vector_norm(a, axes(1, 2), keepdims);
  }

  // This does by the fourth root, and costs a product. Large matrices of floats need it.
  static array<real_t<T>, 3, Space> tighter_norm(const view<const T, 3, Space>& a) {
    const array<real_t<T>, 3, Space> loose = loose_norm(a);
    const array<T, 3, Space> unit = a / loose;
    const array<T, 3, Space> square = lazuli::matmul(detail::adjoint(unit), unit);
    return loose * lazuli::sqrt(loose_norm(square));
  }
};

} // namespace detail

/// The pseudo-inverse.
template <array_like A>
[[nodiscard]] array_or_view auto pinv(const A& a, std::floating_point auto... rtol) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::solved_t<A>;
    using space = detail::solver_space<A>;
    const auto tolerance = detail::tolerance_for<T>("pinv", a.shape(), rtol...);
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<space> solver(detail::device_for(a));
    const auto parts = detail::svd_of(solver, detail::matrices<T, space>(a, batch),
                                      detail::singular_vectors::reduced);
    return detail::in_batch(
        array<T, 3, space>(
            lazuli::matmul(detail::divided_vectors(parts, tolerance), detail::adjoint(parts.u))),
        batch);
  }
}

/// How many singular values count.
template <array_like A>
[[nodiscard]] array_or_view auto matrix_rank(const A& a, std::floating_point auto... rtol) {
  if constexpr (detail::check_matrices<A>()) {
    const auto tolerance =
        detail::tolerance_for<detail::solved_t<A>>("matrix_rank", a.shape(), rtol...);
    return lazuli::eval(
        lazuli::count_nonzero(detail::counts_for_rank(lazuli::svdvals(a), tolerance), -1));
  }
}

/// `auto [x, residuals, rank, s] = lstsq(a, b)`: the shortest `x` that brings `matmul(a, x)`
/// nearest to `b`, the squared distance that is left for each column, and the rank of `a`. `s` is
/// an expression for the singular values of `a`. It waits for the device.
template <array_like A, array_like B>
[[nodiscard]] auto lstsq(const A& a, const B& b, std::floating_point auto... rtol) {
  if constexpr (detail::check_matrices<A, B>()) {
    using T = detail::solved_t<A, B>;
    using space = detail::solver_space<A, B>;
    const auto tolerance = detail::tolerance_for<T>("lstsq", a.shape(), rtol...);
    const auto batch = detail::batch_of_system("lstsq", a, b);
    const auto sides = detail::as_columns(b);
    const index_t n = a.shape(-1);
    const detail::solvers<space> solver(detail::device_for(a, b));
    detail::matrices<T, space> both(detail::size_of(batch), a.shape(-2), n + sides.shape(-1));
    const auto joined =
        lazuli::matrix_transpose(detail::as_view<T>(detail::unfolded(both.transposes, batch)));
    joined(ellipsis, slice(n)) = a;
    joined(ellipsis, slice(n, _)) = sides;

    detail::reduced_system<T, space> system(solver, std::move(both), n, tolerance);
    const auto r = detail::unfolded(system.r, batch);
    const auto values = lazuli::diagonal(detail::as_view<T>(r)).shape();
    auto residuals = detail::in_batch(std::move(system.residuals), batch);
    auto x = detail::as_solution<B::rank>(std::move(system.x), batch);
    auto ranks = detail::in_batch(std::move(system.ranks), batch);
    auto s = detail::as_expression(
        detail::make_call(detail::deferred_svdvals<T, values.rank>{values}, r));
    return detail::least_squares<decltype(x), decltype(residuals), decltype(ranks), decltype(s)>{
        std::move(x), std::move(residuals), std::move(ranks), std::move(s)};
  }
}

} // namespace lazuli
