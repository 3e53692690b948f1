// Device arrays in a file that nvcc does not compile. It is linked with files that nvcc does, and
// that use the same types.
#include "support/copies.hpp"

#include <array>
#include <vector>

TEST_CASE("plain C++ computes with device arrays (device)", "[device][generated]") {
  test::need_generated_kernels();
  lz::device_array<float, 2> a{{1, 4}, {9, 16}};
  a = sqrt(a) * 2 + transpose(a);
  LAZULI_CHECK_VALUES(a, float, 3, 13, 10, 24);
  lz::device_array<lz::half> low;
  lz::device_array<bool> odd;
  lz::tie(low, odd) = lz::fuse(lz::astype<lz::half>(a(0)), a(1) > 20);
  LAZULI_CHECK_VALUES(where(odd, low * 2.0, -1), lz::half, -1, 26);
  LAZULI_CHECK_THROWS(lz::to_vector(take(a(0), lz::arange(3))), lz::index_error, "index 2");

  const lz::device_array<std::array<char, 3>> words =
      lz::copy(std::vector<std::array<char, 3>>{{'a'}, {'b', 'c'}});
  CHECK(lz::to_vector(roll(words, 1))[0][1] == 'c');
}

TEST_CASE("plain C++ allocates, copies and passes device arrays (device)", "[device][generated]") {
  test::need_generated_kernels();
  const lz::host_array<int, 2> values{{1, 2, 3}, {4, 5, 6}};
  const lz::device_array<int, 2> a = lz::copy(values);
  lz::device_array<int, 2> b;
  b = a;
  LAZULI_CHECK_VALUES(b, int, 1, 2, 3, 4, 5, 6);
  b = transpose(a);
  LAZULI_CHECK_VALUES(b, int, 1, 4, 2, 5, 3, 6);
  LAZULI_CHECK_VALUES(flip(b)(lz::_, 0), int, 6, 5, 4);
  CHECK(b(2, 0).item() == 3);
  LAZULI_CHECK_VALUES(reshape(b, -1)(lz::slice(2)), int, 1, 4);
  LAZULI_CHECK_VALUES(reshape(transpose(b), -1), int, 1, 2, 3, 4, 5, 6);

  lz::device_array<int, 2> columns(lz::shape{2, 3}, lz::order::f);
  columns = lz::copy(values);
  LAZULI_CHECK_VALUES(columns, int, 1, 2, 3, 4, 5, 6);
  b(lz::_, 0) = lz::copy(std::vector{7, 8, 9});
  b = flip(b, 0);
  LAZULI_CHECK_VALUES(b, int, 9, 6, 8, 5, 7, 4);
  LAZULI_CHECK_VALUES(values(0) + lz::copy(b(lz::_, 1)), int, 7, 7, 7);
  LAZULI_CHECK_VALUES((lz::host_array<double, 2>(lz::copy(a))), double, 1, 2, 3, 4, 5, 6);
  lz::device_array<int, 2> odd(2, 5);
  odd = 0;
  odd(lz::_, lz::slice(0, 4, 2)) = lz::copy(lz::ones<int>(1));
  LAZULI_CHECK_VALUES(odd, int, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0);
}

TEST_CASE("plain C++ copies random layouts, or says that it needs nvcc (device)", "[device]") {
  test::need_gpu();
  const auto try_copy = [](const auto& to, const auto& from) {
    try {
      to = lz::copy(from);
    } catch (const lz::value_error& refusal) {
      CHECK_THAT(refusal.what(), Catch::Matchers::ContainsSubstring("nvcc"));
      return false;
    }
    return true;
  };
  const lz::device_array<int> there;
  const test::trials some{1, 300, 8000};
  for (const auto& here : {lz::host_array<int>(1), lz::host_array<int>(lz::shape{1}, lz::pinned)}) {
    CHECK(test::check_random_copies<3>(some, here, there, try_copy) == some.count);
    CHECK(test::check_random_copies<3>(some, there, here, try_copy) > some.count / 2);
  }
  CHECK(test::check_random_copies<3>(some, there, there, try_copy) > some.count / 2);
}
