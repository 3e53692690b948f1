// Eigenvalues and singular values, with their vectors.
#pragma once

#include <lazuli/linalg/solvers/factors.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/floating.hpp>
#include <lazuli/ops/math.hpp>
#include <lazuli/ops/shift.hpp>

#include <concepts>
#include <limits>
#include <utility>

namespace lazuli {
namespace detail {

template <class Value, class T, int Rank, class Space>
struct eigen_pairs {
  array<Value, Rank - 1, Space> eigenvalues;
  array<T, Rank, Space> eigenvectors;
};

template <class T, int Rank, class Space>
struct svd_factors {
  array<T, Rank, Space> u;
  array<real_t<T>, Rank - 1, Space> s;
  array<T, Rank, Space> vh;
};

// Calls `iterate(info)` on matrices that are finite and whose largest elements are near 1, so that
// no square overflows or vanishes. Returns a column of the powers of two that restore the values.
template <class T, class Space, class Iterate>
array<real_t<T>, 2, Space> iterate_scaled(matrices<T, Space>& a, const Iterate& iterate) {
  constexpr int most_bits = std::numeric_limits<real_t<T>>::max_exponent - 2;
  if (a.is_empty()) {
    return array<real_t<T>, 2, Space>(a.count, 1);
  }
  const auto largest = lazuli::eval(lazuli::max(lazuli::abs(a.transposes), axes(1, 2))(_, newaxis));
  detail::expect(lazuli::isfinite(largest), matrix_fault::not_finite);
  auto scale = lazuli::eval(
      lazuli::exp2(lazuli::clip(lazuli::floor(lazuli::log2(largest)), -most_bits, most_bits)));
  a.transposes = lazuli::where(lazuli::isfinite(largest)(_, newaxis),
                               a.transposes * (1 / scale(_, newaxis)), false);
  array<int, 1, Space> info(a.count);
  iterate(info);
  detail::expect(info == 0, matrix_fault::unconverged);
  return scale;
}

// The vectors are left in `a`.
template <class T, class Space>
array<real_t<T>, 2, Space> eigh_in_place(const solvers<Space>& solver, matrices<T, Space>& a,
                                         bool with_vectors) {
  if constexpr (complex_number<T>) {
    lazuli::imag(lazuli::diagonal(a.transposes)) = 0;
  }
  array<real_t<T>, 2, Space> w(a.count, a.rows);
  w *= detail::iterate_scaled(a, [&](auto& info) { solver.eigh(a, w, with_vectors, info); });
  return w;
}

template <class T, class Space>
array<complex<real_t<T>>, 2, Space> eig_values(const solvers<Space>& solver, matrices<T, Space> a,
                                               matrices<T, Space>* vectors) {
  array<T, 2, Space> w(a.count, complex_number<T> ? a.rows : 2 * a.rows);
  w *= detail::iterate_scaled(a, [&](auto& info) { solver.eig(a, w, vectors, info); });
  if constexpr (complex_number<T>) {
    return w;
  } else {
    return w(_, slice(a.rows)) + w(_, slice(a.rows, _)) * complex<T>(0, 1);
  }
}

// Of a real matrix, a conjugate pair of vectors comes as its real and its imaginary part.
template <class T, class Space>
array<complex<real_t<T>>, 3, Space> eig_vectors(matrices<T, Space>& packed,
                                                const array<complex<real_t<T>>, 2, Space>& values) {
  const auto v = packed.elements();
  if constexpr (complex_number<T>) {
    return v;
  } else {
    const auto side = lazuli::imag(values)(_, newaxis);
    return lazuli::where(side < 0, lazuli::roll(v, 1, 2), v) +
           lazuli::where(side < 0, -v, lazuli::where(side > 0, lazuli::roll(v, -1, 2), 0)) *
               complex<T>(0, 1);
  }
}

// Without vectors, `u` and `vh` are left without storage.
template <class T, class Space>
svd_factors<T, 3, Space> svd_of(const solvers<Space>& solver, matrices<T, Space> a,
                                singular_vectors wanted) {
  const index_t left = wanted == singular_vectors::full ? a.rows : a.shorter_side();
  const index_t right = wanted == singular_vectors::full ? a.columns : a.shorter_side();
  svd_factors<T, 3, Space> made{{}, array<real_t<T>, 2, Space>(a.count, a.shorter_side()), {}};
  made.s *= detail::iterate_scaled(a, [&](auto& info) {
    auto [u, v] = solver.svd(a, made.s, wanted, info);
    if (wanted != singular_vectors::none) {
      made.u = u.elements()(_, _, slice(left));
      if constexpr (solvers<Space>::gives_vh) {
        made.vh = v.elements();
      } else {
        made.vh = detail::adjoint(v.elements()(_, _, slice(right)));
      }
    }
  });
  if (a.is_empty()) {
    made.u = matrices<T, Space>::identities(a.count, left, a.rows).transposes;
    made.vh = matrices<T, Space>::identities(a.count, a.columns, right).transposes;
  }
  return made;
}

} // namespace detail

/// `auto [eigenvalues, eigenvectors] = eigh(a)` of a Hermitian matrix, of which only the lower half
/// is read, or this `triangle`. The values ascend, and the vectors are columns.
template <array_like A>
[[nodiscard]] auto eigh(const A& a, std::same_as<triangle> auto... which) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::solved_t<A>;
    using space = detail::solver_space<A>;
    const triangle chosen = detail::option_or(triangle::lower, which...);
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<space> solver(detail::device_for(a));
    auto work = detail::lower_halves("eigh", a, chosen);
    auto values = detail::eigh_in_place(solver, work, true);
    if (detail::complex_number<T> && chosen == triangle::upper) {
      work.transposes = lazuli::conj(work.transposes);
    }
    return detail::eigen_pairs<detail::real_t<T>, T, A::rank, space>{
        detail::in_batch(std::move(values), batch),
        detail::in_batch(array<T, 3, space>(work.elements()), batch)};
  }
}

/// Its values alone.
template <array_like A>
[[nodiscard]] array_or_view auto eigvalsh(const A& a, std::same_as<triangle> auto... which) {
  if constexpr (detail::check_matrices<A>()) {
    const detail::solvers<detail::solver_space<A>> solver(detail::device_for(a));
    auto work = detail::lower_halves("eigvalsh", a, detail::option_or(triangle::lower, which...));
    return detail::in_batch(detail::eigh_in_place(solver, work, false),
                            detail::batch_of(a.shape()));
  }
}

/// `auto [eigenvalues, eigenvectors] = eig(a)` of any square matrix. Both are complex. The values
/// have no order, and the vectors are columns of length 1.
template <array_like A>
[[nodiscard]] auto eig(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using space = detail::solver_space<A>;
    using work = detail::matrices<detail::solved_t<A>, space>;
    using result = complex<detail::real_t<detail::solved_t<A>>>;
    detail::check_square("eig", a.shape());
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<space> solver(detail::device_for(a));
    work packed(detail::size_of(batch), a.shape(-1), a.shape(-1));
    auto values = detail::eig_values(solver, work(a, batch), &packed);
    auto vectors = detail::eig_vectors(packed, values);
    return detail::eigen_pairs<result, result, A::rank, space>{
        detail::in_batch(std::move(values), batch), detail::in_batch(std::move(vectors), batch)};
  }
}

/// Its values alone.
template <array_like A>
[[nodiscard]] array_or_view auto eigvals(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using work = detail::matrices<detail::solved_t<A>, detail::solver_space<A>>;
    detail::check_square("eigvals", a.shape());
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<detail::solver_space<A>> solver(detail::device_for(a));
    return detail::in_batch(detail::eig_values(solver, work(a, batch), static_cast<work*>(nullptr)),
                            batch);
  }
}

/// `auto [u, s, vh] = svd(a)`, where `a == matmul(u * s, vh)` and `s` descends. `u` and `vh` are
/// square, unless `full_matrices` is false; then they have only the vectors that go with `s`.
template <array_like A>
[[nodiscard]] auto svd(const A& a, std::same_as<bool> auto... full_matrices) {
  if constexpr (detail::check_matrices<A>()) {
    using T = detail::solved_t<A>;
    using space = detail::solver_space<A>;
    const auto batch = detail::batch_of(a.shape());
    const auto wanted = detail::option_or(true, full_matrices...)
                            ? detail::singular_vectors::full
                            : detail::singular_vectors::reduced;
    const detail::solvers<space> solver(detail::device_for(a));
    auto [u, s, vh] = detail::svd_of(solver, detail::matrices<T, space>(a, batch), wanted);
    return detail::svd_factors<T, A::rank, space>{detail::in_batch(std::move(u), batch),
                                                  detail::in_batch(std::move(s), batch),
                                                  detail::in_batch(std::move(vh), batch)};
  }
}

/// Its `s` alone.
template <array_like A>
[[nodiscard]] array_or_view auto svdvals(const A& a, detail::absent auto... /*none*/) {
  if constexpr (detail::check_matrices<A>()) {
    using work = detail::matrices<detail::solved_t<A>, detail::solver_space<A>>;
    const auto batch = detail::batch_of(a.shape());
    const detail::solvers<detail::solver_space<A>> solver(detail::device_for(a));
    return detail::in_batch(
        detail::svd_of(solver, work(a, batch), detail::singular_vectors::none).s, batch);
  }
}

} // namespace lazuli
