#include "support/spaces.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <ranges>
#include <vector>

using lz::_;
using lz::slice;

static_assert(std::ranges::random_access_range<lz::host_array<int, 2>>);
static_assert(std::ranges::random_access_range<const lz::host_view<const int, 0>>);
static_assert(std::sortable<std::ranges::iterator_t<const lz::host_view<int, 3>>>);
static_assert(!std::indirectly_writable<std::ranges::iterator_t<const lz::host_array<int>>, int>);
static_assert(!std::ranges::contiguous_range<lz::host_view<int>>);
static_assert(!std::ranges::range<lz::device_array<int>>);
static_assert(!std::ranges::range<decltype(lz::host_array<int>() + 1)>);

namespace {

template <class View>
void check_walks(const View& v) {
  const std::vector<int> expected = lz::to_vector(v);
  CHECK(std::vector<int>(v.begin(), v.end()) == expected);
  CHECK(std::ranges::equal(v | std::views::reverse, expected | std::views::reverse));
  bool jumps_land = true;
  for (lz::index_t from = 0; from <= v.size(); ++from) {
    for (lz::index_t to = 0; to < v.size(); ++to) {
      jumps_land = jumps_land && (v.begin() + from)[to - from] == expected.begin()[to];
    }
  }
  CHECK(jumps_land);
}

} // namespace

TEST_CASE("iterators go through any strides in C order", "[host]") {
  const lz::host_array<int, 3> a = reshape(lz::arange<int>(60), 3, 4, 5);
  check_walks(a);
  check_walks(transpose(a));
  check_walks(flip(a));
  check_walks(flip(a, 1));
  check_walks(a(_, slice(1, 3)));
  check_walks(a(_, lz::newaxis, slice(2, 3), slice(_, _, 2)));
  check_walks(a(1, _, 2));
  check_walks(a(1, 2, 3, lz::ellipsis));
  check_walks(a(_, slice(0, 0)));
  check_walks(broadcast_to(a(0, _, slice(1)), lz::shape{2, 3, 4, 2}));
  check_walks(reshape(a, 6, 10));
  check_walks(lz::host_array<int, 2>());
  LAZULI_CHECK_THROWS(reshape(transpose(a), -1).begin(), lz::value_error, "without a copy");
}

TEST_CASE("range-for and the standard algorithms write host arrays in place", "[host]") {
  lz::host_array<int, 2> a(lz::shape{2, 3}, lz::order::f, lz::pitched);
  std::iota(a.begin(), a.end(), 1);
  LAZULI_CHECK_VALUES(a, int, 1, 2, 3, 4, 5, 6);
  for (int& x : a(_, 1)) {
    x *= -1;
  }
  LAZULI_CHECK_VALUES(a, int, 1, -2, 3, 4, -5, 6);
  std::ranges::sort(transpose(a));
  LAZULI_CHECK_VALUES(a, int, -5, 1, 4, -2, 3, 6);
  CHECK(std::accumulate(a.begin(), a.end(), 0) == 7);

  auto at = a.begin();
  CHECK(*at++ == -5);
  CHECK(*at-- == 1);
  const lz::element_iterator<const int, 2> last = a.end() - 1;
  CHECK(*last == 6);
  CHECK(last - at == 5);
  CHECK(at < last);
}
