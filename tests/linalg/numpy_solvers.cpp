#include "support/library.hpp"

#include <lazuli/linalg.hpp>

#include <cmath>

using lz::_, lz::einsum, lz::ellipsis, lz::keepdims, lz::norm_order, lz::slice, lz::triangle;

LAZULI_PORTABLE_TEST("solvers agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  const auto square = a(ellipsis, slice(5));
  const auto complex = z(ellipsis, slice(5));
  const auto tall = matrix_transpose(a);
  LAZULI_CASE("linalg/solve", solve(square, b), 500);
  LAZULI_CASE("linalg/solve.vector", solve(complex(0), n(0, _, 0)), 500);
  LAZULI_CASE("linalg/solve.shared", solve(square(slice(1)), b), 500);
  LAZULI_CASE("linalg/solve.broadcast", solve(square(_, lz::newaxis), b(slice(2))), 500);
  LAZULI_CASE("linalg/solve_triangular",
              solve_triangular(square(slice(1)), b, triangle::lower, lz::unit_diagonal), 64);
  LAZULI_CASE("linalg/inv", inv(n(0, _, slice(5))), 500);
  LAZULI_CASE("linalg/det", det(complex), 64);
  LAZULI_CASE("linalg/det.half", det(lz::astype<lz::half>(n(0, _, slice(5)))), 16);
  LAZULI_CASE("linalg/slogdet", slogdet(square).sign);
  LAZULI_CASE("linalg/slogdet.2", slogdet(square).logabsdet, 64);
  LAZULI_CASE("linalg/matrix_power", matrix_power(n(ellipsis, slice(5)), 5));
  LAZULI_CASE("linalg/matrix_power.2", matrix_power(square, -2), 2000);
  LAZULI_CASE("linalg/matrix_power.3", matrix_power(square, 0));
  LAZULI_CASE("linalg/cholesky", cholesky(eval(complex + 9 * lz::eye(5))), 16);
  LAZULI_CASE("linalg/lu", lu(a).p);
  LAZULI_CASE("linalg/lu.2", lu(tall).l, 64);
  LAZULI_CASE("linalg/qr", abs(qr(z).r), 64);
  LAZULI_CASE("linalg/eigh", abs(eigh(complex).eigenvectors), 500);
  LAZULI_CASE("linalg/eigvalsh", eigvalsh(square, triangle::upper), 32);
  LAZULI_CASE("linalg/eig", sum(exp(eig(square).eigenvalues), 1), 500);
  LAZULI_CASE("linalg/eigvals", sum(exp(eigvals(complex)), 1), 500);
  LAZULI_CASE("linalg/svd", abs(svd(z, false).vh), 500);
  LAZULI_CASE("linalg/svdvals", svdvals(a), 32);
  LAZULI_CASE("linalg/pinv", pinv(z, 0.3), 500);
  LAZULI_CASE("linalg/matrix_rank", matrix_rank(a, 0.3));
  LAZULI_CASE("linalg/lstsq", lstsq(tall(0), b(0, 0)).x, 500);
  LAZULI_CASE("linalg/lstsq.2", lstsq(tall(0), b(0, 0)).residuals, 500);
  LAZULI_CASE("linalg/lstsq.3", lstsq(tall(0), b(0, 0)).s, 32);
  LAZULI_CHECK_THROWS(matrix_power(n(ellipsis, slice(5)), -1), lz::value_error, "integers");
}

LAZULI_PORTABLE_TEST("norms and covariances agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  for (int number = 0; const double order : {1.0, 2.0, HUGE_VAL, -1.0, -2.0, -HUGE_VAL}) {
    const std::string suffix = std::to_string(number++);
    LAZULI_CASE("linalg/matrix_norm." + suffix, matrix_norm(a, norm_order{order}), 64);
    LAZULI_CASE("linalg/vector_norm." + suffix, vector_norm(n, norm_order{order}, 1), 8);
  }
  LAZULI_CASE("linalg/vector_norm", vector_norm(n, norm_order{0}, 1));
  LAZULI_CASE("linalg/vector_norm.empty", vector_norm(n(_, slice(0)), norm_order{HUGE_VAL}, 1));
  LAZULI_CASE("linalg/matrix_norm", matrix_norm(z, keepdims), 8);
  LAZULI_CASE("linalg/matrix_norm.nuclear", matrix_norm(a, lz::nuclear, keepdims), 32);
  LAZULI_CASE("linalg/cov", cov(z(0)), 16);
  LAZULI_CASE("linalg/cov.2", cov(a(0), b(0, 0), lz::ddof{0}), 16);
  LAZULI_CASE("linalg/cov.3", cov(n(0, 0)), 16);
  LAZULI_CASE("linalg/corrcoef", corrcoef(z(0)), 16);
  LAZULI_CASE("linalg/corrcoef.2", corrcoef(a(0, 0), b(0, 0)), 16);
}

LAZULI_PORTABLE_TEST("contractions agree with NumPy") {
  const auto [a, b, z, n, i] = test::library_cases<Space>{};
  LAZULI_CASE("linalg/matmul", matmul(n, matrix_transpose(n(0))));
  LAZULI_CASE("linalg/tensordot", tensordot(a, b(0), {1}, {0}), 16);
  LAZULI_CASE("linalg/tensordot.2", tensordot(z, permute_dims(b, {1, 2, 0})), 16);
  LAZULI_CASE("linalg/tensordot.3", lz::tensordot<0>(i, n(0)));
  LAZULI_CASE("linalg/einsum", einsum<"bij,bkj->bik">(a, z), 16);
  LAZULI_CASE("linalg/einsum.2", einsum<"jii">(n(ellipsis, slice(5))));
  LAZULI_CASE("linalg/einsum.3", einsum<"b...A">(a));
  LAZULI_CASE("linalg/einsum.4", einsum<"...j, kj -> k...">(a, b(0, _, slice(1))), 16);
  LAZULI_CASE("linalg/einsum.5", einsum<"ij,bkj,k->i">(a(0), b, n(0, _, 0)), 32);
  LAZULI_CASE("linalg/einsum.6", einsum<"...i,...i">(a, b(0)), 16);
  LAZULI_CASE("linalg/einsum.7", einsum<"ij,kj">(n(0) > 1, n(1) > 1));
}
