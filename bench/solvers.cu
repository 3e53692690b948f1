// Solvers, contractions and sparse products, named function/type/count/side. beside_python.py times
// PyTorch on operands of the same kind.
#include "timing.hpp"

#include <lazuli/linalg.hpp>
#include <lazuli/sparse.hpp>

#include <string>

namespace lz = lazuli;

namespace bench {
namespace {

using lz::_, lz::index_t, lz::shape, lz::slice;

template <class T>
struct operands {
  using batch = lz::device_array<T, 3>;

  operands(index_t count, index_t n)
      : a(lz::random::normal<T>(lz::random::key{1}, count, n, n)),
        b(lz::random::normal<T>(lz::random::key{2}, count, n, 1)),
        tall(lz::random::normal<T>(lz::random::key{3}, count, 2 * n, n + 1)),
        definite(matmul(a, matrix_transpose(a)) + n * lz::eye<T>(n)) {}

  batch a;
  batch b;
  batch tall;
  batch definite;
};

// Enough calls to take about 20 ms, and at most 10.
template <class Statement>
void time_enough(benchmark::State& state, const Statement& statement) {
  const double once = seconds_for(1, statement);
  time_batches(state, once > 0.01 ? 1 : (once > 0.002 ? 3 : 10), statement);
}

// `fewer` shrinks the work of a function that takes seconds.
template <class T, class Function>
void add_function(const std::string& name, const Function& function, index_t fewer = 1) {
  for (const auto& [count, n] : {shape{1, fewer > 1 ? 512 : 2048},
                                 shape{4096 / (fewer * fewer), 16}, shape{32 / fewer, 128}}) {
    add_on_device(
        lz::detail::text_from({name, "/", lz::detail::type_name<T>(), "/", count, "/", n}), 1,
        [function, count, n](benchmark::State& state) {
          const operands<T> given(count, n);
          time_enough(state, [&] { static_cast<void>(function(given)); });
        });
  }
}

template <class T>
void add_solvers() {
  using with = const operands<T>&;
  add_function<T>("solve", [](with x) { return solve(x.a, x.b); });
  add_function<T>("solve_triangular", [](with x) { return solve_triangular(x.definite, x.a); });
  add_function<T>("inv", [](with x) { return inv(x.a); });
  add_function<T>("det", [](with x) { return det(x.a); });
  add_function<T>("slogdet", [](with x) { return slogdet(x.a); });
  add_function<T>("matrix_power", [](with x) { return matrix_power(x.a, 5); });
  add_function<T>("cholesky", [](with x) { return cholesky(x.definite); });
  add_function<T>("lu", [](with x) { return lu(x.a); });
  add_function<T>("qr", [](with x) { return qr(x.a); });
  add_function<T>("eigh", [](with x) { return eigh(x.definite); });
  add_function<T>("eigvalsh", [](with x) { return eigvalsh(x.definite); });
  add_function<T>("eig", [](with x) { return eig(x.a); }, 16);
  add_function<T>("svd", [](with x) { return svd(x.a); });
  add_function<T>("svdvals", [](with x) { return svdvals(x.a); });
  add_function<T>("pinv", [](with x) { return pinv(x.a); });
  add_function<T>(
      "lstsq", [](with x) { return lstsq(x.tall(_, _, slice(-1)), x.tall(_, _, slice(-1, _))); });
  add_function<T>("einsum",
                  [](with x) { return eval(lz::einsum<"bij,bkj->bik">(x.a, x.definite)); });
  add_function<T>("cov", [](with x) { return cov(x.a(0)); });
}

// Five diagonals of n * n rows, times `width` columns.
void add_sparse(index_t width, index_t n) {
  add_on_device(
      lz::detail::text_from({"sparse/float64/", width, "/", n}), 1, [=](benchmark::State& state) {
        const auto k = lz::arange(5 * n * n);
        const lz::device_array<index_t> offsets{-n, -1, 0, 1, n};
        const lz::csr_matrix<double, lz::device> a({n * n, n * n}, k / 5,
                                                   remainder(k / 5 + take(offsets, k % 5), n * n),
                                                   lz::ones(5 * n * n));
        const lz::device_array<double, 2> x = lz::random::normal(lz::random::key{1}, n * n, width);
        lz::device_array<double, 2> y(x.shape());
        time_enough(state, [&] { y = matmul(a, x); });
      });
}

bool add_all() {
  add_solvers<double>();
  add_solvers<float>();
  add_sparse(1, 2048);
  add_sparse(1, 128);
  add_sparse(16, 1024);
  return true;
}

const bool has_solvers = add_all();

} // namespace
} // namespace bench
