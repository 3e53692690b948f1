#include "support/samples.hpp"

#include <lazuli/linalg.hpp>

using lz::_, lz::axes, lz::einsum, lz::index_t, lz::shape, lz::slice;

LAZULI_PORTABLE_TEST("contractions of random axes and layouts") {
  test::dice roll(4);
  for (int trial = 0; trial < 300; ++trial) {
    INFO("trial " << trial);
    const auto extent = [&] { return roll.between(1, 5); };
    const shape<4> of_a{extent(), extent(), extent(), extent()};
    std::array<int, 4> left{0, 1, 2, 3};
    std::array<int, 3> right{0, 1, 2};
    roll.shuffle(left);
    roll.shuffle(right);
    std::sort(left.begin() + 2, left.end());
    shape<3> of_b{extent(), extent(), extent()};
    of_b[right[0]] = of_a[left[0]];
    of_b[right[1]] = of_a[left[1]];
    const test::sample<double, 4, Space> a(roll, of_a);
    const test::sample<double, 3, Space> b(roll, of_b);
    test::sample<double, 3, Space> c(roll, {of_a[left[2]], of_a[left[3]], of_b[right[2]]}, false);
    c.view -= tensordot(a.view, b.view, axes(left[0], left[1]), axes(right[0], right[1]));
    test::for_each_index(of_a, [&](const shape<4>& at) {
      shape<3> in_b;
      in_b[right[0]] = at[left[0]];
      in_b[right[1]] = at[left[1]];
      for (index_t& j = in_b[right[2]]; j < of_b[right[2]]; ++j) {
        c({at[left[2]], at[left[3]], j}) -= a(at) * b(in_b);
      }
    });
    REQUIRE(lz::to_vector(c.storage) == c.memory);
  }
}

LAZULI_PORTABLE_TEST("einsum and tensordot copy nothing that strides can describe") {
  const lz::array<double, 4, Space> q(3, 20, 4, 8);
  const lz::array<double, 3, Space> t(5, 6, 7);
  const lz::array<double, 2, Space> m(7, 6);
  const auto blas_calls = [](const auto& e) {
    const lz::plan steps = explain(empty_like(e), e);
    CHECK(steps.temporaries == 0);
    return steps.steps[0].method.ends_with("BLAS") ? steps.kernels : 0;
  };
  CHECK(blas_calls(einsum<"bij,bkj->bik">(t, t)) == 1);
  CHECK(blas_calls(einsum<"bij,bkj->bki">(t, t)) == 1);
  CHECK(blas_calls(einsum<"ijk,kl->ijl">(t, m)) == 1);
  CHECK(blas_calls(einsum<"ijk,lj->ilk">(t, m)) == 1);
  CHECK(blas_calls(einsum<"bqhd,bkhd->bhqk">(q, q)) == 3);
  CHECK(blas_calls(tensordot(t, t(0))) == 1);
  CHECK(blas_calls(tensordot(t, t, {1, 2}, {1, 2})) == 1);
  CHECK(blas_calls(einsum<"ijk,ijk->ij">(t, t)) == 0);
}

LAZULI_PORTABLE_TEST("einsum and tensordot refuse extents that differ") {
  const lz::array<double, 2, Space> m(2, 3);
  LAZULI_CHECK_THROWS(einsum<"ij,jk">(m, m), lz::shape_error,
                      "'j' has extent 2 in shape (2, 3), but 3");
  LAZULI_CHECK_THROWS(einsum<"ii">(m(slice(1))), lz::shape_error, "'i' has extent 3");
  LAZULI_CHECK_THROWS(einsum<"...,...">(m, transpose(m)), lz::shape_error, "'...' has extent");
  LAZULI_CHECK_THROWS(lz::tensordot<1>(m, m), lz::shape_error, "tensordot: axes");
  LAZULI_CHECK_THROWS(tensordot(m, m, {0, 0}, {0, 1}), lz::value_error, "repeated");
  LAZULI_CHECK_VALUES(einsum<"ij,kj">(m(_, slice(0)), m(_, slice(0))), double, 0, 0, 0, 0);
}
