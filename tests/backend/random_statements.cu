// Seeded statements of each kind that gets a generated kernel, on the device against the host.
#include "support/twins.hpp"

#include <cstdint>

using lz::_, lz::index_t, lz::newaxis, lz::shape, lz::slice;
using std::uint8_t;
using test::check_agreement, test::dice, test::twins;

namespace {

constexpr int trials = 10;

template <class T, class U, int Rank>
void check_layouts(unsigned seed) {
  test::for_random_shapes<Rank>(seed, trials, [](dice& roll, const shape<Rank>& n) {
    twins<T, Rank> c(roll, n, false);
    twins<T, Rank> a(roll, n);
    twins<U, Rank> b(roll, n);
    check_agreement(
        [](const auto& out, const auto& x, const auto& y) { out = x * lz::astype<T>(y) + 3 * out; },
        c, a, b);
  });
}

template <int Rank>
shape<Rank> grown(shape<Rank> extents, index_t by) {
  for (int axis = 0; axis < Rank; ++axis) {
    extents[axis] += by;
  }
  return extents;
}

template <class T>
void check_stencil_2d(unsigned seed) {
  test::for_random_shapes<2>(seed, trials, [](dice& roll, const shape<2>& n) {
    const auto part = [&](int axis) {
      const index_t start = roll.between(0, 4);
      return slice(start, start + n[axis]);
    };
    const slice rows[] = {part(0), part(0), part(0)};
    const slice columns[] = {part(1), part(1), part(1)};
    twins<T, 2> c(roll, grown(n, 4), false);
    twins<T, 2> a(roll, grown(n, 4));
    check_agreement(
        [&](const auto& out, const auto& x) {
          const auto along = [&](slice row) { return x(row, columns[0]) + 2 * x(row, columns[1]); };
          out(rows[0], columns[2]) = along(rows[0]) + along(rows[1]) * along(rows[2]);
        },
        c, a);
  });
}

template <class T>
void check_rolls(unsigned seed) {
  test::for_random_shapes<2>(seed, trials, [](dice& roll, const shape<2>& n) {
    const index_t shift = roll.one_in(2) ? roll.between(-2, 2) : 16 * roll.between(-99, 99);
    twins<T, 2> c(roll, n, false);
    twins<T, 2> a(roll, n);
    check_agreement(
        [&](const auto& out, const auto& x) {
          const auto column = x + lz::roll(x, 1, 0);
          out = column + lz::roll(column, shift, 1) * lz::roll(x, -1, 1);
        },
        c, a);
  });
}

template <class T>
void check_joins(unsigned seed) {
  test::for_random_shapes<3>(seed, trials, [](dice& roll, shape<3> n) {
    const auto axis = static_cast<int>(roll.between(0, 2));
    twins<T, 3> a(roll, n);
    const index_t first = std::exchange(n[axis], roll.between(1, n[axis]));
    twins<T, 3> b(roll, n);
    n[axis] += 2 * first;
    twins<T, 3> c(roll, n, false);
    check_agreement(
        [&](const auto& out, const auto& x, const auto& y) { out = concat(axis, x, y + 1, x); }, c,
        a, b);
  });
}

} // namespace

#define LAZULI_STATEMENTS(kind)                                                                    \
  TEST_CASE("seeded statements: " kind " (device)", "[device][generated]")

LAZULI_STATEMENTS("layouts of words") {
  check_layouts<float, float, 1>(1);
  check_layouts<float, uint8_t, 3>(2);
  check_layouts<double, double, 2>(3);
  check_layouts<lz::complex<double>, float, 5>(4);
}

LAZULI_STATEMENTS("layouts of narrow elements") {
  check_layouts<uint8_t, uint8_t, 1>(5);
  check_layouts<uint8_t, uint8_t, 4>(6);
  check_layouts<lz::half, lz::bfloat16, 2>(7);
}

LAZULI_STATEMENTS("stencils") {
  check_stencil_2d<float>(8);
  check_stencil_2d<uint8_t>(9);
  test::for_random_shapes<3>(10, trials, [](dice& roll, const shape<3>& n) {
    twins<double, 3> c(roll, n, false);
    twins<double, 3> a(roll, grown(n, 1));
    check_agreement([](const auto& out, const auto& x) { out = diff(diff(diff(x, 0), 1), 2); }, c,
                    a);
  });
}

LAZULI_STATEMENTS("whole rows apart, and rows that start within a cache line") {
  test::for_random_shapes<2>(25, trials, [](dice& roll, const shape<2>& n) {
    check_agreement([](const auto& out, const auto& x) { out = diff(diff(x, 0), 0); },
                    twins<float, 2>(roll, n, false), twins<float, 2>(roll, shape{n[0] + 2, n[1]}));
    const shape<2> pitched{n[0] * n[1] / 1024 + 1, 1024};
    const slice kept(roll.between(1, 40), -roll.between(1, 40));
    check_agreement([&](const auto& out, const auto& x) { out(_, kept) += x(_, kept); },
                    twins<float, 2>(roll, pitched, false), twins<float, 2>(roll, pitched));
  });
}

LAZULI_STATEMENTS("rolls") {
  check_rolls<float>(11);
  check_rolls<uint8_t>(12);
}

LAZULI_STATEMENTS("pads") {
  test::for_random_shapes<2>(13, 2 * trials, [](dice& roll, const shape<2>& n) {
    const auto width = [&] { return roll.one_in(4) ? roll.between(0, 40) : roll.between(0, 2); };
    const lz::pad_width widths[] = {{width(), width()}, {width(), width()}};
    const auto mode = static_cast<lz::pad_mode>(roll.between(0, 2));
    const shape padded{n[0] + widths[0].before + widths[0].after,
                       n[1] + widths[1].before + widths[1].after};
    twins<std::int16_t, 2> c(roll, padded, false);
    twins<std::int16_t, 2> a(roll, n);
    if (roll.one_in(2)) {
      check_agreement([&](const auto& out, const auto& x) { out = pad(x, widths, mode); }, c, a);
    } else {
      check_agreement([&](const auto& out,
                          const auto& x) { out(_, slice(1, _)) = diff(pad(x + 1, widths, 9)); },
                      c, a);
    }
  });
}

LAZULI_STATEMENTS("joins") {
  check_joins<float>(14);
  check_joins<uint8_t>(15);
}

LAZULI_STATEMENTS("indices") {
  test::for_random_shapes<3>(16, trials, [](dice& roll, const shape<3>& n) {
    const auto axis = static_cast<int>(roll.between(0, 2));
    twins<float, 3> c(roll, n, false);
    twins<float, 3> a(roll, n);
    twins<int, 1> i(roll, shape{n[axis]}, true, 2 * n[axis]);
    check_agreement(
        [&](const auto& out, const auto& x, const auto& at) { out = take(x, at - n[axis], axis); },
        c, a, i);
  });
  test::for_random_shapes<2>(17, trials, [](dice& roll, const shape<2>& n) {
    twins<std::int16_t, 2> c(roll, n, false);
    twins<std::int16_t, 2> table(roll, shape<2>{16, 16});
    twins<uint8_t, 2> i(roll, n, true, 256);
    check_agreement([](const auto& out, const auto& t,
                       const auto& at) { out = take(t, at) + gather(t, at % 16, at / 16); },
                    c, table, i);
  });
}

LAZULI_STATEMENTS("reshapes") {
  test::for_random_shapes<3>(18, trials, [](dice& roll, const shape<3>& n) {
    twins<float, 3> c(roll, shape{n[1], n[2], n[0]}, false);
    twins<float, 3> a(roll, n);
    check_agreement(
        [](const auto& out, const auto& x) { out = 2 * reshape(transpose(x), out.shape()); }, c, a);
  });
  test::for_random_shapes<2>(19, trials, [](dice& roll, const shape<2>& n) {
    const shape<4> copies{n[0], roll.between(1, 2), n[1], roll.between(1, 4)};
    twins<uint8_t, 2> c(roll, shape{n[0] * copies[1], n[1] * copies[3]}, false);
    twins<uint8_t, 2> a(roll, n);
    check_agreement(
        [&](const auto& out, const auto& x) {
          out += reshape(broadcast_to(x(_, newaxis, _, newaxis), copies), out.shape());
        },
        c, a);
  });
}

LAZULI_STATEMENTS("several outputs") {
  test::for_random_shapes<3>(20, trials, [](dice& roll, const shape<3>& n) {
    twins<float, 3> c(roll, n, false);
    twins<std::int16_t, 3> d(roll, n, false);
    twins<std::int16_t, 3> a(roll, n);
    check_agreement(
        [](const auto& u, const auto& v, const auto& x) {
          lz::tie(u, v) = lz::fuse(u + (x * v + 7) / 3, (x * v + 7) / 3);
        },
        c, d, a);
  });
}

LAZULI_STATEMENTS("generators") {
  test::for_random_shapes<2>(21, 2 * trials, [](dice& roll, const shape<2>& n) {
    const lz::random::key key{static_cast<std::uint64_t>(roll.between(0, 99))};
    const index_t skipped = roll.between(0, 1) * roll.between(1, 4);
    const shape more{n[0], n[1] + skipped};
    twins<double, 2> c(roll, n, false);
    if (roll.one_in(2)) {
      check_agreement(
          [&](const auto& out) {
            out = lz::random::uniform<float>(key, more)(_, slice(skipped, _));
          },
          c);
    } else {
      check_agreement(
          [&](const auto& out) {
            out = lz::random::integers(key, 0, 99, n) + lz::indices(n, 0) * lz::arange(n[1]);
          },
          c);
    }
  });
}

#ifdef __CUDACC__
namespace {

// The last reduction of each statement has this axis, of 2 to 8 elements, to run along.
template <class T, class Out, class Statement>
void check_short_axis(unsigned seed, bool keeps_axis, const Statement& statement) {
  test::for_random_shapes<2>(seed, trials, [&](dice& roll, const shape<2>& kept) {
    const auto axis = static_cast<int>(roll.between(0, 2));
    shape<3> n{kept[0], kept[axis == 0 ? 0 : 1], kept[1]};
    n[axis] = roll.between(2, 8);
    twins<T, 3> a(roll, n);
    n[axis] = keeps_axis ? n[axis] : 1;
    twins<Out, 3> c(roll, n, false);
    check_agreement([&](const auto& out, const auto& x) { out = statement(x, axis); }, c, a);
  });
}

} // namespace

LAZULI_STATEMENTS("short reductions") {
  check_short_axis<uint8_t, float>(
      22, false, [](const auto& x, int axis) { return sum(x * 0.5F, axis, lz::keepdims); });
  check_short_axis<float, index_t>(
      23, false, [](const auto& x, int axis) { return argmax(x, axis, lz::keepdims); });
  check_short_axis<float, float>(24, true, [](const auto& x, int axis) {
    const auto below = x - max(x, axis, lz::keepdims);
    return below * sum(below, axis, lz::keepdims);
  });
}
#endif
