// Solvers, contractions, sparse matrices and transforms.
#include "../5b2c40a/check.hpp"

#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>
#include <lazuli/sparse.hpp>

namespace {

using vector = lz::host_array<double>;
using matrix = lz::host_array<double, 2>;

void check_systems(const matrix& a, const vector& b) {
  const lz::unit_diagonal_t ones = lz::unit_diagonal;
  check(has(lz::solve(a, b), {1, 1}) &&
        has(lz::solve_triangular(a, b, lz::triangle::lower, ones), {6, -6}));
  check(has(12 * lz::inv(a), {4, -2, -2, 4}) && has(12 * lz::pinv(a), {4, -2, -2, 4}));
  check(has(lz::det(a), {12}) && has(lz::slogdet(a).sign, {1}) && has(lz::matrix_rank(a), {2}));
  check(has(lz::matrix_power(a, 2), {20, 16, 16, 20}) && has(lz::lstsq(a, b).x, {1, 1}));
  check(throws<lz::linalg_error>([&] { return lz::inv(0 * a); }));
}

void check_factors(const matrix& a) {
  const lz::nuclear_t sum_of_values = lz::nuclear;
  check(lz::cholesky(a)(1, 0) == 1 && has(lz::lu(a).u, {4, 2, 0, 3}));
  const auto [q, r] = lz::qr(a, lz::qr_mode::complete);
  check(has(lz::matmul(q, r), {4, 2, 2, 4}));
  check(has(lz::eigh(a).eigenvalues, {2, 6}) && has(lz::eigvalsh(a), {2, 6}));
  check(has(real(sum(lz::eig(a).eigenvalues) + prod(lz::eigvals(a))), {20}));
  check(has(lz::svd(a, false).s, {6, 2}) && has(lz::svdvals(a), {6, 2}));
  check(has(lz::matrix_norm(a, sum_of_values), {8}) &&
        has(lz::matrix_norm(a, lz::norm_order{1}), {6}));
}

void check_products(const matrix& a, const vector& b) {
  check(has(lz::einsum<"ij,j->i">(a, b), {36, 36}) && has(lz::tensordot<2>(a, a), {40}));
  check(has(lz::cov(a), {2, -2, -2, 2}) && has(lz::corrcoef(a), {1, -1, -1, 1}));
  const lz::csr_matrix<double, lz::host> sparse({2, 2}, lz::arange(2), 1 - lz::arange(2), a(0));
  check(sparse.nnz() == 2 && has(sparse.indptr(), {0, 1, 2}) && has(sparse.indices(), {1, 0}));
  check(has(sparse.values(), {4, 2}) && has(lz::matmul(sparse, b), {24, 12}));
}

void check_transforms(const matrix& a, const vector& b) {
  check(has(lz::hfft(lz::ihfft(b)), {6, 6}) && has(lz::irfftn(lz::rfftn(a)), {4, 2, 2, 4}));
  check(has(lz::fftshift(lz::fftfreq(4)), {-0.5, -0.25, 0, 0.25}));
  check(has(lz::ifftshift(lz::rfftfreq(4, 0.25)), {1, 2, 0}));
}

} // namespace

int main() {
  const matrix a{{4, 2}, {2, 4}};
  const vector b{6, 6};
  check_systems(a, b);
  check_factors(a);
  check_products(a, b);
  check_transforms(a, b);
}
