#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <array>
#include <complex>
#include <numeric>
#include <span>
#include <vector>

using lz::shape;

namespace {

template <class To, class From>
void check_random_copies(unsigned seed) {
  constexpr lz::index_t capacity = 2000;
  test::dice roll(seed);
  std::vector<int> values(capacity);
  std::iota(values.begin(), values.end(), 1);
  const lz::array<int, 1, From> source = lz::copy(values);
  for (int trial = 0; trial < 300; ++trial) {
    const auto extents = test::random_shape<2>(roll, 400);
    const auto to = test::random_layout(roll, extents, capacity, false);
    const auto from = test::random_layout(roll, extents, capacity, true);
    std::vector<int> expected(capacity);
    lz::array<int, 1, To> target = lz::copy(expected);
    const auto written = test::offsets(to);
    const auto read = test::offsets(from);
    for (std::size_t i = 0; i < written.size(); ++i) {
      expected[written[i]] = values[read[i]];
    }
    lz::copy(lz::wrap<To>(target.data() + to.offset, extents, to.strides),
             lz::wrap<From>(source.data() + from.offset, extents, from.strides));
    const bool same = lz::to_vector(target) == expected;
    REQUIRE(same);
  }
}

} // namespace

LAZULI_TEST("copies between random layouts") {
  check_random_copies<Space, lz::host>(1);
  check_random_copies<lz::host, Space>(2);
  check_random_copies<Space, Space>(3);
}

LAZULI_TEST("containers copy in and out, in C order") {
  std::vector<int> values{1, 2, 3, 4, 5, 6};
  lz::array<int, 2, Space> columns(shape{2, 3}, lz::order::f);
  columns = lz::copy(values);
  values.assign(6, 0);
  LAZULI_CHECK_VALUES(columns(0), int, 1, 2, 3);

  std::array<int, 6> out{};
  lz::copy(out, flip(columns, 0));
  CHECK(out == std::array{4, 5, 6, 1, 2, 3});
  lz::copy(std::span(values).first(3), columns(1) * 2);
  CHECK(values == std::vector{8, 10, 12, 0, 0, 0});

  LAZULI_CHECK_THROWS(columns = lz::copy(std::vector{1}), lz::shape_error,
                      "size 1 and shape (2, 3)");
  LAZULI_CHECK_THROWS(lz::copy(out, columns(0)), lz::shape_error, "size 6 and shape (3,)");
  CHECK(lz::eval<Space>(lz::copy(std::vector<int>{})).size() == 0);
}

LAZULI_TEST("a copy owns an rvalue container and borrows an lvalue") {
  const auto owning = lz::copy(std::vector{1, 2});
  std::vector values{3, 4};
  const auto borrowing = lz::copy(values);
  values[0] = 5;
  LAZULI_CHECK_VALUES(lz::eval<Space>(owning), int, 1, 2);
  LAZULI_CHECK_VALUES(lz::eval<Space>(borrowing), int, 5, 4);
}

LAZULI_TEST("copies convert and broadcast as assignment does") {
  lz::array<double, 2, Space> wide(2, 2);
  wide = lz::copy(lz::host_array<int>{1, 2});
  LAZULI_CHECK_VALUES(wide, double, 1, 2, 1, 2);

  const std::vector<std::complex<float>> in{{1, 2}, {3, 4}};
  const lz::array<lz::complex<float>, 1, Space> z = lz::copy(in);
  std::vector<std::complex<float>> out(2);
  lz::copy(out, conj(z));
  CHECK(out == std::vector<std::complex<float>>{{1, -2}, {3, -4}});
  STATIC_CHECK(test::holds<decltype(lz::to_host(in)), lz::complex<float>>);
}

#ifdef __CUDACC__
TEST_CASE("a contiguous copy is one memcpy (device)", "[device]") {
  test::need_gpu();
  const lz::host_array<int, 2> here{{1, 2}, {3, 4}};
  const auto there = lz::to_device(here, 0);
  const auto other = lz::empty_like(there);
  for (const lz::plan& steps : {explain(there, lz::copy(here)), explain(here, lz::copy(there)),
                                explain(other, lz::copy(there))}) {
    CHECK(steps.copies == 1);
    CHECK(steps.kernels == 0);
    CHECK(steps.temporaries == 0);
  }
  CHECK(lz::to_host(there)(1, 0) == 3);
  LAZULI_CHECK_THROWS(lz::to_device(here, 99), lz::value_error, "there is no device 99");
}
#endif
