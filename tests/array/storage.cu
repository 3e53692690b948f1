#include "support/stall.hpp"

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <vector>

using lz::shape;

namespace {

// Hands out parts of one array, and never the same part twice.
template <class Space>
struct arena {
  void* allocate(std::size_t bytes, std::size_t /*alignment*/) {
    if (used + bytes > 1024) {
      throw std::bad_alloc();
    }
    live += bytes;
    return start + std::exchange(used, used + bytes);
  }

  void deallocate(void* /*memory*/, std::size_t bytes, std::size_t /*alignment*/) { live -= bytes; }

  lz::array<std::byte, 1, Space> memory = lz::array<std::byte, 1, Space>(1024);
  std::byte* start = memory.data();
  std::size_t used = 0;
  std::size_t live = 0;
};

struct rgb {
  std::uint8_t channels[3];
};

template <class T>
std::uintptr_t address(const T* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

} // namespace

LAZULI_TEST("pitched rows start on boundaries, in copies and after a change of shape") {
  constexpr lz::index_t boundary = std::same_as<Space, lz::host> ? 64 : 512;
  lz::array<int, 2, Space> a(shape{3, 5}, lz::pitched);
  CHECK(a.strides() == lz::strides{boundary / 4, 1});
  CHECK(address(a.data()) % boundary == 0);
  CHECK(a.nbytes() == 60);
  CHECK_FALSE(a.is_contiguous());

  a = lz::array<int, 2, Space>{{1, 2}, {3, 4}};
  const auto twin = a;
  CHECK(twin.strides() == lz::strides{boundary / 4, 1});
  LAZULI_CHECK_VALUES(twin, int, 1, 2, 3, 4);

  const lz::array<double, 3, Space> columns(shape{boundary / 8 + 1, 2, 3}, lz::pitched,
                                            lz::order::f);
  CHECK(columns.strides() == lz::strides{1, boundary / 4, boundary / 2});
  CHECK(lz::array<rgb, 2, Space>(shape{2, 5}, lz::pitched).strides()[0] == boundary);
  CHECK(lz::array<int, 2, Space>(lz::array<int, 2, Space>(shape{0, 5}, lz::pitched)).size() == 0);
  LAZULI_CHECK_THROWS((lz::array<char, 2, Space>(shape{1, INT64_MAX}, lz::pitched)),
                      lz::shape_error, "too large");
}

LAZULI_TEST("an array keeps to its memory resource") {
  arena<Space> own;
  {
    lz::array<int, 1, Space> a(shape{4}, own);
    CHECK(address(a.data()) == address(own.start));
    a = lz::array<int, 1, Space>{1, 2};
    CHECK(address(a.data()) == address(own.start) + 16);
    const auto twin = a;
    CHECK(own.live == 16);

    LAZULI_CHECK_THROWS(a = lz::zeros<int>(1000), lz::out_of_memory, "cannot allocate 4000 bytes");
    LAZULI_CHECK_VALUES(a, int, 1, 2);
    ++own.used;
    LAZULI_CHECK_THROWS(a = lz::zeros<int>(1), lz::value_error, "not aligned to the 4 bytes");
  }
  CHECK(own.live == 0);
  arena<Space>* none = nullptr;
  LAZULI_CHECK_THROWS((lz::array<int, 1, Space>(shape{4}, none)), lz::value_error, "null");
}

LAZULI_TEST("a shared memory resource lives as long as the storage from it") {
  auto own = std::make_shared<arena<Space>>();
  const std::weak_ptr<void> watch = own;
  lz::view<int, 1, Space> last = lz::array<int, 1, Space>(shape{4}, std::move(own));
  last = 7;
  LAZULI_CHECK_VALUES(last, int, 7, 7, 7, 7);
  CHECK_FALSE(watch.expired());
  last.rebind({});
  CHECK(watch.expired());
}

TEST_CASE("a host array takes a standard memory resource, or pinned memory") {
  alignas(64) std::byte room[256];
  std::pmr::monotonic_buffer_resource own(room, sizeof(room), std::pmr::null_memory_resource());
  CHECK(address(lz::host_array<int>(shape{4}, &own).data()) == address(room));

  lz::host_array<int, 2> locked(shape{1, 2}, lz::pinned, lz::order::f);
  locked = lz::host_array<int, 2>{{1, 2}, {3, 4}};
  CHECK(locked.is_contiguous(lz::order::f));
  LAZULI_CHECK_VALUES(locked, int, 1, 2, 3, 4);
  if (lz::device_count() > 0) {
    cudaPointerAttributes found{};
    REQUIRE(cudaPointerGetAttributes(&found, locked.data()) == cudaSuccess);
    CHECK(found.type == cudaMemoryTypeHost);
  }
}

#ifdef __CUDACC__
namespace {

// Clears what it is given back, at once or in the order of the stream.
struct clearing_in_order {
  void* allocate(std::size_t /*bytes*/, cudaStream_t /*stream*/) { return block.data(); }
  static void deallocate(void* memory, std::size_t bytes, cudaStream_t stream) {
    cudaMemsetAsync(memory, 0, bytes, stream);
  }

  lz::device_array<int> block{0, 0};
};

struct clearing_at_once {
  void* allocate(std::size_t /*bytes*/, std::size_t /*alignment*/) { return block.data(); }
  static void deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) {
    cudaMemset(memory, 0, bytes);
  }

  lz::device_array<int> block{0, 0};
};

} // namespace

TEMPLATE_TEST_CASE("a resource gets memory back only after its last use (device)",
                   "[device][ordering]", clearing_in_order, clearing_at_once) {
  test::need_gpu();
  const lz::stream other;
  TestType own;
  test::twice([&](bool /*warm*/) {
    lz::device_array<int> out(2);
    {
      lz::device_array<int> a(shape{2}, own);
      a = 3;
      test::on(other, [&] {
        test::stall();
        out = a + 1;
      });
    }
    LAZULI_CHECK_VALUES(out, int, 4, 4);
  });
}

TEST_CASE("running out of memory trims the pool, and else leaves all as it was (device)",
          "[device][huge]") {
  test::need_gpu();
  using bytes = lz::device_array<char>;
  lz::trim_pool();
  const lz::memory_usage start = lz::memory_info();
  CHECK(start.used <= start.reserved);
  CHECK(start.free + start.reserved <= start.total);

  const std::size_t most = start.free / 10 * 6;
  test::on(lz::stream{}, [&] {
    const bytes large(most);
    CHECK(lz::memory_info().used >= start.used + most);
    test::stall();
  });
  CHECK(lz::memory_info().reserved >= most);
  CHECK(bytes(shape{most}, lz::shareable).data() != nullptr); // not from the pool

  bytes a{1, 2};
  const auto too_many = static_cast<lz::index_t>(start.total);
  LAZULI_CHECK_THROWS(a = lz::zeros<char>(too_many), lz::out_of_memory,
                      "cannot allocate " + std::to_string(too_many) + " bytes on device 0: ");
  LAZULI_CHECK_THROWS(bytes(shape{too_many}, lz::shareable), lz::out_of_memory, "bytes are free");
  LAZULI_CHECK_VALUES(a, char, 1, 2);

  a = lz::ones<char>(most);
  a(0) = 5;
  LAZULI_CHECK_THROWS(a = flip(a), lz::out_of_memory, "bytes are free"); // for its temporary
  CHECK(a(0).item() + a(-1).item() == 6);
  a = bytes();
  lz::trim_pool();
  CHECK(lz::memory_info().reserved < most);
}
#endif
