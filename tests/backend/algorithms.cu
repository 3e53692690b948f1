// The device's own ways to select, to sort short rows and to add to a few bins, against plain
// loops.
#include "support/twins.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

using lz::_, lz::index_t, lz::shape, lz::slice;
using test::dice;

namespace {

template <class T>
std::vector<T> noise(index_t count, index_t limit) {
  dice roll(static_cast<unsigned>(count));
  std::vector<T> values(static_cast<std::size_t>(count));
  std::ranges::generate(values, [&] { return lz::detail::convert<T>(roll.between(0, limit - 1)); });
  return values;
}

template <class T, class Space>
void check_sorted_rows(index_t rows, index_t length) {
  CAPTURE(rows, length);
  std::vector<T> values = noise<T>(rows * length, 50);
  for (T& each : values) {
    const T odd[] = {std::numeric_limits<T>::quiet_NaN(), T(-T{}), std::numeric_limits<T>::max()};
    each = each < 3 ? odd[static_cast<std::uint8_t>(each)] : T(each - 3);
  }
  lz::array<T, 2, Space> a(rows, length);
  a = lz::copy(values);
  std::vector<index_t> places(values.size());
  const std::vector<T> sorted = lz::to_vector(sort(a));
  int wrong = 0;
  for (index_t first = 0; first < rows * length; first += length) {
    const T* row = values.data() + first;
    index_t* order = places.data() + first;
    std::iota(order, order + length, 0);
    std::stable_sort(order, order + length, [&](index_t i, index_t j) {
      return row[i] < row[j] || (std::isnan(row[j]) && !std::isnan(row[i]));
    });
    for (index_t i = 0; i < length; ++i) {
      const double got = sorted.data()[first + i];
      const double wanted = row[order[i]];
      wrong += (std::isnan(wanted) ? std::isnan(got)
                                   : got == wanted && std::signbit(got) == std::signbit(wanted))
                   ? 0
                   : 1;
    }
  }
  CHECK(wrong == 0);
  CHECK((lz::to_vector(argsort(a)) == places));
}

template <class T, class Space>
void check_few_bins(index_t bins, index_t count) {
  CAPTURE(bins, count);
  const auto places = noise<int>(count, bins);
  const auto amounts = noise<int>(count + 1, 3);
  lz::array<T, 1, Space> all = lz::ones<T>(2 * bins);
  const lz::array<int, 1, Space> i = lz::copy(places);
  const lz::array<int, 1, Space> v = lz::copy(amounts);
  scatter_add(all(slice(_, _, -2)), i, lz::astype<T>(v(slice(1, _))));
  std::vector<index_t> totals(static_cast<std::size_t>(2 * bins), 1);
  for (std::size_t k = 0; k < places.size(); ++k) {
    totals.rbegin()[2 * index_t{places[k]}] += amounts[k + 1];
  }
  std::vector<T> wanted(totals.size());
  std::ranges::transform(totals, wanted.begin(),
                         [](index_t total) { return lz::detail::convert<T>(total); });
  CHECK((lz::to_vector(all) == wanted));
}

} // namespace

LAZULI_TEST("rows of every length around a thread's and a block's are sorted stably") {
  for (const index_t length : {1, 2, 17, 18, 100, 272, 273, 4352, 4353}) {
    check_sorted_rows<float, Space>(3 + 9000 / length, length);
  }
  check_sorted_rows<double, Space>(5, 4001);
  check_sorted_rows<std::int8_t, Space>(77, 130);
}

LAZULI_TEST("many values are added to a few bins") {
  check_few_bins<float, Space>(1, 1001);
  check_few_bins<float, Space>(64, 300001);
  check_few_bins<double, Space>(3000, 400000);
  check_few_bins<std::uint8_t, Space>(7, 20001);
  check_few_bins<lz::complex<float>, Space>(5, 20000);

  lz::array<int, 1, Space> counts = lz::zeros<int>(4);
  const lz::array<int, 1, Space> places = lz::arange<int>(5000) / 1249;
  LAZULI_CHECK_THROWS((scatter_add(counts, places, 1), lz::to_vector(counts)), lz::index_error,
                      "index 4");
}

LAZULI_TEST("a histogram is right on and beside every edge, with any number of bins") {
  for (const int bins : {3, 256, 12288, 40000}) {
    CAPTURE(bins);
    std::vector<float> values;
    for (int i = 0; i < bins; ++i) {
      const double step = 7.3 / bins;
      const auto edge = static_cast<float>(i * step + 1);
      values.insert(values.end(),
                    {edge, std::nextafter(edge, 99.F), static_cast<float>(edge + step / 2),
                     std::nextafter(edge, 0.F), NAN});
    }
    const lz::array<float, 1, Space> x = lz::copy(values);
    std::vector<index_t> wanted(static_cast<std::size_t>(bins), 4);
    wanted.back() = 3;
    CHECK((lz::to_vector(histogram(x, bins, 1, 1 + 7.3)) == wanted));
  }
}

#ifdef __CUDACC__
TEST_CASE("a selection is right with few, most or all chosen (device)", "[device][generated]") {
  test::for_random_shapes<2>(51, 6, [](dice& roll, const shape<2>& n) {
    test::twins<std::int16_t, 2> a(roll, n, true, 100);
    const auto here = a.view_of(a.here);
    const auto there = a.view_of(a.there);
    for (const int limit : {0, 3, 60, 100}) {
      const auto before = lz::kernel_statistics().launched;
      const auto got = extract(there < limit, there * 0.5F);
      CHECK(lz::kernel_statistics().launched - before <=
            2); // and one to copy a few to an array of their size
      CHECK((lz::to_vector(got) == lz::to_vector(extract(here < limit, here * 0.5F))));
    }
  });
}

TEST_CASE("a selection may need more room than its first sweep has (device)", "[device]") {
  test::need_gpu();
  constexpr index_t count = (index_t{1} << 27) + 5;
  const lz::device_array<bool> mask = lz::arange(count) % 3 != 0;
  const auto [places] = nonzero(mask);
  REQUIRE(places.size() == count * 2 / 3);
  const auto k = lz::arange(places.size());
  CHECK(all(places == k + k / 2 + 1).item());
}
#endif
