#include "support/stall.hpp"

#include <cstdint>
#include <vector>

#ifdef __CUDACC__
using lz::_, lz::shape, lz::slice;
using matrix = lz::device_array<float, 2>;

namespace {

__global__ void sample_one(lz::texture_sampler<float, 2> from, float* out) { *out = from(0.5F, 1); }

matrix pitched_square() {
  matrix image(shape{2, 2}, lz::pitched);
  image = lz::copy(std::vector<float>{0, 8, 16, 40});
  return image;
}

} // namespace

TEST_CASE("CUDA arrays of each rank copy in and out (device)", "[device]") {
  test::need_gpu();
  const lz::cuda_array<int> line = lz::copy(std::vector{1, 2, 3});
  LAZULI_CHECK_VALUES(line, int, 1, 2, 3);
  LAZULI_CHECK_VALUES(line(slice(1, _)), int, 2, 3);

  const lz::device_array<std::int16_t, 3> values = reshape(lz::arange<std::int16_t>(24), 2, 3, 4);
  lz::cuda_array<std::int16_t, 3> cube(2, 3, 4);
  lz::copy(cube, values);
  CHECK(lz::to_vector(cube) == lz::to_vector(values));
  LAZULI_CHECK_VALUES(cube(_, slice(2, _), slice(1, 3)), std::int16_t, 9, 10, 21, 22);
  cube(slice(1, _), slice(2), slice(-1, _)) = lz::copy(values(slice(1), slice(2), slice(1)));
  LAZULI_CHECK_VALUES(cube(slice(1, _), _, slice(2, _)), std::int16_t, 14, 0, 18, 4, 22, 23);
  CHECK(cube.handle() != nullptr);
}

TEST_CASE("a CUDA array takes and gives any layout, type or expression (device)", "[device]") {
  test::need_gpu();
  const lz::host_array<int, 2> here{{1, 2}, {3, 4}, {5, 6}};
  lz::cuda_array<float, 2> image(2, 3);
  image = lz::copy(transpose(here));
  LAZULI_CHECK_VALUES(image, float, 1, 3, 5, 2, 4, 6);
  image(slice(1)) = lz::copy(matrix{{7}} * 2);
  lz::copy(image(_, slice(2)), image(_, slice(1, _)));
  LAZULI_CHECK_VALUES(image, float, 14, 14, 14, 4, 6, 6);

  matrix there(shape{2, 3}, lz::pitched);
  CHECK(explain(there, lz::copy(image)).steps.size() == 1);
  there = lz::copy(image) + 1;
  lz::host_array<double, 2> turned(3, 2);
  transpose(turned) = lz::copy(image);
  LAZULI_CHECK_VALUES(turned, double, 14, 4, 14, 6, 14, 6);
  copy_async(image, flip(there)).synchronize();
  LAZULI_CHECK_VALUES(lz::to_host(image), float, 7, 7, 5, 15, 15, 15);

  const lz::host_array<float, 2> large = reshape(lz::arange<float>(1 << 20), 1024, 1024);
  CHECK(all(lz::to_host(lz::cuda_array<float, 2>(lz::copy(large))) == large).item());
}

TEST_CASE("misuse of a CUDA array or a texture names its cause (device)", "[device]") {
  test::need_gpu();
  using opaque = lz::cuda_array<int, 2>;
  opaque image = lz::copy(lz::device_array<int, 2>{{1, 2}, {3, 4}});
  LAZULI_CHECK_THROWS(opaque(0, 3), lz::shape_error, "cannot be empty");
  LAZULI_CHECK_THROWS(opaque(1, 1 << 24), lz::shape_error, "beyond this device's limits");
  LAZULI_CHECK_THROWS(image(slice(_, _, -1)), lz::value_error, "steps of 1");
  LAZULI_CHECK_THROWS(image = lz::copy(lz::ones<int>(3, 3)), lz::shape_error, "(3, 3) to (2, 2)");
  LAZULI_CHECK_THROWS(lz::texture(image), lz::value_error, "cannot interpolate int32");
  LAZULI_CHECK_VALUES(image, int, 1, 2, 3, 4);
  const matrix twice(2, 2);
  LAZULI_CHECK_THROWS(lz::wrap<lz::device>(const_cast<float*>(twice.data()), shape{2, 2},
                                           lz::strides{0, 1}) = lz::copy(image),
                      lz::value_error, "elements overlap");
  LAZULI_CHECK_THROWS(lz::texture(matrix(3, 3)), lz::value_error, "lz::pitched");
  LAZULI_CHECK_THROWS(lz::texture(pitched_square()(_, slice(1, _))), lz::value_error, "boundary");
}

TEST_CASE("sampling interpolates between elements on every axis (device)", "[device]") {
  test::need_gpu();
  const lz::device_array<float> at{0, 0.25F, 1};
  const lz::cuda_array<float> line = lz::copy(std::vector<float>{4, 8});
  LAZULI_CHECK_VALUES(sample(lz::texture(line), at), float, 4, 5, 8);
  LAZULI_CHECK_VALUES(sample(lz::texture(line, lz::filter::nearest), at), float, 4, 4, 8);

  const matrix image = pitched_square();
  for (const auto& square :
       {lz::texture(image), lz::texture(lz::cuda_array<float, 2>(copy(image)))}) {
    LAZULI_CHECK_VALUES(sample(square, at(_, lz::newaxis), at), float, 0, 2, 8, 4, 7, 16, 16, 22,
                        40);
    LAZULI_CHECK_VALUES(sample(square, 1, at)(slice(1, _)) + 1, float, 23, 41);
    CHECK(sum(sample(square, at, 0)).item() == 20);
    lz::device_array<float, 0> out(shape<0>{});
    sample_one<<<1, 1, 0, lz::current_stream()>>>(square.sampler(), out.data());
    CHECK(out.item() == 24);
  }
  const lz::cuda_array<float, 3> cube = lz::copy(reshape(lz::arange<float>(24), 2, 3, 4));
  CHECK(sample(lz::texture(cube), 0.5, 1.25, 3).item() == 14);
}

TEST_CASE("a texture continues past its edges as it is told (device)", "[device]") {
  test::need_gpu();
  const lz::cuda_array<float> line = lz::copy(std::vector<float>{1, 2, 3, 4});
  const lz::device_array<int> at{-2, -1, 4, 5};
  const auto beyond = [&](lz::border how) {
    return sample(lz::texture(line, lz::filter::linear, how), at);
  };
  LAZULI_CHECK_VALUES(beyond(lz::border::clamp), float, 1, 1, 4, 4);
  LAZULI_CHECK_VALUES(beyond(lz::border::zero), float, 0, 0, 0, 0);
  LAZULI_CHECK_VALUES(beyond(lz::border::wrap), float, 3, 4, 1, 2);
  LAZULI_CHECK_VALUES(beyond(lz::border::mirror), float, 2, 1, 4, 3);
}

TEST_CASE("samples keep the scale of their elements, whatever the type (device)", "[device]") {
  test::need_gpu();
  const auto halfway = [](const auto& values, lz::filter how = lz::filter::linear) {
    using T = typename std::remove_cvref_t<decltype(values)>::value_type;
    const double at = how == lz::filter::linear ? 0.5 : 0.75;
    return sample(lz::texture(lz::cuda_array<T>(lz::copy(values)), how), at).item();
  };
  CHECK(std::abs(halfway(std::vector<std::uint8_t>{10, 250}) - 130) < 0.01);
  CHECK(halfway(std::vector<std::uint8_t>{10, 250}, lz::filter::nearest) == 250);
  CHECK(halfway(std::vector<std::int8_t>{0, -128}, lz::filter::nearest) == -128);
  CHECK(halfway(std::vector{0, INT32_MAX}, lz::filter::nearest) == INT32_MAX);
  CHECK(halfway(std::vector<lz::half>{1, 2}) == 1.5F);
  CHECK(halfway(std::vector<lz::complex<float>>{{1, 2}, {3, 6}}) == lz::complex<float>(2, 4));
  CHECK(std::abs(halfway(std::vector<uchar4>{{0, 0, 0, 100}, {2, 4, 6, 200}}).w - 150) < 0.01);
}

TEST_CASE("a statement may write the array that it samples (device)", "[device]") {
  test::need_gpu();
  constexpr int side = 2048;
  matrix image(shape{side, side}, lz::pitched);
  image = reshape(lz::arange<float>(side * side), side, side);
  const lz::texture over(image, lz::filter::nearest);
  const auto turned = sample(over, lz::indices(image.shape(), 1), lz::indices(image.shape(), 0));
  CHECK(explain(image, turned).temporaries == 1);
  CHECK(explain(lz::empty_like(image), turned).temporaries == 0);
  for (int round = 1; round <= 4; ++round) {
    image = turned + 1;
  }
  CHECK(all(image == reshape(lz::arange<float>(side * side), side, side) + 4).item());
}

TEST_CASE("sampling is ordered with writes, and a graph owns its texture (device)",
          "[device][ordering]") {
  test::need_gpu();
  const lz::stream other;
  matrix image = pitched_square();
  lz::cuda_array<float, 2> opaque(2, 2);
  lz::device_array<float> out(2);
  const lz::graph g = lz::graph::capture([&] {
    out(0) = sample(lz::texture(image), 1, 1);
    out(1) = sample(lz::texture(opaque), 1, 1);
  });
  float value = 40;
  test::twice([&](bool /*warm*/) {
    test::on(other, [&] {
      test::stall();
      image += 1;
      opaque = lz::copy(image);
    });
    g.launch();
    ++value;
    LAZULI_CHECK_VALUES(out, float, value, value);
  });
}
#endif
