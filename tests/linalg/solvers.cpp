// Solvers and decompositions by their residuals, for each type and for each routine of the device.
#include "support/plain_matrices.hpp"

#include <lazuli/linalg.hpp>

#include <cmath>
#include <limits>

using lz::_, lz::index_t, lz::shape, lz::slice, lz::triangle;
using test::distance, test::distance_from_orthonormal, test::plain_matrices, test::product;

namespace {

template <class T, class Space>
class checks {
public:
  using batch = lz::array<T, 3, Space>;

  explicit checks(const shape<3>& extents)
      : count_(extents[0]), m_(extents[1]), n_(extents[2]),
        allowed_(30.0 * static_cast<double>(m_ + n_) *
                 std::numeric_limits<lz::detail::real_t<T>>::epsilon()) {}

  // A flipped and transposed view.
  static lz::view<const T, 3, Space> from(const plain_matrices& given) {
    lz::host_array<T, 3> values(given.count, given.columns, given.rows);
    test::for_each_index(values.shape(), [&](const shape<3>& at) {
      values(at[0], at[1], at[2]) = narrowed(given(at[0], given.rows - 1 - at[2], at[1]));
    });
    return flip(matrix_transpose(batch(lz::copy(values))), 1);
  }

  plain_matrices noise(index_t rows, index_t columns) {
    const auto part = [this] { return static_cast<double>(roll_.between(-64, 64)) / 64; };
    return plain_matrices(count_, rows, columns).fill([&](auto...) {
      return plain_matrices::value{part(), lz::detail::complex_number<T> ? part() : 0};
    });
  }

  // Its condition is small, and pivoting must bring the large elements to the diagonal.
  plain_matrices regular(index_t shift) {
    const plain_matrices rest = noise(n_, n_);
    return plain_matrices(rest).fill([&, this](index_t k, index_t i, index_t j) {
      return rest(k, i, j) + (i == (j + shift) % n_ ? 2.0 * static_cast<double>(n_) : 0);
    });
  }

  void systems() {
    const plain_matrices a = regular(1);
    const plain_matrices b = noise(n_, 3);
    CHECK(distance(product(a, solve(from(a), from(b))), b) <= allowed_);
    CHECK(distance(product(a, inv(from(a))), test::identities(count_, n_)) <= allowed_);
    const plain_matrices t = regular(0);
    CHECK(distance(product(t.upper(), solve_triangular(from(t), from(b))), b) <= allowed_);
    CHECK(distance(product(t.upper(), solve_triangular(batch(from(t)), from(b))), b) <= allowed_);
    CHECK(distance(product(t.lower(), solve_triangular(from(t), from(b), triangle::lower)), b) <=
          allowed_);
  }

  void hermitian() {
    const plain_matrices root = regular(1);
    const plain_matrices a = from(product(root, root.adjoint()));
    const plain_matrices l = cholesky(from(a.lower()));
    const plain_matrices u = cholesky(from(a.upper()), triangle::upper);
    CHECK(distance(product(l, l.adjoint()), a) + distance(l.lower(), l) <= allowed_);
    CHECK(distance(u, l.adjoint()) <= allowed_);
    for (const triangle which : {triangle::lower, triangle::upper}) {
      const auto [w, v] = eigh(from(which == triangle::lower ? a.lower() : a.upper()), which);
      CHECK(distance(product(a, v), product(v, w)) <= allowed_);
      CHECK(distance_from_orthonormal(v) <= allowed_);
      CHECK(is_ordered(w, 1));
      CHECK(distance(eigvalsh(from(a), which), w) <= allowed_);
    }
  }

  void eigenvectors() {
    const plain_matrices a = noise(n_, n_);
    const auto [w, v] = eig(from(a));
    CHECK(distance(product(a, v), product(v, w)) <= allowed_);
    CHECK(distance(product(plain_matrices(v).adjoint(), v).band(0, 0, n_, n_),
                   test::identities(count_, n_)) <= allowed_);
  }

  void factors(const plain_matrices& a) {
    const auto [p, l, u] = lu(from(a));
    const plain_matrices below = l;
    CHECK(distance(product(p, product(l, u)), a) <= allowed_);
    CHECK(distance_from_orthonormal(p) + distance(plain_matrices(u).upper(), u) == 0);
    CHECK(distance(below.band(0, n_, u.shape(1), u.shape(1)),
                   test::identities(count_, u.shape(1))) == 0);
    CHECK(below.largest() <= 1.5);
    for (const bool is_full : {false, true}) {
      const auto [q, r] = qr(from(a), is_full ? lz::qr_mode::complete : lz::qr_mode::reduced);
      CHECK(q.shape(2) == (is_full ? m_ : std::min(m_, n_)));
      CHECK(distance(product(q, r), a) + distance(plain_matrices(r).upper(), r) <= allowed_);
      CHECK(distance_from_orthonormal(q) <= allowed_);

      const auto [left, s, vh] = svd(from(a), is_full);
      CHECK(shape{left.shape(2), vh.shape(1)} ==
            (is_full ? shape{m_, n_} : shape{s.shape(1), s.shape(1)}));
      CHECK(distance(product(left,
                             product(plain_matrices(s).band(0, 0, left.shape(2), vh.shape(1)), vh)),
                     a) <= allowed_);
      CHECK(distance_from_orthonormal(left) <= allowed_);
      CHECK(distance_from_orthonormal(plain_matrices(vh).adjoint()) <= allowed_);
      CHECK(is_ordered(s, -1));
      CHECK(distance(svdvals(from(a)), s) <= allowed_);
    }
  }

  // The conditions of Moore and Penrose fix the pseudo-inverse, and that fixes the solution.
  void ranks(const plain_matrices& a, index_t rank) {
    const plain_matrices inverse = pinv(from(a));
    const double allowed = allowed_ * std::max(1.0, inverse.largest() * a.largest());
    CHECK(distance(product(a, product(inverse, a)), a) <= allowed);
    CHECK(distance(product(inverse, product(a, inverse)), inverse) <= allowed);
    CHECK(distance(product(a, inverse).adjoint(), product(a, inverse)) <= allowed);
    CHECK(distance(product(inverse, a).adjoint(), product(inverse, a)) <= allowed);
    const plain_matrices b = noise(m_, 2);
    const auto found = lstsq(from(a), from(b));
    CHECK(distance(found.x, product(inverse, b)) <= allowed);
    // By Pythagoras, the residual and the square of what is reached add up to the square of b.
    const auto squares = [](const plain_matrices& of) {
      return product(of.adjoint(), of).band(0, 0, 2, 2);
    };
    const plain_matrices left = found.residuals;
    const plain_matrices reached = squares(product(a, product(inverse, b)));
    const auto both = [&](auto... at) { return left(at...) + reached(at...); };
    CHECK(distance(plain_matrices(count_, 2, 2).fill(both), squares(b)) <= allowed);
    const test::list<index_t> wanted(static_cast<std::size_t>(count_), rank);
    CHECK(lz::to_vector(found.rank) == wanted);
    CHECK(lz::to_vector(matrix_rank(from(a))) == wanted);
  }

  void all() {
    CAPTURE(lz::detail::type_name<T>(), count_, m_, n_);
    const index_t least = std::min(m_, n_);
    const plain_matrices full = regular(1).band(-m_, n_, m_, n_);
    const plain_matrices deficient = product(noise(m_, 2), noise(2, n_));
    factors(noise(m_, n_));
    factors(full);
    factors(deficient);
    factors(plain_matrices(count_, m_, n_));
    ranks(m_ < n_ ? regular(0).band(-m_, n_, m_, n_) : full, least);
    ranks(deficient, std::min<index_t>(least, 2));
    if (m_ == n_) {
      systems();
      hermitian();
      eigenvectors();
    }
  }

private:
  static T narrowed(plain_matrices::value x) {
    if constexpr (lz::detail::complex_number<T>) {
      return lz::detail::convert<T>(x);
    } else {
      return static_cast<T>(x.real());
    }
  }

  static bool is_ordered(const plain_matrices& diagonals, double direction) {
    bool ordered = true;
    test::for_each_index(
        shape{diagonals.count, std::max<index_t>(diagonals.rows - 1, 0)}, [&](const shape<2>& at) {
          const auto [k, i] = at;
          ordered =
              ordered && direction * (diagonals(k, i + 1, i + 1) - diagonals(k, i, i)).real() >= 0;
        });
    return ordered;
  }

  index_t count_;
  index_t m_;
  index_t n_;
  double allowed_;
  test::dice roll_{1};
};

template <class T, class Space>
void check_sizes() {
  for (const shape<3>& extents :
       {shape{1, 5, 5}, shape{7, 4, 4}, shape{3, 9, 6}, shape{3, 6, 9}, shape{2, 33, 33},
        shape{1, 66, 66}, shape{1, 40, 7}, shape{2, 35, 41}, shape{0, 3, 3}, shape{2, 0, 0},
        shape{2, 3, 0}, shape{2, 0, 3}}) {
    checks<T, Space>(extents).all();
  }
}

// On the device, a failure comes from the wait.
template <class E>
void wait_for(const E& /*result*/) {
  lz::synchronize();
}

} // namespace

LAZULI_PORTABLE_TEST("solvers leave small residuals in float") { check_sizes<float, Space>(); }
LAZULI_PORTABLE_TEST("solvers leave small residuals in double") { check_sizes<double, Space>(); }

LAZULI_PORTABLE_TEST("solvers leave small residuals in complex numbers") {
  check_sizes<lz::complex<float>, Space>();
  check_sizes<lz::complex<double>, Space>();
}

LAZULI_PORTABLE_TEST("solvers take batches of very many matrices, and of a few large ones") {
  if constexpr (std::same_as<Space, lz::device>) {
    checks<double, Space> many(shape{70000, 2, 2});
    many.systems();
    many.hermitian();
    many.factors(many.noise(2, 2));
    checks<double, Space>(shape{2000, 33, 33}).hermitian();
    checks<double, Space>(shape{2, 170, 190}).all();
    checks<lz::complex<double>, Space>(shape{1, 175, 161}).all();
    checks<lz::complex<double>, Space>(shape{1, 161, 175}).all();
    checks<float, Space>(shape{1, 300, 200}).all();
    checks<double, Space> few(shape{2, 520, 520});
    few.systems();
    few.hermitian();
  }
  checks<double, Space>(shape{2, 130, 130}).systems();
}

LAZULI_PORTABLE_TEST("small singular values are found whatever the condition") {
  constexpr index_t n = 170;
  checks<double, Space> with(shape{1, n, n});
  const plain_matrices q = qr(with.from(with.noise(n, n))).q;
  for (const double digits : {4, 8, 11, 13, 15, 20}) {
    CAPTURE(digits);
    const auto s = plain_matrices(1, n, n).fill([&](index_t /*k*/, index_t i, index_t j) {
      return i == j ? std::pow(10.0, -digits * static_cast<double>(i) / n) : 0;
    });
    CHECK(distance(svdvals(with.from(product(q, product(s, q)))), s) <
          n * std::numeric_limits<double>::epsilon());
  }
}

LAZULI_PORTABLE_TEST("lstsq counts a singular value just above its tolerance, and none below") {
  lz::array<double, 3, Space> a = lz::eye<double>(16)(lz::newaxis);
  const lz::array<double, 3, Space> b = lz::ones<double>(1, 16, 1);
  for (const double last : {1.0, 0.11, 0.09}) {
    a(0, -1, -1) = last;
    const auto found = lstsq(a, b, 0.1);
    LAZULI_CHECK_VALUES(found.rank, index_t, last > 0.1 ? 16 : 15);
    CHECK(std::abs(lz::to_vector(found.x).back() - (last > 0.1 ? 1 / last : 0)) < 1e-13);
    CHECK(std::abs(lz::to_vector(found.residuals).back() - (last > 0.1 ? 0 : 1)) < 1e-13);
  }
}

LAZULI_PORTABLE_TEST("decompositions take the largest and the smallest numbers") {
  for (const index_t n : {3, 40}) {
    for (const double scale : {1e-300, 1e300}) {
      checks<double, Space> with(shape{2, n, n});
      plain_matrices a = with.noise(n, n);
      const auto s = svdvals(with.from(a));
      const auto w = eigvalsh(with.from(a));
      a.fill([&](index_t k, index_t i, index_t j) { return scale * a(k, i, j); });
      CHECK(distance(eval(svdvals(with.from(a)) / scale), s) < 1e-13);
      CHECK(distance(eval(eigvalsh(with.from(a)) / scale), w) < 1e-13);
    }
  }
  const lz::array<double, 3, Space> graded{
      {{1e200, 0, 0, 0}, {0, 1e200, 0, 0}, {0, 0, 0, 1e-200}, {0, 0, 1e-200, 0}}};
  CHECK(std::abs(lz::to_vector(det(graded))[0] + 1) < 1e-12);
}

LAZULI_PORTABLE_TEST("a matrix that a solver cannot take is an error that names it") {
  using batch = lz::array<double, 3, Space>;
  const auto given = [](const batch& a) { return lz::view(a); };
  const auto singular = given({{{2, 0}, {0, 2}}, {{1, 2}, {2, 4}}});
  const auto indefinite = given({{{2, 0}, {0, 2}}, {{1, 2}, {2, 1}}});
  const auto nan = given({{{1, 0}, {NAN, 1}}});
  const auto infinite = given({{{INFINITY, 0}, {0, 1}}});
  LAZULI_CHECK_THROWS(wait_for(solve(singular, singular)), lz::linalg_error,
                      "matrix 1 of those given to a solver is singular");
  LAZULI_CHECK_THROWS(wait_for(inv(singular(slice(1, _)))), lz::linalg_error, "matrix 0");
  LAZULI_CHECK_THROWS(wait_for(solve_triangular(flip(nan, 1), nan)), lz::linalg_error, "singular");
  LAZULI_CHECK_THROWS(wait_for(cholesky(indefinite)), lz::linalg_error,
                      "matrix 1 of those given to a solver is not positive definite");
  LAZULI_CHECK_THROWS(wait_for(cholesky(indefinite(slice(1, _)))), lz::linalg_error,
                      "not positive definite");
  LAZULI_CHECK_THROWS(wait_for(cholesky(nan)), lz::linalg_error, "not positive definite");
  for (const auto& bad : {nan, infinite}) {
    LAZULI_CHECK_THROWS(wait_for(svd(bad)), lz::linalg_error, "an infinity or a NaN");
    LAZULI_CHECK_THROWS(wait_for(eigh(bad)), lz::linalg_error, "an infinity or a NaN");
    LAZULI_CHECK_THROWS(wait_for(eig(bad)), lz::linalg_error, "an infinity or a NaN");
    LAZULI_CHECK_THROWS(wait_for(lstsq(bad, singular)), lz::linalg_error, "an infinity or a NaN");
  }

  CHECK(std::isnan(lz::to_vector(inv(nan))[2]));
  CHECK(std::isnan(lz::to_vector(det(nan))[0]));
  LAZULI_CHECK_VALUES(eigvalsh(nan, triangle::upper), double, 1, 1);
  LAZULI_CHECK_VALUES(slogdet(singular).sign, double, 1, 0);
  CHECK(lz::to_vector(slogdet(singular).logabsdet)[1] == -INFINITY);
  LAZULI_CHECK_VALUES(det(singular(_, slice(0), slice(0))), double, 1, 1);

  const auto wide = singular(_, slice(1));
  LAZULI_CHECK_THROWS(inv(wide), lz::shape_error,
                      "inv: the matrices of shape (2, 1, 2) are not square");
  LAZULI_CHECK_THROWS(solve(wide, wide), lz::shape_error, "not square");
  LAZULI_CHECK_THROWS(det(wide), lz::shape_error, "not square");
  LAZULI_CHECK_THROWS(cholesky(wide), lz::shape_error, "not square");
  LAZULI_CHECK_THROWS(eigh(wide), lz::shape_error, "not square");
  LAZULI_CHECK_THROWS(eig(wide), lz::shape_error, "not square");
  LAZULI_CHECK_THROWS(matrix_power(wide, 2), lz::shape_error, "not square");
  LAZULI_CHECK_THROWS(solve(singular, wide), lz::shape_error, "differ in their rows");
  LAZULI_CHECK_THROWS(pinv(singular, -1.0), lz::value_error, "tolerance");
  LAZULI_CHECK_THROWS(matrix_norm(singular, lz::norm_order{3}), lz::value_error, "not 3");
}

#ifndef __SANITIZE_ADDRESS__

TEST_CASE("solvers run in a lazy_scope and in a graph (device)", "[device]") {
  test::need_generated_kernels();
  for (const shape<3>& extents : {shape{5, 4, 4}, shape{1, 300, 300}, shape{4, 256, 256}}) {
    checks<double, lz::device> with(extents);
    const plain_matrices given = with.regular(1);
    lz::device_array<double, 3> a = decltype(with)::from(given);
    lz::device_array<double, 3> x(extents);
    const auto step = [&] {
      a *= -1;
      const auto [q, r] = qr(a);
      const auto l = cholesky(matmul(matrix_transpose(r), r));
      x = solve(matmul(q, r), matmul(inv(l), l));
    };
    {
      const lz::lazy_scope lazy;
      step();
      step();
    }
    CHECK(distance(product(given, x), test::identities(extents[0], extents[1])) < 1e-12);
    const lz::graph once = lz::graph::capture(step);
    x = 0;
    once.launch();
    once.launch();
    CHECK(distance(product(given, x), test::identities(extents[0], extents[1])) < 1e-12);
    a = 0;
    once.launch();
    CHECK_THROWS_AS(lz::synchronize(), lz::linalg_error);
    LAZULI_CHECK_THROWS(lz::graph::capture([&] { static_cast<void>(svdvals(a)); }), lz::value_error,
                        "singular values");
  }
  const lz::lazy_scope lazy;
  LAZULI_CHECK_THROWS(wait_for(inv(lz::device_array<double, 3>{{{0}}})), lz::linalg_error,
                      "singular");
}

#endif

namespace {

int solve(const auto& /*a*/, const auto& /*b*/) { return 1; }
int cholesky(const auto& /*a*/) { return 2; }
int det(const lz::array_like auto& /*a*/) { return 3; }
int cov(const auto& /*a*/) { return 4; }
int corrcoef(const auto& /*a*/) { return 5; }
int lu(const auto& /*a*/) { return 6; }

} // namespace

TEST_CASE("a program's own solvers keep their calls") {
  const lz::host_array<double, 2> a{{1}};
  CHECK(test::list<int>{solve(a, a), cholesky(a), det(a), cov(a), corrcoef(a), lu(a)} ==
        test::list<int>{1, 2, 3, 4, 5, 6});
}
