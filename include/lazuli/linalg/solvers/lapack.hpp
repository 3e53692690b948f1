// The solvers on the host, a matrix at a time. LAPACK has threads of its own.
#pragma once

#include <lazuli/linalg/solvers/fortran.hpp>
#include <lazuli/linalg/solvers/matrices.hpp>

#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <>
class solvers<host> {
  template <class T>
  using batch = matrices<T, host>;
  template <class T>
  using vectors = array<T, 2, host>;
  using statuses = array<int, 1, host>;

public:
  static constexpr bool gives_vh = true;

  template <class Number>
  explicit solvers(Number /*device_id*/) {
#ifdef LAZULI_NO_LAPACK
    static_assert(never<Number>,
                  "lazuli: solvers on the host need LAPACK, which CMake did not find; install one, "
                  "such as Debian's libopenblas-dev");
#endif
  }

  template <class T>
  static void factor(batch<T>& a, vectors<int>& pivots) {
    for (index_t i = 0; i < a.count; ++i) {
      fortran::call(fortran::getrf<T>(), a.rows, a.columns, at(a, i), a.rows, at(pivots, i));
    }
  }

  template <class T>
  static void solve(batch<T>& factors, vectors<int>& pivots, batch<T>& b) {
    const index_t n = factors.rows;
    for (index_t i = 0; i < factors.count; ++i) {
      fortran::call(fortran::getrs<T>(), 'N', n, b.count / factors.count * b.columns,
                    at(factors, i), n, at(pivots, i), at(b, i), n);
    }
  }

  template <class T>
  static void solve_triangular(const host_view<const std::type_identity_t<T>, 3>& a, triangle which,
                               bool is_unit, batch<T>& b) {
    const stored_triangles stored(a, which);
    const index_t n = b.rows;
    for (index_t i = 0; i < a.shape(0); ++i) {
      fortran::call(fortran::trtrs<T>(), stored.are_lower ? 'L' : 'U',
                    stored.are_transposed ? 'T' : 'N', is_unit ? 'U' : 'N', n,
                    b.count / a.shape(0) * b.columns, detail::address_for_library(a) + i * n * n, n,
                    at(b, i), n);
    }
  }

  template <class T>
  static void cholesky(batch<T>& a, statuses& info) {
    for (index_t i = 0; i < a.count; ++i) {
      info(i) = fortran::call(fortran::potrf<T>(), 'L', a.rows, at(a, i), a.rows);
    }
  }

  template <class T>
  static void reflect(batch<T>& a, vectors<T>& tau) {
    with_workspace<T>(a.count, [&](index_t i, T* work, index_t size) {
      fortran::call(fortran::geqrf<T>(), a.rows, a.columns, at(a, i), a.rows, at(tau, i), work,
                    size);
    });
  }

  template <class T>
  static void expand(batch<T>& q, vectors<T>& tau) {
    with_workspace<T>(q.count, [&](index_t i, T* work, index_t size) {
      fortran::call(fortran::orgqr<T>(), q.rows, q.columns, tau.shape(1), at(q, i), q.rows,
                    at(tau, i), work, size);
    });
  }

  template <class T>
  static void eigh(batch<T>& a, vectors<real_t<T>>& w, bool with_vectors, statuses& info) {
    const index_t n = a.rows;
    host_array<int> integers(3 + 5 * n);
    host_array<real_t<T>> reals(complex_number<T> ? 1 + 5 * n + (with_vectors ? 2 * n * n : 0) : 0);
    with_workspace<T>(a.count, [&](index_t i, T* work, index_t size) {
      const auto with = [&](auto... more) {
        return fortran::call(fortran::syevd<T>(), with_vectors ? 'V' : 'N', 'L', n, at(a, i), n,
                             at(w, i), work, size, more..., integers.data(), integers.size());
      };
      info(i) = complex_number<T> ? with(reals.data(), reals.size()) : with();
    });
  }

  template <class T>
  static void eig(batch<T>& a, vectors<T>& w, batch<T>* right, statuses& info) {
    const index_t n = a.rows;
    host_array<real_t<T>> reals(2 * n);
    with_workspace<T>(a.count, [&](index_t i, T* work, index_t size) {
      const char job = right == nullptr ? 'N' : 'V';
      T* const v = right == nullptr ? work : at(*right, i);
      info(i) = complex_number<T> ? fortran::call(fortran::geev<T>(), 'N', job, n, at(a, i), n,
                                                  at(w, i), v, n, v, n, work, size, reals.data())
                                  : fortran::call(fortran::geev<T>(), 'N', job, n, at(a, i), n,
                                                  at(w, i), at(w, i) + n, v, n, v, n, work, size);
    });
  }

  template <class T>
  static std::pair<batch<T>, batch<T>> svd(batch<T>& a, vectors<real_t<T>>& s,
                                           singular_vectors wanted, statuses& info) {
    const index_t least = a.shorter_side();
    const bool is_full = wanted == singular_vectors::full;
    const index_t kept = wanted == singular_vectors::none ? 0 : least;
    batch<T> u(a.count, a.rows, is_full ? a.rows : kept);
    batch<T> vh(a.count, is_full ? a.columns : kept, a.columns);
    host_array<int> integers(8 * least);
    host_array<real_t<T>> reals(
        complex_number<T> ? 7 * least + kept * (5 * least + 2 * larger(a.rows, a.columns)) : 0);
    with_workspace<T>(a.count, [&](index_t i, T* work, index_t size) {
      const auto with = [&](auto... more) {
        return fortran::call(fortran::gesdd<T>(), is_full ? 'A' : (kept > 0 ? 'S' : 'N'), a.rows,
                             a.columns, at(a, i), a.rows, at(s, i), at(u, i), a.rows, at(vh, i),
                             larger(vh.rows, 1), work, size, more..., integers.data());
      };
      info(i) = complex_number<T> ? with(reals.data()) : with();
    });
    return {std::move(u), std::move(vh)};
  }

private:
  template <class T>
  static T* at(batch<T>& all, index_t i) {
    return all.transposes.data() + i * all.area();
  }

  template <class T>
  static T* at(vectors<T>& all, index_t i) {
    return all.data() + i * all.shape(1);
  }

  // A size of -1 asks for the best. The answer is a T, and so may have been rounded down.
  template <class T, class Routine>
  static void with_workspace(index_t count, const Routine& routine) {
    T best{};
    routine(0, &best, -1);
    host_array<T> work(static_cast<index_t>(convert<complex<double>>(best).real() * (1 + 1e-6)) +
                       1);
    for (index_t i = 0; i < count; ++i) {
      routine(i, work.data(), work.size());
    }
  }
};

} // namespace lazuli::detail
