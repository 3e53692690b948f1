#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <lazuli/backend/host/copy.hpp>
#include <lazuli/plan/box_cutter.hpp>
#include <lazuli/plan/copy/route.hpp>

#include <cstring>
#include <numeric>
#include <vector>

using namespace lazuli::detail;
using lz::_, lz::index_t, lz::shape, lz::slice;
using means = route::means;

namespace {

constexpr auto pageable = memory_kind::pageable;
constexpr auto locked_pages = memory_kind::pinned;
constexpr auto gpu = memory_kind::device;

// A copy of floats. Without memory its operands are far apart.
struct sides {
  template <int Rank>
  sides(const layout<Rank>& to, const layout<Rank>& from, void* target = nullptr,
        void* source = nullptr) {
    operand* next = table;
    add_operand(next, to, target, sizeof(float));
    add_operand(next, from, source, sizeof(float));
    nest = make_nest(to.shape, {table, next});
  }

  [[nodiscard]] pitched_copy pitched() const { return as_pitched(nest, table[0], table[1]); }

  route choose(const copy_conditions& given) {
    const operand packed_form = arrange_copy(nest, given);
    return route_planner(nest, packed_form, given).choose();
  }

  operand table[2]{};
  loop_nest nest{};
};

template <class... Extents>
auto dense(Extents... extents) {
  return dense_layout(shape{extents...});
}

// Rows of this many floats, twice as far apart.
layout<2> rows(index_t count, index_t width) {
  return index_layout(dense(count, 2 * width), _, slice(width));
}

void check_route(const route& found, means how, bool packs, bool unpacks) {
  INFO(found.reason);
  CHECK(found.moves_by == how);
  CHECK(found.packs == packs);
  CHECK(found.unpacks == unpacks);
}

// What CUDA documents a pitched copy to do, and to need.
void emulate(const pitched_copy& copy) {
  for (const pitched_copy::side& each : {copy.to, copy.from}) {
    REQUIRE(each.pitch >= copy.width);
    REQUIRE(each.height >= copy.height);
  }
  for (index_t z = 0; z < copy.depth; ++z) {
    for (index_t y = 0; y < copy.height; ++y) {
      std::memcpy(copy.to.data + (z * copy.to.height + y) * copy.to.pitch,
                  copy.from.data + (z * copy.from.height + y) * copy.from.pitch,
                  static_cast<std::size_t>(copy.width));
    }
  }
}

// Checks the copies that `copy` does not decline, and counts them.
template <class Copy>
int check_random_copies(index_t capacity, int trials, const Copy& copy) {
  test::dice roll(7);
  std::vector<float> source(static_cast<std::size_t>(capacity));
  std::iota(source.begin(), source.end(), 1.F);
  int done = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const auto extents = test::random_shape<3>(roll, capacity / 4);
    const auto to = test::random_layout(roll, extents, capacity, false);
    const auto from = test::random_layout(roll, extents, capacity, true);
    std::vector<float> target(source.size());
    if (copy(sides(to, from, target.data(), source.data()))) {
      const bool same = target == test::copied(source, from, to);
      REQUIRE(same);
      ++done;
    }
  }
  return done;
}

} // namespace

TEST_CASE("axes are sorted and merged before a memcpy is chosen") {
  const auto cube = dense(4, 5, 6);
  const auto turned = permute_layout(flip_layout(cube, 2U), lz::axes(2, 0, 1));
  CHECK(sides(turned, turned).pitched().dimensions == 1);
  CHECK(sides(turned, turned).pitched().width == 480);

  const pitched_copy middle = sides(dense(4, 2, 6), index_layout(cube, _, slice(2))).pitched();
  CHECK(std::vector{middle.width, middle.height, middle.from.pitch, middle.to.pitch} ==
        std::vector<index_t>{48, 4, 120, 48});
  CHECK(middle.dimensions == 2);

  const slice inside(1, -1);
  const pitched_copy box =
      sides(index_layout(cube, inside, inside, inside), dense(2, 3, 4)).pitched();
  CHECK(std::vector{box.width, box.height, box.depth, box.to.pitch, box.to.height} ==
        std::vector<index_t>{16, 3, 2, 24, 5});
  CHECK(sides(dense(4, 5), index_layout(cube, _, _, 0)).pitched().width == 4);
}

TEST_CASE("no memcpy flips, repeats or transposes, or takes a fourth dimension") {
  CHECK_FALSE(sides(dense(4, 5), flip_layout(dense(4, 5), 1U)).pitched());
  CHECK_FALSE(sides(dense(4, 5), broadcast_layout(dense(5), shape{4, 5})).pitched());
  CHECK_FALSE(sides(dense(4, 5), dense_layout(shape{4, 5}, lz::order::f)).pitched());
  CHECK_FALSE(sides(dense(4, 3), index_layout(dense(4, 7), _, slice(0, 6, 2))).pitched());
  const slice two(2);
  CHECK_FALSE(
      sides(dense(2, 2, 2, 2), index_layout(dense(3, 3, 3, 3), two, two, two, two)).pitched());
  CHECK_FALSE(sides(dense(2, 2), index_layout(dense(2, 1 << 29), _, two)).pitched());
  CHECK(sides(dense(index_t{1} << 32), dense(index_t{1} << 32)).pitched().dimensions == 1);
}

TEST_CASE("a pitched copy moves exactly the elements of its layouts") {
  CHECK(check_random_copies(4000, 3000, [](const sides& both) {
          const pitched_copy copy = both.pitched();
          if (copy) {
            emulate(copy);
          }
          return static_cast<bool>(copy);
        }) > 300);
}

TEST_CASE("chunks cover a copy once, and the host copies any of them") {
  const auto in_chunks = [](index_t most) {
    return [most](const sides& both) {
      const box_cutter all(both.nest, 0, both.nest.rank, most);
      REQUIRE(all.count() <= 1 + 3 * both.nest.size() / most);
      for (index_t number = 0; number < all.count(); ++number) {
        operand table[] = {both.table[0], both.table[1]};
        loop_nest chunk = both.nest;
        chunk.operands = {table, table + 2};
        all.narrow_to(number, chunk);
        REQUIRE(chunk.size() <= most);
        copy_on_host(chunk, table[0], table[1]);
      }
      return true;
    };
  };
  check_random_copies(4000, 300, in_chunks(100));
  check_random_copies(800000, 12, in_chunks(150000)); // on threads
}

TEST_CASE("wide rows take pitched memcpy, and narrow ones are packed on the device") {
  const copy_conditions up{gpu, locked_pages};
  const copy_conditions down{locked_pages, gpu};
  check_route(sides(rows(9999, 256), dense(9999, 256)).choose(up), means::memcpy, false, false);
  check_route(sides(rows(9999, 4), dense(9999, 4)).choose(up), means::memcpy, false, true);
  check_route(sides(dense(9999, 4), rows(9999, 4)).choose(down), means::memcpy, true, false);
  check_route(sides(dense(99, 4), rows(99, 4)).choose(down), means::memcpy, false, false);

  check_route(sides(rows(9999, 257), dense(9999, 257)).choose(up), means::memcpy, false, true);
  check_route(sides(rows(9999, 513), dense(9999, 513)).choose(up), means::memcpy, false, false);
  check_route(sides(dense(9999, 257), rows(9999, 257)).choose(down), means::memcpy, true, false);
  check_route(sides(rows(9999, 16), rows(9999, 16)).choose(down), means::memcpy, false, false);

  const auto columns = dense_layout(shape{999, 999}, lz::order::f);
  check_route(sides(dense(999, 999), columns).choose(up), means::memcpy, false, true);
  check_route(sides(columns, dense(999, 999)).choose(down), means::memcpy, true, false);
  check_route(sides(dense(9, 9), flip_layout(dense(9, 9), 1U)).choose(down), means::memcpy, true,
              false);
}

TEST_CASE("a broadcast source crosses once") {
  sides both(dense(1000, 8), broadcast_layout(dense(8), shape{1000, 8}));
  const operand packed_form = arrange_copy(both.nest, {gpu, pageable});
  CHECK(both.nest.size(packed_form) == 8);
  check_route(both.choose({gpu, pageable}), means::memcpy, false, true);
  check_route(both.choose({pageable, gpu}), means::via_host, false, false);
}

TEST_CASE("narrow rows of pinned memory involve the host only if it waits anyway") {
  const auto narrow = rows(9999, 1);
  check_route(sides(dense(9999, 1), narrow).choose({gpu, locked_pages}), means::kernel, false,
              false);
  check_route(sides(narrow, dense(9999, 1)).choose({locked_pages, gpu}), means::staged, false,
              false);
  const copy_conditions at_once{.to = locked_pages, .from = gpu, .waits = false};
  check_route(sides(narrow, dense(9999, 1)).choose(at_once), means::memcpy, false, false);
  const auto uneven = index_layout(dense(9999, 7), _, slice(0, 6, 2));
  check_route(sides(uneven, dense(9999, 3)).choose(at_once), means::kernel, false, false);
}

TEST_CASE("pageable memory is staged if the copy is large or has many rows") {
  copy_conditions up{.to = gpu, .from = pageable, .host_threads = 4};
  check_route(sides(dense(1000), dense(1000)).choose(up), means::memcpy, false, false);
  check_route(sides(dense(1 << 20), dense(1 << 20)).choose(up), means::staged, false, false);
  check_route(sides(dense(999, 4), rows(999, 4)).choose(up), means::staged, false, false);
  check_route(sides(rows(1 << 20, 4), dense(1 << 20, 4)).choose(up), means::staged, false, true);
  up.host_threads = 1;
  check_route(sides(dense(1 << 20), dense(1 << 20)).choose(up), means::memcpy, false, false);
}

TEST_CASE("within a device only one block is a memcpy; between two, wide rows are too") {
  check_route(sides(dense(9, 9), dense(9, 9)).choose({gpu, gpu}), means::memcpy, false, false);
  check_route(sides(rows(9, 9999), dense(9, 9999)).choose({gpu, gpu}), means::kernel, false, false);
  float memory[10];
  check_route(sides(dense(9), dense(9), memory, memory + 1).choose({gpu, gpu}), means::kernel,
              false, false);

  const copy_conditions two{.to = gpu, .from = gpu, .between_devices = true};
  check_route(sides(rows(9, 9999), rows(9, 9999)).choose(two), means::memcpy, false, false);
  check_route(sides(rows(9999, 2), rows(9999, 2)).choose(two), means::memcpy, true, true);
  check_route(sides(dense(9999, 2), rows(9999, 2)).choose(two), means::memcpy, true, false);
}

TEST_CASE("without kernels the host rearranges, or the copy is refused") {
  const copy_conditions up{.to = gpu, .from = locked_pages, .has_kernels = false};
  const copy_conditions down{.to = pageable, .from = gpu, .has_kernels = false};
  const auto uneven = index_layout(dense(4, 7), _, slice(0, 6, 2));
  check_route(sides(rows(9999, 1), dense(9999, 1)).choose(up), means::memcpy, false, false);
  check_route(sides(dense(4, 3), flip_layout(dense(4, 3), 1U)).choose(up), means::staged, false,
              false);
  check_route(sides(uneven, dense(4, 3)).choose(up), means::none, false, false);
  check_route(sides(dense(4, 3), uneven).choose(down), means::via_host, false, false);
}
