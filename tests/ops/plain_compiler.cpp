// Device arrays in a file that nvcc does not compile. It is linked with files that nvcc does, and
// that use the same types.
#include "support/spaces.hpp"

#include <vector>

TEST_CASE("plain C++ allocates, copies and passes device arrays (device)", "[device]") {
  test::need_gpu();
  const lz::host_array<int, 2> values{{1, 2, 3}, {4, 5, 6}};
  const lz::device_array<int, 2> a = lz::copy(values);
  lz::device_array<int, 2> b;
  b = a;
  LAZULI_CHECK_VALUES(b, int, 1, 2, 3, 4, 5, 6);
  b = transpose(a);
  LAZULI_CHECK_VALUES(b, int, 1, 4, 2, 5, 3, 6);
  LAZULI_CHECK_VALUES(flip(b)(lz::_, 0), int, 6, 5, 4);
  CHECK(b(2, 0).item() == 3);

  lz::device_array<int, 2> columns(lz::shape{2, 3}, lz::order::f);
  columns = lz::copy(values);
  LAZULI_CHECK_VALUES(columns, int, 1, 2, 3, 4, 5, 6);
  LAZULI_CHECK_THROWS(b(lz::_, 0) = lz::copy(std::vector{7, 8, 9}), lz::value_error, "nvcc");
}
