#include "support/spaces.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

using lz::_, lz::slice, lz::shape, lz::newaxis, lz::ellipsis;

LAZULI_TEST("slices select what Python's do") {
  const lz::array<int, 1, Space> a = lz::arange<int>(6);
  LAZULI_CHECK_VALUES(a(slice(1, -1)), int, 1, 2, 3, 4);
  LAZULI_CHECK_VALUES(a(slice(2)), int, 0, 1);
  LAZULI_CHECK_VALUES(a(slice(-100, 100, 4)), int, 0, 4);
  LAZULI_CHECK_VALUES(a(slice(_, _, -1)), int, 5, 4, 3, 2, 1, 0);
  LAZULI_CHECK_VALUES(a(slice(4, 0, -2)), int, 4, 2);
  LAZULI_CHECK_VALUES(a(slice(100, -100, -5)), int, 5, 0);
  LAZULI_CHECK_VALUES(a(slice(_, _, INT64_MIN)), int, 5);
  LAZULI_CHECK_VALUES(a(slice(3, std::size_t{INT64_MAX}, INT64_MAX)), int, 3);
  CHECK(a(slice(4, 2)).size() == 0);
  CHECK(a(slice(-100, _, -1)).size() == 0);
  LAZULI_CHECK_THROWS(a(slice(_, _, 0)), lz::value_error, "step of a slice cannot be 0");
}

LAZULI_TEST("integers, newaxis and ellipsis index arrays and expressions alike") {
  lz::array<int, 3, Space> a = reshape(lz::arange<int>(24), 2, 3, 4);
  CHECK(lz::item(a(1, -1, 2)) == 22);
  CHECK(a(1).shape() == shape{3, 4});
  CHECK(a(newaxis, ellipsis, 0, newaxis).shape() == shape{1, 2, 3, 1});
  LAZULI_CHECK_VALUES(a(ellipsis, 1), int, 1, 5, 9, 13, 17, 21);
  LAZULI_CHECK_VALUES(a[1][2], int, 20, 21, 22, 23);
  LAZULI_CHECK_VALUES((a + a(0, 0) * 100)(1, slice(1, _), -1), int, 319, 323);
  CHECK((a + 1)(0, 1, 1).item() == 6);
  a(0, 0, 0) = 7;
  a(0, 0, 0) += 1;
  CHECK(lz::item(a(0, 0, 0)) == 8);
  LAZULI_CHECK_THROWS(a(0, 3, 0), lz::index_error,
                      "index 3 is out of range for axis 1 with extent 3");
  LAZULI_CHECK_THROWS((a + 1)(-3), lz::index_error, "index -3");
  LAZULI_CHECK_THROWS(a(SIZE_MAX), lz::index_error, "out of range");
}

LAZULI_TEST("const travels from arrays to their views") {
  using array = lz::array<int, 1, Space>;
  using writable = lz::view<int, 1, Space>;
  using readable = lz::view<const int, 1, Space>;
  STATIC_CHECK(std::is_convertible_v<array&, writable>);
  STATIC_CHECK(std::is_convertible_v<const array&, readable>);
  STATIC_CHECK(std::is_convertible_v<writable, readable>);
  STATIC_CHECK_FALSE(std::is_convertible_v<const array&, writable>);
  STATIC_CHECK_FALSE(std::is_convertible_v<readable, writable>);
  STATIC_CHECK(std::same_as<decltype(std::declval<const array&>()(_)), readable>);
  STATIC_CHECK(std::same_as<decltype(flip(std::declval<const writable&>())), writable>);
  using indexed = decltype(std::declval<const array&>()(0));
  STATIC_CHECK(std::same_as<indexed, std::conditional_t<std::same_as<Space, lz::host>, const int&,
                                                        lz::view<const int, 0, Space>>>);
}

LAZULI_TEST("assigning to a view writes, and rebind does not") {
  lz::array<int, 1, Space> a{1, 2, 3, 4};
  auto front = a(slice(0, 2));
  const auto back = a(slice(2, 4));
  front(ellipsis) = back;
  LAZULI_CHECK_VALUES(a, int, 3, 4, 3, 4);
  front.rebind(back);
  front = 9;
  LAZULI_CHECK_VALUES(a, int, 3, 4, 9, 9);
}

LAZULI_TEST("wrap looks at foreign memory, and the overlap rule holds there") {
  lz::array<int, 1, Space> memory = lz::arange<int>(6);
  int* first = memory.data();
  LAZULI_CHECK_VALUES(lz::wrap<Space>(first + 5, shape{2, 2}, lz::strides{-1, -3}), int, 5, 2, 4,
                      1);
  LAZULI_CHECK_VALUES(lz::wrap<Space>(first, shape{2}, lz::byte_strides{12}), int, 0, 3);
  lz::wrap<Space>(first + 1, shape{5}) = lz::wrap<Space>(first, shape{5});
  LAZULI_CHECK_VALUES(memory, int, 0, 0, 1, 2, 3, 4);

  CHECK(lz::wrap<Space>(first + 5, shape{}).item() == 4);

  int* null = nullptr;
  CHECK(lz::wrap<Space>(null, shape{0, 4}).size() == 0);
  LAZULI_CHECK_THROWS(lz::wrap<Space>(null, shape{4}), lz::value_error, "null pointer");
  LAZULI_CHECK_THROWS(lz::wrap<Space>(first, shape{2}, lz::byte_strides{6}), lz::value_error,
                      "not multiples of the element size");
  LAZULI_CHECK_THROWS(lz::wrap<Space>(first, shape{3}, lz::strides{INT64_MIN}), lz::value_error,
                      "beyond any memory");
  LAZULI_CHECK_THROWS(lz::wrap<Space>(reinterpret_cast<double*>(first + 1), shape{1}),
                      lz::value_error, "not aligned");
}

LAZULI_TEST("a wrap's owner lives as long as its views") {
  auto owner = std::make_shared<lz::array<int, 1, Space>>(lz::array<int, 1, Space>{1, 2});
  const std::weak_ptr<void> watch = owner;
  {
    const auto doubled = lz::wrap<Space>(owner->data(), shape{2}, owner) * 2;
    owner.reset();
    CHECK_FALSE(watch.expired());
    LAZULI_CHECK_VALUES(doubled, int, 2, 4);
  }
  lz::synchronize();
  CHECK(watch.expired());
}

TEST_CASE("a wrap takes over a unique_ptr") {
  auto owner = std::make_unique<int[]>(2);
  int* first = owner.get();
  first[1] = 7;
  const auto wrapped = lz::wrap<lz::host>(first, shape{2}, std::move(owner));
  LAZULI_CHECK_VALUES(wrapped, int, 0, 7);
}

TEST_CASE("an mdspan indexes flipped and broadcast views") {
  lz::host_array<int, 2> a{{1, 2, 3}, {4, 5, 6}};
  const auto flipped = flip(transpose(a), 0).mdspan();
  CHECK(flipped.extent(0) == 3);
  CHECK(flipped.stride(0) == -1);
  CHECK(flipped.mapping().required_span_size() == 6);
  CHECK(flipped(0, 1) == 6);
  flipped(2, 0) = 10;
  CHECK(a(0, 0) == 10);
  CHECK(broadcast_to(a(1), shape{4, 3}).mdspan()(3, 1) == 5);
  CHECK(a(1, 1, ellipsis).mdspan()() == 5);
}

LAZULI_TEST("a holder of a view writes through it, unless it is told to look elsewhere") {
  using vector = lz::array<int, 1, Space>;
  using view = lz::view<int, 1, Space>;
  vector a{1};
  vector b{2};
  vector c{3};
  std::optional<view> maybe = a;
  maybe.emplace(b);
  maybe = c;
  std::map<int, view> named{{0, a}};
  named.at(0).rebind(c);
  named.insert_or_assign(0, vector{4});
  LAZULI_CHECK_VALUES(a, int, 1);
  LAZULI_CHECK_VALUES(b, int, 3);
  LAZULI_CHECK_VALUES(c, int, 4);
}

#ifdef __CUDACC__
namespace {

__global__ void number_cells(lz::strided_mdspan<int, 2> cells) {
  cells(blockIdx.x, threadIdx.x) = static_cast<int>(10 * blockIdx.x + threadIdx.x);
}

} // namespace

TEST_CASE("a user's kernel takes an mdspan (device)", "[device]") {
  test::need_gpu();
  lz::device_array<int, 2> a(2, 3);
  number_cells<<<2, 3, 0, lz::current_stream()>>>(flip(a, 1).mdspan());
  LAZULI_CHECK_VALUES(a, int, 2, 1, 0, 12, 11, 10);
}
#endif
