#include "support/spaces.hpp"

#include <cuda/std/tuple>

#include <cstdint>
#include <vector>

using lz::_, lz::index_t, lz::shape, lz::slice;

namespace {

// Neither associative nor commutative, and exact.
struct mix {
  LAZULI_FN std::uint32_t operator()(std::uint32_t state, std::uint32_t x) const {
    return (state * 31 ^ state >> 7) + x;
  }
};

struct eliminate {
  LAZULI_FN cuda::std::tuple<double, double>
  operator()(const cuda::std::tuple<double, double>& before, double below, double middle,
             double above, double right) const {
    const double pivot = middle - below * cuda::std::get<0>(before);
    return {above / pivot, (right - below * cuda::std::get<1>(before)) / pivot};
  }
};

struct substitute {
  LAZULI_FN double operator()(double after, double c, double d) const { return d - c * after; }
};

struct tally {
  int count;
  float most;
};

struct note {
  LAZULI_FN tally operator()(tally so_far, float x, float least) const {
    return {so_far.count + (x > least ? 1 : 0), x > so_far.most ? x : so_far.most};
  }
};

struct history {
  std::uint32_t latest[64];
};

struct remember {
  LAZULI_FN history operator()(history so_far, std::uint32_t x) const {
    so_far.latest[x % 64] = x;
    return so_far;
  }
};

std::vector<std::uint32_t> mixed(std::vector<std::uint32_t> values, const shape<3>& extents,
                                 int axis) {
  const index_t step = lz::detail::dense_layout(extents).strides[axis];
  for (index_t i = 0; std::uint32_t& each : values) {
    each = mix{}(i / step % extents[axis] == 0 ? 5 : (&each)[-step], each);
    ++i;
  }
  return values;
}

} // namespace

LAZULI_TEST("a recurrence takes its steps in order along any axis of any layout") {
  for (const shape<3>& n :
       {shape{3, 70, 33}, shape{1, 1, 100}, shape{65, 2, 1}, shape{2, 0, 3}, shape{40, 50, 64}}) {
    for (const lz::order ordering : {lz::order::c, lz::order::f}) {
      lz::array<std::uint32_t, 3, Space> x(n, ordering);
      for (int axis = 0; axis < 3; ++axis) {
        CAPTURE(n, axis);
        x = lz::random::integers<std::uint32_t>(lz::random::key{1}, 0, 1000, n);
        const auto wanted = mixed(lz::to_vector(x + 1), n, axis);
        CHECK((lz::to_vector(recurrence(mix{}, 5U, axis, x + 1)) == wanted));
        CHECK(explain(x, recurrence(mix{}, 5U, axis, x + 1)).temporaries == 0);
        x = recurrence(mix{}, 5U, axis, x + 1);
        CHECK((lz::to_vector(x) == wanted));
      }
    }
  }
}

LAZULI_TEST("a recurrence reads its operands before it writes any") {
  const auto values = lz::arange<std::uint32_t>(100);
  lz::array<std::uint32_t, 1, Space> x = values;
  x = recurrence(mix{}, 5U, 0, flip(x));
  CHECK(lz::to_vector(x) ==
        mixed(lz::to_vector(lz::eval<Space>(flip(values))), shape{1, 1, 100}, 2));
  const auto shifted = flip(x) + cumsum(x)(-1);
  const auto steps = [&](const auto& target) {
    return explain(target, recurrence(mix{}, 5U, 0, lz::astype<std::uint32_t>(shifted))).kernels;
  };
  CHECK(steps(x) == steps(empty_like(x)) + 1);
}

LAZULI_TEST("the state of a recurrence may have 256 bytes") {
  const lz::array<std::uint32_t, 2, Space> x = reshape(lz::arange<std::uint32_t>(300), 3, 100);
  const history last = lz::to_vector(recurrence(remember{}, history{}, 1, x)).back();
  CHECK((last.latest[43] == 299 && last.latest[44] == 236));
}

LAZULI_TEST("two recurrences solve tridiagonal systems, in a kernel each") {
  const auto noise = [](std::uint64_t seed) {
    return lz::eval<Space>(lz::random::uniform<double>(lz::random::key{seed}, 45, 51));
  };
  const auto below = noise(1);
  const auto middle = eval(3 + noise(2));
  const auto above = noise(3);
  const auto right = noise(4);
  auto c = empty_like(right);
  auto d = empty_like(right);
  const auto forward =
      recurrence(eliminate{}, cuda::std::tuple(0.0, 0.0), 1, below, middle, above, right);
  const lz::plan down = explain(lz::tie(c, d), forward);
  CHECK((down.kernels == 1 && down.temporaries == 0));
  lz::tie(c, d) = forward;
  const auto backward = flip(recurrence(substitute{}, 0.0, 1, flip(c, 1), flip(d, 1)), 1);
  const lz::plan up = explain(d, backward);
  CHECK((up.kernels == 1 && up.temporaries == 0));
  d = backward;
  const auto x = pad(d, {{0, 0}, {1, 1}});
  CHECK(max(abs(below * x(_, slice(-2)) + middle * d + above * x(_, slice(2, _)) - right)).item() <
        1e-14);

  lz::array<float, 2, Space> narrow;
  lz::tie(c, narrow) = forward;
  CHECK(allclose(narrow(_, -1), d(_, -1), 1e-6));
}

LAZULI_TEST("the state of a recurrence may be a struct, and start from an array") {
  const lz::array<float, 2, Space> x{{1, 5, 2}, {0, 3, 9}};
  const std::vector<tally> states = lz::to_vector(recurrence(note{}, tally{10, 0}, -1, x, 1.5F));
  CHECK((states[2].count == 12 && states[2].most == 5 && states[3].count == 10 &&
         states[5].most == 9));
  const lz::array<double, 1, Space> start{100, 200};
  LAZULI_CHECK_VALUES(recurrence(substitute{}, start, 1, -1, x), double, 101, 106, 108, 200, 203,
                      212);
  LAZULI_CHECK_VALUES(recurrence(substitute{}, sum(start), 0, -1, cumsum(x, 1))(1), double, 301,
                      309, 320);
  LAZULI_CHECK_THROWS(recurrence(substitute{}, start, 0, -1, x), lz::shape_error, "(2,) to (3,)");
  LAZULI_CHECK_THROWS(recurrence(substitute{}, 0, 2, -1, x), lz::index_error, "recurrence");
}
