#include "support/scratch.hpp"
#include "support/spaces.hpp"

#include <atomic>
#include <numeric>
#include <sstream>
#include <vector>

LAZULI_TEST("views and expressions save, and load in either space") {
  const test::scratch_folder folder;
  const auto path = folder / "a.npy";
  const lz::array<int, 2, Space> a{{1, 2, 3}, {4, 5, 6}};
  lz::save(path, transpose(a));
  LAZULI_CHECK_VALUES((lz::load<int, 2, Space>(path)), int, 1, 4, 2, 5, 3, 6);
  lz::save(path.string(), flip(a, 1) * 2);
  LAZULI_CHECK_VALUES((lz::load<int, 2, Space>(path.c_str())), int, 6, 4, 2, 12, 10, 8);
  lz::save(path, a(lz::slice(0, 0)));
  CHECK(lz::load<int, 2, Space>(path).shape() == lz::shape{0, 3});

  lz::save(path, lz::array<lz::bfloat16, 0, Space>{1.5F});
  CHECK(static_cast<float>(lz::load<lz::bfloat16, 0, Space>(path).item()) == 1.5F);
}

LAZULI_TEST("a file of several chunks loads whole") {
  const test::scratch_folder folder;
  std::vector<double> expected(2500000);
  std::iota(expected.begin(), expected.end(), 0);
  lz::save(folder / "a.npy", lz::arange<int>(expected.size()));
  const bool same = lz::to_vector(lz::load<double, 1, Space>(folder / "a.npy")) == expected;
  CHECK(same);
}

LAZULI_TEST("printing evaluates only what it shows") {
  const lz::array<int, 2, Space> a{{1, 20}, {-3, 4}};
  std::ostringstream text;
  text << a << ' ' << broadcast_to(a(0, 1, lz::ellipsis), lz::shape{1LL << 40}) * 2;
  CHECK(text.str() == "[[ 1 20]\n [-3  4]] [40 40 40 ... 40 40 40]");
}

TEST_CASE("printing and histogramdd evaluate a reduction or a scan once", "[host]") {
  std::atomic<long> calls{0};
  const lz::host_array<float, 4> a = lz::ones<float>(7, 7, 7, 7);
  const auto counted = lz::map([&calls](float x) { return ++calls, x; }, a);
  std::ostringstream text;
  text << cumsum(counted, 0);
  CHECK(calls.exchange(0) == a.size());
  text << lz::copy(sum(counted(lz::newaxis), 0) + 1);
  CHECK(calls.exchange(0) == a.size());
  const auto counts =
      histogramdd(sum(counted, {0, 1})(lz::_, lz::slice(2)), lz::shape{1, 1}, {0, 0}, {50, 50});
  CHECK(calls == a.size());
  CHECK(counts(0, 0) == 7);
}

LAZULI_TEST("a long scan prints its edges") {
  const lz::array<int, 1, Space> a = lz::ones<int>(2000);
  std::ostringstream text;
  text << cumsum(a);
  CHECK(text.str() == "[   1    2    3 ... 1998 1999 2000]");
}
