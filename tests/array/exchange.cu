// Containers and mdspans, in and out with no copy.
#include "support/spaces.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

using lz::_;
using lz::slice;
namespace cs = cuda::std;

TEST_CASE("a container is borrowed if it has a name, and owned if not", "[host]") {
  std::vector<int> items{1, 2, 3, 4, 5, 6};
  lz::wrap(items, lz::shape{2, 3})(_, 1) *= 10;
  CHECK(items == std::vector{1, 20, 3, 4, 50, 6});
  STATIC_CHECK(std::same_as<decltype(lz::wrap(std::as_const(items))), lz::host_view<const int>>);
  lz::wrap(std::span(items).subspan(4)) = 0;
  CHECK(items == std::vector{1, 20, 3, 4, 0, 0});

  int plain[] = {7, 8};
  LAZULI_CHECK_VALUES(lz::wrap(plain), int, 7, 8);
  LAZULI_CHECK_VALUES(lz::wrap<lz::host>(plain, lz::shape{1}), int, 7);
  const auto small = lz::wrap(std::array{1, 2, 3});
  LAZULI_CHECK_VALUES(small, int, 1, 2, 3);
  CHECK(lz::wrap(std::vector<int>()).size() == 0);

  const int* address = items.data();
  LAZULI_CHECK_THROWS(lz::wrap(std::move(items), lz::shape{2, 2}), lz::shape_error,
                      "a container of size 6 cannot have shape (2, 2)");
  // NOLINTNEXTLINE(bugprone-use-after-move): a refused container is left as it was
  const auto owning = lz::wrap(std::move(items));
  CHECK(owning.data() == address);
  LAZULI_CHECK_VALUES(owning, int, 1, 20, 3, 4, 0, 0);
}

LAZULI_TEST("a span and an mdspan of any strided layout become views") {
  lz::array<int, 1, Space> a = lz::arange<int>(6);
  LAZULI_CHECK_VALUES(lz::wrap<Space>(std::span(a.data(), 2)), int, 0, 1);

  const cs::mdspan<int, cs::extents<unsigned, 2, 3>> right(a.data());
  LAZULI_CHECK_VALUES(lz::wrap<Space>(right)(1), int, 3, 4, 5);
  const cs::mdspan<const int, cs::dextents<int, 2>, cs::layout_left> left(a.data(), 2, 3);
  LAZULI_CHECK_VALUES(lz::wrap<Space>(left), int, 0, 2, 4, 1, 3, 5);
  const cs::layout_stride::mapping odd(cs::dextents<int, 1>(3), cs::array{2});
  lz::wrap<Space>(cs::mdspan(a.data() + 1, odd)) = -1;
  LAZULI_CHECK_VALUES(a, int, 0, -1, 2, -1, 4, -1);
  CHECK(lz::wrap<Space>(a(2, lz::ellipsis).mdspan()).item() == 2);
  LAZULI_CHECK_VALUES(lz::wrap<Space>(flip(reshape(a, 2, 3), 0).mdspan()), int, -1, 4, -1, 0, -1,
                      2);
  CHECK(lz::wrap<Space>(a(slice(0)).mdspan()).size() == 0);

  const auto owner = std::make_shared<int>();
  const auto kept = lz::wrap<Space>(right, owner);
  CHECK(owner.use_count() == 2);
}

LAZULI_TEST("to_mdspan gives a standard layout, or says that the strides do not fit") {
  lz::array<int, 2, Space> a(3, 4);
  const cs::mdspan<int, cs::dextents<lz::index_t, 2>> right = lz::to_mdspan(a);
  CHECK(right.data_handle() == a.data());
  CHECK(right.extent(1) == 4);
  CHECK(lz::to_mdspan<cs::layout_left>(transpose(a)).stride(1) == 4);

  const auto part = lz::to_mdspan<cs::layout_stride>(a(slice(1, 3), lz::newaxis, slice(_, _, 2)));
  CHECK(part.data_handle() == a.data() + 4);
  CHECK(part.mapping()(1, 0, 1) == 6);
  CHECK(lz::to_mdspan<cs::layout_stride>(flip(a)(slice(0))).empty());

  LAZULI_CHECK_THROWS(lz::to_mdspan(transpose(a)), lz::value_error,
                      "shape (4, 3) with strides (1, 4) is not layout_right");
  LAZULI_CHECK_THROWS(lz::to_mdspan<cs::layout_left>(a), lz::value_error, "is not layout_left");
  LAZULI_CHECK_THROWS(lz::to_mdspan<cs::layout_stride>(flip(a, 0)), lz::value_error,
                      "needs positive strides, not (-4, 1)");
}
