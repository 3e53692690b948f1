// The solvers on the device. Each has a routine for one matrix that fills the device, and most have
// one for many small ones.
#pragma once

#include <lazuli/linalg/solvers/cusolver_session.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// A routine's form for T.
#define LAZULI_ROUTINE(library, name, complex_name)                                                \
  detail::for_type<T>(library##S##name, library##D##name, library##C##complex_name,                \
                      library##Z##complex_name)
#define LAZULI_CUBLAS(name) LAZULI_ROUTINE(cublas, name, name)
#define LAZULI_CUSOLVER(name) LAZULI_ROUTINE(cusolverDn, name, name)

template <>
class solvers<device> : cusolver_session {
  template <class T>
  using batch = matrices<T, device>;
  template <class T>
  using vectors = array<T, 2, device>;
  using statuses = array<int, 1, device>;

public:
  static constexpr bool gives_vh = false;

  explicit solvers(int device_id) : cusolver_session(device_id) {}

  template <class T>
  void factor(batch<T>& a, vectors<int>& pivots) const {
    const int m = narrowed(a.rows);
    const int n = narrowed(a.columns);
    const statuses info(a.count);
    if (m == n && n <= rows_for_each_factored * a.count) {
      check_cublas(LAZULI_CUBLAS(getrfBatched)(blas<device>(where).handle(), n,
                                               pointers<T>(a.transposes)[0], n, at(pivots),
                                               at(info), narrowed(a.count)),
                   "getrfBatched");
      return;
    }
    with_workspace<T>(
        "getrf", a.count,
        [&, this](int* size) {
          return LAZULI_CUSOLVER(getrf_bufferSize)(handle(), m, n, at(a), m, size);
        },
        [&, this](index_t i, auto* work, int /*size*/) {
          return LAZULI_CUSOLVER(getrf)(handle(), m, n, at(a, i), m, work, at(pivots, i), at(info));
        });
  }

  template <class T>
  void solve(batch<T>& factors, vectors<int>& pivots, batch<T>& b) const {
    const int n = narrowed(factors.rows);
    const int sides = narrowed(b.count / factors.count * b.columns);
    if (is_better_batched(factors.count, n)) {
      const pointers<T> to(factors.transposes, b.transposes);
      int info = 0;
      check_cublas(LAZULI_CUBLAS(getrsBatched)(blas<device>(where).handle(), CUBLAS_OP_N, n, sides,
                                               to[0], n, at(pivots), to[1], n, &info,
                                               narrowed(b.count)),
                   "getrsBatched");
      return;
    }
    const statuses info(1);
    for (index_t i = 0; i < factors.count; ++i) {
      check_cusolver(LAZULI_CUSOLVER(getrs)(handle(), CUBLAS_OP_N, n, sides, at(factors, i), n,
                                            at(pivots, i), at(b, i), n, at(info)),
                     "getrs");
    }
  }

  template <class T>
  void solve_triangular(const device_view<const std::type_identity_t<T>, 3>& a, triangle which,
                        bool is_unit, batch<T>& b) const {
    const blas<device> library(where);
    const stored_triangles stored(a, which);
    const index_t count = a.shape(0);
    const int n = narrowed(b.rows);
    const int sides = narrowed(b.count / count * b.columns);
    const T one = 1;
    const auto call = [&](auto routine, auto left, auto right, auto... how_many) {
      check_cublas(routine(library.handle(), CUBLAS_SIDE_LEFT,
                           stored.are_lower ? lower : CUBLAS_FILL_MODE_UPPER,
                           stored.are_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                           is_unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, n, sides,
                           reinterpret_cast<const cuda_t<T>*>(&one), left, n, right, n,
                           how_many...),
                   "trsm");
    };
    if (is_better_batched(count, n)) {
      const pointers<T> to(a, b.transposes);
      call(LAZULI_CUBLAS(trsmBatched), to[0], to[1], narrowed(count));
      return;
    }
    for (index_t i = 0; i < count; ++i) {
      call(LAZULI_CUBLAS(trsm_v2), at(a, i), at(b, i));
    }
  }

  template <class T>
  void cholesky(batch<T>& a, statuses& info) const {
    const int n = narrowed(a.rows);
    if (is_better_batched(a.count, n)) {
      check_cusolver(LAZULI_CUSOLVER(potrfBatched)(handle(), lower, n, pointers<T>(a.transposes)[0],
                                                   n, at(info), narrowed(a.count)),
                     "potrfBatched");
      return;
    }
    with_workspace<T>(
        "potrf", a.count,
        [&, this](int* size) {
          return LAZULI_CUSOLVER(potrf_bufferSize)(handle(), lower, n, at(a), n, size);
        },
        [&, this](index_t i, auto* work, int size) {
          return LAZULI_CUSOLVER(potrf)(handle(), lower, n, at(a, i), n, work, size, at(info, i));
        });
  }

  template <class T>
  void reflect(batch<T>& a, vectors<T>& tau) const {
    const int m = narrowed(a.rows);
    const int n = narrowed(a.columns);
    if (a.count > 1 && a.area() <= area_for_each_reflected * a.count) {
      const pointers<T> to(a.transposes, tau);
      int info = 0;
      check_cublas(LAZULI_CUBLAS(geqrfBatched)(blas<device>(where).handle(), m, n, to[0], m, to[1],
                                               &info, narrowed(a.count)),
                   "geqrfBatched");
      return;
    }
    const statuses info(1);
    with_workspace<T>(
        "geqrf", a.count,
        [&, this](int* size) {
          return LAZULI_CUSOLVER(geqrf_bufferSize)(handle(), m, n, at(a), m, size);
        },
        [&, this](index_t i, auto* work, int size) {
          return LAZULI_CUSOLVER(geqrf)(handle(), m, n, at(a, i), m, at(tau, i), work, size,
                                        at(info));
        });
  }

  template <class T>
  void expand(batch<T>& q, vectors<T>& tau) const {
    const int m = narrowed(q.rows);
    const int n = narrowed(q.columns);
    const int k = narrowed(tau.shape(1));
    const statuses info(1);
    with_workspace<T>(
        "orgqr", q.count,
        [&, this](int* size) {
          return LAZULI_ROUTINE(cusolverDn, orgqr_bufferSize,
                                ungqr_bufferSize)(handle(), m, n, k, at(q), m, at(tau), size);
        },
        [&, this](index_t i, auto* work, int size) {
          return LAZULI_ROUTINE(cusolverDn, orgqr, ungqr)(handle(), m, n, k, at(q, i), m,
                                                          at(tau, i), work, size, at(info));
        });
  }

  template <class T>
  void eigh(batch<T>& a, vectors<real_t<T>>& w, bool with_vectors, statuses& info) const {
    refuse_if_capturing();
    const int n = narrowed(a.rows);
    const cusolverEigMode_t job = job_for(with_vectors);
    constexpr cudaDataType type = cuda_type<T>;
    constexpr cudaDataType real = cuda_type<real_t<T>>;
    if (n <= most_jacobi_rows) {
      const int count = narrowed(a.count);
      with_workspace<T>(
          "syevjBatched", 1,
          [&, this](int* size) {
            return LAZULI_ROUTINE(cusolverDn, syevjBatched_bufferSize, heevjBatched_bufferSize)(
                handle(), job, lower, n, at(a), n, at(w), size, handles().syevj, count);
          },
          [&, this](index_t /*i*/, auto* work, int size) {
            return LAZULI_ROUTINE(cusolverDn, syevjBatched,
                                  heevjBatched)(handle(), job, lower, n, at(a), n, at(w), work,
                                                size, at(info), handles().syevj, count);
          });
      return;
    }
#if CUSOLVER_VERSION >= 11701
    // The workspace has half a MiB for each matrix, besides a few times its area.
    if (const index_t share = smaller((index_t{1} << 25) / (a.area() + (1 << 14)), a.count);
        share > 1) {
      with_workspaces(
          "syevBatched", divide_up(a.count, share),
          [&, this](auto... bytes) {
            return cusolverDnXsyevBatched_bufferSize(handle(), defaults(), job, lower, n, type,
                                                     at(a), n, real, at(w), type, bytes..., share);
          },
          [&, this](index_t part, const workspaces& work) {
            const index_t i = part * share;
            return cusolverDnXsyevBatched(handle(), defaults(), job, lower, n, type, at(a, i), n,
                                          real, at(w, i), type, work.on_device, work.device_bytes,
                                          work.on_host, work.host_bytes, at(info, i),
                                          smaller(share, a.count - i));
          });
      return;
    }
#endif
    with_workspaces(
        "syevd", a.count,
        [&, this](auto... bytes) {
          return cusolverDnXsyevd_bufferSize(handle(), defaults(), job, lower, n, type, at(a), n,
                                             real, at(w), type, bytes...);
        },
        [&, this](index_t i, const workspaces& work) {
          return cusolverDnXsyevd(handle(), defaults(), job, lower, n, type, at(a, i), n, real,
                                  at(w, i), type, work.on_device, work.device_bytes, work.on_host,
                                  work.host_bytes, at(info, i));
        });
  }

  template <class T>
  void eig([[maybe_unused]] batch<T>& a, [[maybe_unused]] vectors<T>& w,
           [[maybe_unused]] batch<T>* right, [[maybe_unused]] statuses& info) const {
#if CUSOLVER_VERSION >= 11701
    refuse_if_capturing();
    const index_t n = a.rows;
    constexpr cudaDataType type = cuda_type<T>;
    const auto call = [&, this](auto routine, index_t i, auto... rest) {
      return routine(handle(), defaults(), job_for(false), job_for(right != nullptr), n, type,
                     at(a, i), n, type, at(w, i), type, nullptr, n, type,
                     right == nullptr ? nullptr : at(*right, i), n, type, rest...);
    };
    with_workspaces(
        "geev", a.count,
        [&](auto... bytes) { return call(cusolverDnXgeev_bufferSize, 0, bytes...); },
        [&](index_t i, const workspaces& work) {
          return call(cusolverDnXgeev, i, work.on_device, work.device_bytes, work.on_host,
                      work.host_bytes, at(info, i));
        });
#else
    static_assert(never<T>, "lazuli: eig and eigvals on the device need CUDA 12.6.2 or later");
#endif
  }

  template <class T>
  std::pair<batch<T>, batch<T>> svd(batch<T>& a, vectors<real_t<T>>& s, singular_vectors wanted,
                                    statuses& info) const {
    refuse_if_capturing();
    const int m = narrowed(a.rows);
    const int n = narrowed(a.columns);
    const cusolverEigMode_t job = job_for(wanted != singular_vectors::none);
    const bool are_small = larger(m, n) <= most_jacobi_rows;
    const bool is_full = are_small || wanted == singular_vectors::full;
    batch<T> u(a.count, m, is_full ? m : a.shorter_side());
    batch<T> v(a.count, n, is_full ? n : a.shorter_side());
    if (are_small) {
      const int count = narrowed(a.count);
      with_workspace<T>(
          "gesvdjBatched", 1,
          [&, this](int* size) {
            return LAZULI_CUSOLVER(gesvdjBatched_bufferSize)(handle(), job, m, n, at(a), m, at(s),
                                                             at(u), m, at(v), n, size,
                                                             handles().gesvdj, count);
          },
          [&, this](index_t /*i*/, auto* work, int size) {
            return LAZULI_CUSOLVER(gesvdjBatched)(handle(), job, m, n, at(a), m, at(s), at(u), m,
                                                  at(v), n, work, size, at(info), handles().gesvdj,
                                                  count);
          });
      return {std::move(u), std::move(v)};
    }
    const int economy = is_full ? 0 : 1;
    if constexpr (sizeof(real_t<T>) == sizeof(double)) {
      if (a.shorter_side() >= least_polar_rows) {
        for (index_t i = 0; i < a.count; ++i) {
          if (!try_polar<T>(a.transposes(i), job, economy, at(s, i), at(u, i), at(v, i),
                            at(info, i))) {
            svd_by_reflections(a, i, wanted, at(s, i), m < n ? v : u, m < n ? u : v, at(info, i));
          }
        }
        return {std::move(u), std::move(v)};
      }
    }
    with_workspace<T>(
        "gesvdj", a.count,
        [&, this](int* size) {
          return LAZULI_CUSOLVER(gesvdj_bufferSize)(handle(), job, economy, m, n, at(a), m, at(s),
                                                    at(u), m, at(v), n, size, handles().gesvdj);
        },
        [&, this](index_t i, auto* work, int size) {
          return LAZULI_CUSOLVER(gesvdj)(handle(), job, economy, m, n, at(a, i), m, at(s, i),
                                         at(u, i), m, at(v, i), n, work, size, at(info, i),
                                         handles().gesvdj);
        });
    return {std::move(u), std::move(v)};
  }

private:
  // A batched routine gives each matrix one block or a few, and so needs more of them the larger
  // they are.
  static constexpr index_t rows_for_each_factored = 64;
  static constexpr index_t rows_for_each_solved = 256;
  static constexpr index_t area_for_each_reflected = 512;

  // Jacobi's method keeps a matrix up to this size in one block.
  static constexpr int most_jacobi_rows = 32;

  // From this size on, an SVD by the polar decomposition is faster, by up to four times.
  static constexpr index_t least_polar_rows = 160;

  // Several times faster than the upper half.
  static constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;

  [[nodiscard]] cusolverDnHandle_t handle() const { return handles().library; }
  [[nodiscard]] cusolverDnParams_t defaults() const { return handles().defaults; }

  static bool is_better_batched(index_t count, index_t rows) {
    return count > 1 && rows <= rows_for_each_solved * count;
  }

  // Returns false if cuSOLVER has perturbed the matrix, as it does one that is nearly singular. In
  // float that would be most large ones, and by over a hundredth.
  template <class T>
  bool try_polar(device_array<T, 2> transpose, cusolverEigMode_t job, int economy, void* s, void* u,
                 void* v, int* info) const {
    constexpr cudaDataType type = cuda_type<T>;
    const auto call = [&, this](auto routine, auto... rest) {
      const auto [n, m] = transpose.shape();
      return routine(handle(), defaults(), job, economy, m, n, type, at(transpose), m,
                     cuda_type<real_t<T>>, s, type, u, m, type, v, n, type, rest...);
    };
    double perturbation = 0;
    with_workspaces(
        "gesvdp", 1, [&](auto... bytes) { return call(cusolverDnXgesvdp_bufferSize, bytes...); },
        [&](index_t /*i*/, const workspaces& work) {
          return call(cusolverDnXgesvdp, work.on_device, work.device_bytes, work.on_host,
                      work.host_bytes, info, &perturbation);
        });
    return perturbation == 0;
  }

  // For matrix i, which is nearly singular: Jacobi's method would lose digits in its many sweeps.
  // The routine takes no wide matrix, so that is replaced by its adjoint.
  template <class T>
  void svd_by_reflections(batch<T>& a, index_t i, singular_vectors wanted, void* s,
                          batch<T>& longer, batch<T>& shorter, int* info) const {
    constexpr cudaDataType type = cuda_type<T>;
    const index_t m = longer.rows;
    const index_t n = shorter.rows;
    const auto one = slice(i, i + 1);
    batch<T> tall(1, m, n);
    batch<T> vh(1, n, n);
    if (a.rows < a.columns) {
      tall.transposes = detail::adjoint(a.transposes(one));
    } else {
      tall.transposes = a.transposes(one);
    }
    const signed char job =
        wanted == singular_vectors::none ? 'N' : (longer.columns == m ? 'A' : 'S');
    const auto call = [&, this](auto routine, auto... rest) {
      return routine(handle(), defaults(), job, job, m, n, type, at(tall), m, cuda_type<real_t<T>>,
                     s, type, at(longer, i), m, type, at(vh), n, type, rest...);
    };
    with_workspaces(
        "gesvd", 1, [&](auto... bytes) { return call(cusolverDnXgesvd_bufferSize, bytes...); },
        [&](index_t /*i*/, const workspaces& work) {
          return call(cusolverDnXgesvd, work.on_device, work.device_bytes, work.on_host,
                      work.host_bytes, info);
        });
    if (wanted != singular_vectors::none) {
      shorter.transposes(one) = detail::adjoint(vh.transposes);
    }
  }

  static cusolverEigMode_t job_for(bool with_vectors) {
    return with_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  }

  static void refuse_if_capturing() {
    if (capturing != nullptr) {
      refuse_in_capture("find eigenvalues or singular values, for which cuSOLVER waits,");
    }
  }
};

#undef LAZULI_ROUTINE
#undef LAZULI_CUBLAS
#undef LAZULI_CUSOLVER

} // namespace lazuli::detail
