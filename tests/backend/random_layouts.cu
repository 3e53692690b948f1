// Seeded statements on random layouts, against a plain loop. Whole blocks are compared, which also
// shows that nothing outside the destination is written.
#include "support/layouts.hpp"
#include "support/rows.hpp"
#include "support/spaces.hpp"

#include <lazuli/plan/prebuilt/block_tile_schedule.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace {

using lz::index_t;

constexpr index_t small = 6000;

// Neither a power of two in size nor a number.
struct rgb {
  std::uint8_t r, g, b;
  bool operator==(const rgb&) const = default;
};

template <class T>
LAZULI_FN T from_int(unsigned n) {
  if constexpr (std::same_as<T, rgb>) {
    return {static_cast<std::uint8_t>(n % 101), static_cast<std::uint8_t>(n % 7), 1};
  } else {
    return lz::detail::convert<T>(n % 101);
  }
}

template <class T>
struct mix {
  template <class U>
  LAZULI_FN static unsigned to_int(U x) {
    if constexpr (std::same_as<U, rgb>) {
      return x.r + x.g;
    } else {
      return lz::detail::convert<unsigned>(x);
    }
  }

  template <class A, class B>
  LAZULI_FN T operator()(A a, B b, index_t position) const {
    return from_int<T>(to_int(a) + 3 * to_int(b) + static_cast<unsigned>(position));
  }
};

template <class T, class Space>
struct block {
  std::vector<T> mirror;
  lz::array<T, 1, Space> elements;

  block(test::dice& roll, index_t capacity) {
    for (index_t i = 0; i < capacity; ++i) {
      mirror.push_back(from_int<T>(static_cast<unsigned>(roll.between(0, 1000))));
    }
    elements = lz::copy(mirror);
  }

  template <int Rank>
  lz::view<T, Rank, Space> at(const lz::detail::layout<Rank>& where) {
    return lz::wrap<Space>(elements.data() + where.offset, where.shape, where.strides);
  }
};

// Moves a layout by one step along an axis, as a stencil does, if it then still fits.
template <int Rank>
lz::detail::layout<Rank> shifted(test::dice& roll, lz::detail::layout<Rank> where,
                                 index_t capacity) {
  const index_t step = where.strides[static_cast<int>(roll.between(0, Rank - 1))];
  const auto reach = lz::detail::reach_of(where);
  if (where.offset + step + reach.low >= 0 && where.offset + step + reach.high < capacity) {
    where.offset += step;
  }
  return where;
}

// Runs `to = mix(a, b, position)`, where `a` often shares the destination's block. Returns the
// methods that were used.
template <class Space, class T, class U, int Rank>
std::set<std::string> check_statements(unsigned seed, int trials, index_t size = small) {
  const index_t capacity = 4 * size;
  test::dice roll(seed);
  block<T, Space> first(roll, capacity);
  block<T, Space> second(roll, capacity);
  block<U, Space> third(roll, capacity);
  std::set<std::string> methods;
  for (int trial = 0; trial < trials; ++trial) {
    const auto extents =
        size > small ? test::large_shape<Rank>(roll, size) : test::random_shape<Rank>(roll, size);
    const auto to = test::random_layout(roll, extents, capacity, false);
    const auto a = roll.one_in(4) ? (roll.one_in(3) ? to : shifted(roll, to, capacity))
                                  : test::random_layout(roll, extents, capacity, true);
    const auto b = roll.one_in(3) ? shifted(roll, a, capacity)
                                  : test::random_layout(roll, extents, capacity, true);
    auto& a_block = roll.one_in(3) ? first : second;
    block<U, Space>* b_block = &third;
    if constexpr (std::same_as<T, U>) {
      b_block = roll.one_in(2) ? &a_block : &third;
    }
    CAPTURE(seed, trial, extents, to.strides, to.offset, a.strides, a.offset, b.strides, b.offset);

    const auto written = test::offsets(to);
    const auto from_a = test::offsets(a);
    const auto from_b = test::offsets(b);
    const auto row = static_cast<std::size_t>(extents[Rank - 1]);
    std::vector<T> expected = first.mirror;
    for (std::size_t i = 0; i < written.size(); ++i) {
      expected[written[i]] = mix<T>{}(a_block.mirror[from_a[i]], b_block->mirror[from_b[i]],
                                      static_cast<index_t>(i % row));
    }

    const auto right = lz::map(mix<T>{}, a_block.at(a), b_block->at(b), lz::indices(extents, -1));
    for (const lz::plan::step& step : explain(first.at(to), right).steps) {
      if (step.source.empty()) { // a copy around the statement may be generated
        methods.emplace(step.method);
      }
    }
    first.at(to) = right;
    first.mirror = lz::to_vector(first.elements);
    const bool same = first.mirror == expected;
    REQUIRE(same);
  }
  return methods;
}

} // namespace

LAZULI_TEST("random layouts of rank 1") {
  check_statements<Space, float, float, 1>(1, 300);
  check_statements<Space, std::uint8_t, std::uint8_t, 1>(2, 300);
}

LAZULI_TEST("random layouts of rank 2") {
  const auto methods = check_statements<Space, float, float, 2>(3, 1000);
  CHECK(methods.contains("temporary"));
  CHECK(methods.size() == (std::same_as<Space, lz::device> ? 5 : 2));
  check_statements<Space, lz::half, lz::half, 2>(4, 500);
  check_statements<Space, rgb, rgb, 2>(5, 300);
}

LAZULI_TEST("random layouts of rank 3") {
  const auto methods = check_statements<Space, float, std::uint8_t, 3>(6, 1000);
  CHECK(methods.contains("kernel of channel tiles") == std::same_as<Space, lz::device>);
  check_statements<Space, std::int16_t, double, 3>(7, 500);
}

LAZULI_TEST("random layouts of high rank") {
  check_statements<Space, lz::complex<double>, lz::complex<double>, 5>(8, 200);
  check_statements<Space, int, int, 8>(9, 200);
}

#ifdef __CUDACC__
TEST_CASE("random layouts that are large enough for block tiles (device)", "[device]") {
  test::need_gpu();
  const auto check = []<class T, class U, int Rank>(T /*to*/, U /*from*/, lz::shape<Rank> /*rank*/,
                                                    int trials) {
    const index_t size = lz::detail::min_block_tile_bytes / index_t{sizeof(T)};
    CHECK(check_statements<lz::device, T, U, Rank>(10, trials, size)
              .contains("kernel of block tiles"));
  };
  check(std::uint8_t{}, std::uint8_t{}, lz::shape<4>{}, 40);
  check(lz::half{}, lz::half{}, lz::shape<2>{}, 20);
  check(rgb{}, rgb{}, lz::shape<2>{}, 20);
  check(float{}, std::uint8_t{}, lz::shape<3>{}, 40);
  check(lz::complex<double>{}, lz::complex<double>{}, lz::shape<5>{}, 60);
}

TEST_CASE("outputs in block tiles share a subexpression (device)", "[device]") {
  using Space = lz::device;
  test::need_gpu();
  constexpr lz::shape extents{131, 257, 125};
  test::dice roll(15);
  for (int trial = 0; trial < 10; ++trial) {
    const test::random_view<std::int16_t, 3, Space> a(roll, extents);
    const test::random_view<std::int16_t, 3, Space> thirds(roll, extents, false);
    const test::random_view<float, 3, Space> rest(roll, extents, false);
    lz::tie(thirds.view, rest.view) = lz::fuse(a.view / 3, a.view - a.view / 3);

    const std::vector<double> values = a.values();
    const auto first = lz::to_vector(thirds.view);
    const auto second = lz::to_vector(rest.view);
    int wrong = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      wrong += first[i] == std::trunc(values[i] / 3) && second[i] == values[i] - first[i] ? 0 : 1;
    }
    REQUIRE((wrong == 0 && thirds.surroundings_intact() && rest.surroundings_intact()));
  }
}
#endif

LAZULI_TEST("every misalignment with every tail") {
  const lz::array<std::uint8_t, 1, Space> source = lz::arange<std::uint8_t>(100);
  lz::array<std::uint8_t, 1, Space> target(100);
  for (int to = 0; to < 16; ++to) {
    for (int from = 0; from < 16; ++from) {
      for (int length = 1 + (to + from) % 3; length < 50; length += 3) {
        target = 255;
        target(lz::slice(to, to + length)) = source(lz::slice(from, from + length));
        std::vector<std::uint8_t> expected(100, 255);
        std::iota(expected.begin() + to, expected.begin() + to + length, from);
        REQUIRE(lz::to_vector(target) == expected);
      }
    }
  }
}
