#include "support/spaces.hpp"

#include <array>
#include <complex>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

using lz::_, lz::shape, lz::slice;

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

  lz::host_array<double, 3> repeated(2, 2, 2);
  flip(repeated, 1) = lz::copy(wide(slice(1), _, lz::newaxis) * 2);
  LAZULI_CHECK_VALUES(repeated, double, 4, 4, 2, 2, 4, 4, 2, 2);

  const std::vector<std::complex<float>> in{{1, 2}, {3, 4}};
  const lz::array<lz::complex<float>, 1, Space> z = lz::copy(in);
  std::vector<std::complex<float>> out(2);
  lz::copy(out, conj(z));
  CHECK(out == std::vector<std::complex<float>>{{1, -2}, {3, -4}});
  STATIC_CHECK(test::holds<decltype(lz::to_host(in)), lz::complex<float>>);
}

LAZULI_TEST("the interior of a field with halos is one statement each way") {
  const slice inner(1, -1);
  lz::array<int, 2, Space> plane = lz::zeros<int>(4, 4);
  plane(inner, inner) = lz::copy(std::vector{1, 2, 3, 4});
  LAZULI_CHECK_VALUES(plane, int, 0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0, 0, 0, 0);
  LAZULI_CHECK_VALUES(to_host(plane(inner, inner)), int, 1, 2, 3, 4);

  const lz::host_array<int, 3> here = reshape(lz::arange<int>(64), 4, 4, 4);
  lz::array<int, 3, Space> field = lz::zeros<int>(4, 4, 4);
  field(inner, inner, inner) = lz::copy(here(inner, inner, inner));
  CHECK(sum(field).item() == 252);
  lz::host_array<int, 3> back = lz::zeros<int>(4, 4, 4);
  back(inner, inner, inner) = lz::copy(field(inner, inner, inner));
  LAZULI_CHECK_VALUES(back(inner, inner, inner), int, 21, 22, 25, 26, 37, 38, 41, 42);
  CHECK(sum(back).item() == 252);
}

LAZULI_TEST("a range of columns is extracted and inserted") {
  lz::array<int, 2, Space> m{{1, 2, 3, 4}, {5, 6, 7, 8}};
  const lz::host_array<int, 2> middle = lz::copy(m(_, slice(1, 3)));
  LAZULI_CHECK_VALUES(middle, int, 2, 3, 6, 7);
  m(_, slice(2, _)) = lz::copy(middle);
  LAZULI_CHECK_VALUES(m, int, 1, 2, 2, 3, 5, 6, 6, 7);
}

LAZULI_TEST("a tensor splits along a middle axis") {
  const lz::host_array<int, 3> whole = reshape(lz::arange<int>(12), 2, 3, 2);
  lz::array<int, 3, Space> front = lz::copy(whole(_, slice(1)));
  lz::array<int, 3, Space> rest = lz::copy(whole(_, slice(1, _)));
  LAZULI_CHECK_VALUES(front, int, 0, 1, 6, 7);
  LAZULI_CHECK_VALUES(rest, int, 2, 3, 4, 5, 8, 9, 10, 11);
  lz::tie(front, rest) = lz::fuse(lz::copy(whole(_, slice(2))), lz::copy(whole(_, slice(2, _))));
  LAZULI_CHECK_VALUES(front, int, 0, 1, 2, 3, 6, 7, 8, 9);
  LAZULI_CHECK_VALUES(rest, int, 4, 5, 10, 11);
}

LAZULI_TEST("a video plane goes from one pitch to another") {
  lz::host_array<std::uint8_t> frame = lz::arange(1080 * 2000) % 251;
  const auto luma = lz::wrap<lz::host>(frame.data(), shape{1080, 1910}, lz::byte_strides{2000, 1});
  lz::array<std::uint8_t, 2, Space> surface(shape{1080, 1910}, lz::pitched);
  surface = lz::copy(luma);
  CHECK(lz::item(surface(1079, 1909)) == (1079 * 2000 + 1909) % 251);
  CHECK(all(to_host(surface) == luma).item());
}

LAZULI_TEST("a transposed host matrix uploads, and an array refills with another shape") {
  const lz::host_array<int, 2> here{{1, 2, 3}, {4, 5, 6}};
  lz::array<int, 2, Space> m = lz::copy(transpose(here));
  LAZULI_CHECK_VALUES(m, int, 1, 4, 2, 5, 3, 6);
  const auto old = m(0);
  m = lz::copy(here);
  CHECK(m.shape() == shape{2, 3});
  LAZULI_CHECK_VALUES(m, int, 1, 2, 3, 4, 5, 6);
  LAZULI_CHECK_VALUES(old, int, 1, 4);
}

LAZULI_TEST("a copy may stand inside an expression, and take one") {
  const lz::host_array<int, 2> here{{1, 2}, {3, 4}};
  lz::array<int, 2, Space> a{{10, 20}, {30, 40}};
  LAZULI_CHECK_VALUES(a + lz::copy(here), int, 11, 22, 33, 44);
  LAZULI_CHECK_VALUES(here + lz::copy(a + lz::copy(here * 2)), int, 13, 26, 39, 52);
  LAZULI_CHECK_VALUES((a + lz::copy(std::vector{1, 2}))(_, 1), int, 22, 42);
  LAZULI_CHECK_VALUES(here - transpose(lz::copy(flip(a, 0))), int, -29, -8, -37, -16);
  CHECK(sum(a * lz::copy(here)).item() == 300);
  LAZULI_CHECK_VALUES(cumsum(a - lz::copy(here)), std::int64_t, 9, 27, 54, 90);
  LAZULI_CHECK_VALUES(extract(lz::copy(here) > 2, a), int, 30, 40);
  a += lz::copy(transpose(a));
  LAZULI_CHECK_VALUES(a, int, 20, 50, 50, 80);

  const auto stale = sum(here + lz::copy(a));
  a = 0;
  LAZULI_CHECK_THROWS(stale.item(), lz::value_error, "stale");
}

LAZULI_TEST("a copy obeys the rules of assignment") {
  lz::array<int, 1, Space> a{1, 2, 3, 4};
  a(slice(1, _)) = lz::copy(a(slice(_, -1)));
  LAZULI_CHECK_VALUES(a, int, 1, 1, 2, 3);
  const auto repeated = lz::wrap<Space>(a.data(), shape{2, 2}, lz::strides{0, 1});
  LAZULI_CHECK_THROWS(repeated = lz::copy(std::vector{5, 6, 7, 8}), lz::value_error, "overlap");
  LAZULI_CHECK_VALUES(a, int, 1, 1, 2, 3);
  int out[2] = {};
  LAZULI_CHECK_THROWS(lz::wrap<lz::host>(out, shape{2, 2}, lz::strides{0, 1}) =
                          lz::copy(reshape(a + 1, 2, 2)),
                      lz::value_error, "overlap");
}

#ifdef __CUDACC__
TEST_CASE("explain names the route of a copy (device)", "[device]") {
  test::need_gpu();
  const lz::host_array<float, 3> here(shape{40, 50, 300}, lz::pinned);
  lz::device_array<float, 3> there(here.shape());
  const auto route = [&](const auto&... part) {
    std::string methods;
    for (const auto& step : explain(there(part...), lz::copy(here(part...))).steps) {
      methods.append(step.method.substr(0, step.method.find(' '))).append(" ");
    }
    return methods;
  };
  const slice inner(1, -1);
  CHECK(route(inner) == "cudaMemcpyAsync ");
  CHECK(route(_, inner) == "cudaMemcpy2DAsync ");
  CHECK(route(inner, inner, inner) == "cudaMemcpy3DAsync ");
  CHECK(route(_, _, slice(64)) == "cudaMemcpy2DAsync ");
  const lz::plan packing = explain(flip(there), lz::copy(here));
  CHECK(packing.steps.at(1).method == "cudaMemcpyAsync");
  CHECK(packing.kernels == 1);
  CHECK(route(_, _, 0) == "kernel ");

  // Only the part that is used crosses, and only once.
  const auto arrived = lz::copy(here)(0);
  const lz::plan twice = explain(there(0), arrived * arrived);
  CHECK(twice.copies == 1);
  CHECK(twice.steps.at(0).bytes == 50L * 300 * 4);
  CHECK(explain(here, lz::copy(there(0, 0) + 1)).steps.at(0).bytes == 300L * 4);
  CHECK(explain(lz::device_array<float, 3>(), lz::copy(there) + 1).copies == 0);
}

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
