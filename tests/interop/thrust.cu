#include "support/stall.hpp"

#ifdef __CUDACC__

#include <lazuli/thrust.hpp>

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

using lz::_;

LAZULI_TEST("Thrust's algorithms read and write strided views in place") {
  lz::array<int, 2, Space> a = lz::zeros<int>(3, 4);
  const lz::thrust_range corner(transpose(a(lz::slice(1, _), lz::slice(_, _, -2))));
  thrust::sequence(corner.begin(), corner.end(), 4, -1);
  LAZULI_CHECK_VALUES(a, int, 0, 0, 0, 0, 0, 2, 0, 4, 0, 1, 0, 3);
  thrust::sort(corner.begin(), corner.end());
  LAZULI_CHECK_VALUES(a, int, 0, 0, 0, 0, 0, 3, 0, 1, 0, 4, 0, 2);

  const lz::thrust_range all(std::as_const(a));
  CHECK(thrust::reduce(all.begin(), all.end()) == 10);
  const lz::thrust_range temporary(lz::eval<Space>(lz::arange<int>(5)));
  CHECK(thrust::reduce(temporary.begin(), temporary.end()) == 10);
}

TEST_CASE("Thrust's vectors and iterators become views (device)", "[device]") {
  test::need_gpu();
  const thrust::host_vector<int> values{1, 2, 3, 4, 5, 6};
  thrust::device_vector<int> items(6);
  lz::wrap(items) = lz::copy(lz::wrap(values));
  lz::wrap(items, lz::shape{2, 3})(_, 1) *= 10;
  lz::wrap(items.begin() + 2, items.begin() + 4) += 1;
  lz::wrap(items.data() + 5, lz::shape{1}) = 0;
  CHECK(thrust::host_vector<int>(items) == thrust::host_vector<int>{1, 20, 4, 5, 50, 0});
  STATIC_CHECK(std::same_as<decltype(lz::wrap(std::as_const(items))), lz::device_view<const int>>);
  LAZULI_CHECK_THROWS(lz::wrap(items, lz::shape{7}), lz::shape_error, "size 6");
  LAZULI_CHECK_THROWS(lz::wrap(items.end(), items.begin()), lz::shape_error, "negative");
  CHECK(lz::wrap(thrust::device_vector<int>()).size() == 0);

  const int* address = thrust::raw_pointer_cast(items.data());
  const auto owning = lz::wrap(std::move(items));
  CHECK(owning.data() == address);
  CHECK(sum(owning).item() == 80);
}

TEST_CASE("Thrust on the current stream waits for another's write (device)", "[device][ordering]") {
  test::need_gpu();
  const lz::stream writer;
  const lz::stream reader;
  test::twice([&](bool /*warm*/) {
    lz::device_array<int> a = lz::zeros<int>(100);
    test::on(writer, [&] {
      test::stall();
      a = 1;
    });
    const lz::stream_scope scope(reader);
    const lz::thrust_range all(a);
    CHECK(thrust::reduce(thrust::cuda::par.on(reader), all.begin(), all.end()) == 100);
  });
}

#endif
