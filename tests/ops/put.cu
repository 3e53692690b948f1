#include "support/spaces.hpp"

#include <cstdint>

using lz::_, lz::slice, lz::shape, lz::index_t;

namespace {

template <class V, class Index, class E>
lz::plan plan_of_put(V& destination, const Index& indices, const E& values) {
  lz::plan steps;
  lz::detail::store_along<lz::detail::replace>("put", &steps, destination, indices, values);
  return steps;
}

// Each of 3 neighbours gets `step` 100 times; those beside them get nothing.
template <class T, class Space>
void check_additions(T step, T total) {
  lz::array<T, 1, Space> a = lz::zeros<T>(6);
  scatter_add(a(slice(1, _)), lz::arange(300) % 3, step);
  CHECK(array_equal(a, lz::array<T, 1, Space>{T{}, total, total, total, T{}, T{}}));
}

} // namespace

LAZULI_TEST("put writes where take reads") {
  lz::array<int, 2, Space> a = lz::zeros<int>(2, 3);
  const lz::array<std::int16_t, 1, Space> i{-1, 1};
  put(transpose(a), i, lz::arange<int>(7, 9));
  LAZULI_CHECK_VALUES(a, int, 0, 0, 0, 8, 0, 7);
  put(a, i, lz::array<int, 1, Space>{1, 2}, 1);
  LAZULI_CHECK_VALUES(a, int, 0, 2, 1, 8, 2, 1);
  put(a, 0, 5, 0);
  put(a, lz::arange(0), 9);
  LAZULI_CHECK_VALUES(a, int, 5, 5, 5, 8, 2, 1);
  put(reshape(transpose(a), -1), i, sum(a, 1));
  LAZULI_CHECK_VALUES(a, int, 5, 5, 5, 11, 2, 15);
}

LAZULI_TEST("a put of a take is one kernel, unless it reads its destination") {
  lz::array<int, 1, Space> a = lz::zeros<int>(3000);
  const lz::array<int, 1, Space> b = lz::arange<int>(3000);
  const lz::array<int, 1, Space> i = flip(b);
  const lz::plan steps = plan_of_put(a, i, take(b, b));
  CHECK(steps.kernels == 1);
  CHECK(steps.temporaries == 0);
  put(a, i, take(b, b));
  CHECK(array_equal(a, i));
  CHECK(plan_of_put(a, i, take(a, b)).temporaries > 0);
  put(a, i, take(a, b));
  CHECK(array_equal(a, b));
  a = i;
  put(a, a, -b);
  CHECK(array_equal(a, -i));
}

LAZULI_TEST("put stores one of several values for an element") {
  lz::array<int, 1, Space> a = lz::zeros<int>(7);
  put(a, lz::arange(7000) % 7, lz::arange<int>(7, 7007));
  CHECK(array_equal(a % 7, lz::arange(7)));
  CHECK(min(a).item() >= 7);
}

LAZULI_TEST("scatter_add adds every value, in every type") {
  check_additions<bool, Space>(true, true);
  check_additions<std::int8_t, Space>(-3, -44);
  check_additions<std::uint16_t, Space>(1000, 34464);
  check_additions<int, Space>(-7, -700);
  check_additions<index_t, Space>(index_t{1} << 40, index_t{100} << 40);
  check_additions<lz::half, Space>(0.5F, 50.F);
  check_additions<lz::bfloat16, Space>(2.F, 200.F);
  check_additions<float, Space>(0.25F, 25);
  check_additions<lz::complex<double>, Space>({1, -2}, {100, -200});

  lz::array<float, 2, Space> rows = lz::ones<float>(2, 5);
  scatter_add(rows, lz::array<int, 1, Space>{1, 1, 0}, lz::arange<float>(5), 0);
  LAZULI_CHECK_VALUES(rows, float, 1, 2, 3, 4, 5, 1, 3, 5, 7, 9);
}

LAZULI_TEST("a put out of range touches nothing") {
  lz::array<int, 1, Space> whole = lz::zeros<int>(5);
  const auto a = whole(slice(1, 4));
  const auto run = [&](int index) {
    put(a, lz::full(shape{1}, index), 1);
    lz::synchronize();
  };
  LAZULI_CHECK_THROWS(run(3), lz::index_error, "index 3 is out of range for an axis with extent 3");
  LAZULI_CHECK_THROWS(run(-4), lz::index_error, "index -4");
  LAZULI_CHECK_THROWS(put(a, lz::arange(2), lz::ones<int>(3)), lz::shape_error, "(3,) to (2,)");
  const auto twice = lz::wrap<Space>(whole.data(), shape{2}, lz::strides{0});
  LAZULI_CHECK_THROWS(put(twice, lz::arange(2), 1), lz::value_error, "elements overlap");
  LAZULI_CHECK_VALUES(whole, int, 0, 0, 0, 0, 0);
}
