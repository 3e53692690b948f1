#include "support/close.hpp"

#include <cuda/std/tuple>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

using lz::_, lz::slice;

namespace {

struct divide_with_rest {
  LAZULI_FN cuda::std::tuple<int, short> operator()(int a, int b) const {
    return {a / b, static_cast<short>(a % b)};
  }
};

// Counts its calls in memory of the space in which it runs.
struct counted {
  int* calls;

  LAZULI_FN float operator()(float x) const {
#ifdef __CUDA_ARCH__
    atomicAdd(calls, 1);
#else
    ++*calls;
#endif
    return x + 1;
  }
};

// On the host, nvcc gives each copy of such a lambda different bytes.
template <class Space>
void square_with_lambda(lz::array<float, 1, Space>& x, lz::array<int, 1, Space>& calls) {
  const counted f{calls.data()};
  const auto g = lz::map([f] LAZULI_FN(float v) { return f(v); }, x);
  x = g * g;
}

} // namespace

LAZULI_TEST("tie assigns as if every right side were read first") {
  lz::array<int, 1, Space> u{1, 2, 3};
  lz::array<int, 1, Space> v{4, 5, 6};
  const lz::plan swap = explain(lz::tie(u, v), lz::fuse(v, u));
  CHECK(swap.kernels == 1);
  CHECK(swap.temporaries == 0);
  lz::tie(u, v) = lz::fuse(v, u);
  LAZULI_CHECK_VALUES(u, int, 4, 5, 6);
  LAZULI_CHECK_VALUES(v, int, 1, 2, 3);

  lz::tie(u, v) = lz::fuse(flip(v), flip(u));
  LAZULI_CHECK_VALUES(u, int, 3, 2, 1);
  LAZULI_CHECK_VALUES(v, int, 6, 5, 4);

  // Outputs of different shapes take a launch each.
  lz::tie(u(slice(2)), v) = lz::fuse(v(slice(2)), u);
  LAZULI_CHECK_VALUES(u, int, 6, 5, 1);
  LAZULI_CHECK_VALUES(v, int, 3, 2, 1);
  lz::tie(u, v) = lz::fuse(v(slice(0)), u(slice(1, _)));
  CHECK(u.size() == 0);
  LAZULI_CHECK_VALUES(v, int, 5, 1);
}

LAZULI_TEST("tie takes outputs of any type, rank and layout") {
  const lz::array<int, 2, Space> a = reshape(lz::arange<int>(40 * 50), 40, 50);
  lz::array<double, 2, Space> turned(50, 40);
  lz::array<std::uint8_t, 2, Space> odd;
  lz::array<float, 1, Space> filled(2);
  lz::tie(transpose(turned), odd, filled) = lz::fuse(a * 0.5, a % 2, 7);
  CHECK(lz::to_vector(turned) == lz::to_vector(transpose(a) * 0.5));
  LAZULI_CHECK_VALUES(odd(-1, slice(-3, _)), std::uint8_t, 1, 0, 1);
  LAZULI_CHECK_VALUES(filled, float, 7, 7);
}

LAZULI_TEST("a refused tie leaves every destination as it was") {
  lz::array<int, 1, Space> u{1, 2, 3};
  lz::array<int, 1, Space> v{4, 5};
  LAZULI_CHECK_THROWS(lz::tie(u, v(_)) = lz::fuse(v, u), lz::shape_error, "(3,) to (2,)");
  LAZULI_CHECK_THROWS(lz::tie(u(slice(2)), u(slice(1, _))) = lz::fuse(v, v), lz::value_error,
                      "destinations 0 and 1 share elements");
  LAZULI_CHECK_THROWS(lz::tie(u, u) = lz::fuse(v, v), lz::value_error, "share elements");
  LAZULI_CHECK_VALUES(u, int, 1, 2, 3);
  LAZULI_CHECK_VALUES(v, int, 4, 5);
}

LAZULI_TEST("functions with two results assign to tie") {
  const lz::array<float, 1, Space> x{-2.5, 0, 12, INFINITY};
  lz::array<float, 1, Space> first;
  lz::array<float, 1, Space> second;
  lz::array<int, 1, Space> whole;
  lz::tie(first, whole) = frexp(x);
  LAZULI_CHECK_VALUES(first, float, -0.625, 0, 0.75, INFINITY);
  LAZULI_CHECK_VALUES(whole, int, 2, 0, 4, 0);
  lz::tie(first, second) = modf(x);
  LAZULI_CHECK_VALUES(first, float, -0.5, 0, 0, 0);
  LAZULI_CHECK_VALUES(second, float, -2, 0, 12, INFINITY);
  lz::tie(first, second) = sincos(x(slice(2)));
  CHECK(test::worst_error(lz::to_vector(first), {std::sin(-2.5), 0}) < 2e-7);
  CHECK(test::worst_error(lz::to_vector(second), {std::cos(-2.5), 1}) < 2e-7);

  lz::array<short, 1, Space> rest;
  lz::tie(whole, rest) = lz::map(divide_with_rest{}, whole, 3);
  LAZULI_CHECK_VALUES(whole, int, 0, 0, 1, 0);
  LAZULI_CHECK_VALUES(rest, short, 2, 0, 1, 0);
}

LAZULI_TEST("a repeated subexpression is computed once, and a different one is not taken for it") {
  constexpr int n = 64;
  const lz::array<float, 1, Space> x = lz::ones<float>(n);
  const lz::array<float, 1, Space> y = 2 * x;
  lz::array<int, 1, Space> calls{0};
  lz::array<float, 1, Space> out;
  const auto check = [&](const auto& e, float value, int calls_each) {
    calls = 0;
    out = e;
    CHECK(lz::to_vector(out) == std::vector(n, value));
    LAZULI_CHECK_VALUES(calls, int, calls_each* n);
  };
  const auto f = [&](const auto& e) { return lz::map(counted{calls.data()}, e); };
  check(f(x) * f(x) + f(x) * f(x), 8, 1);
  check(f(x) * f(x) + f(y) * f(y), 13, 2);
  check(f(x) * f(y) + f(x) * f(y), 12, 2);
  check(f(x + 1) * f(x + 1), 9, 1);
  check(f(x + 1) * f(x + 2), 12, 2);
  calls = 0;
  square_with_lambda(out = x, calls);
  CHECK(lz::to_vector(out) == std::vector(n, 4.0F));
  LAZULI_CHECK_VALUES(calls, int, n);
}

LAZULI_TEST("Black-Scholes is one kernel") {
  const lz::array<double, 1, Space> s{42, 100};
  const lz::array<double, 1, Space> k{40, 100};
  const lz::array<double, 1, Space> t{0.5, 1};
  const auto spread = 0.2 * sqrt(t);
  const auto d1 = (log(s / k) + 0.12 * t) / spread;
  const auto n1 = 0.5 * erfc(d1 * -std::sqrt(0.5));
  const auto n2 = 0.5 * erfc((d1 - spread) * -std::sqrt(0.5));
  const auto discount = k * exp(-0.1 * t);
  const auto prices = lz::fuse(s * n1 - discount * n2, discount * (1 - n2) - s * (1 - n1));
  lz::array<double, 1, Space> call;
  lz::array<double, 1, Space> put;
  lz::tie(call, put) = prices;
  const lz::plan steps = explain(lz::tie(call, put), prices);
  CHECK(steps.kernels == 1);
  CHECK(steps.temporaries == 0);
  CHECK(steps.bytes == 5 * s.nbytes());
  CHECK(test::worst_error(lz::to_vector(call), {4.7594223929, 13.2696765847}) < 1e-9);
  CHECK(test::worst_error(lz::to_vector(put), {0.8085993729, 3.7534183883}) < 1e-9);
}

namespace {

struct sum_and_product {
  LAZULI_FN cuda::std::pair<int, int> operator()(int a, int b) const { return {a + b, a * b}; }
};

} // namespace

LAZULI_TEST("the results of one function may go to destinations of different shapes") {
  lz::array<int, 1, Space> a{1, 2, 3};
  lz::array<int, 2, Space> rows(2, 3);
  const auto both = lz::map(sum_and_product{}, a, flip(a) + 1);
  lz::tie(a, rows) = both;
  LAZULI_CHECK_VALUES(a, int, 5, 5, 5);
  LAZULI_CHECK_VALUES(rows, int, 4, 6, 6, 4, 6, 6);

  lz::array<int, 2, Space> one_row(1, 3);
  CHECK(explain(lz::tie(rows(0), one_row), both).kernels == 1);
  lz::tie(rows(0), one_row) = both;
  LAZULI_CHECK_VALUES(rows, int, 11, 11, 11, 4, 6, 6);
  LAZULI_CHECK_VALUES(one_row, int, 30, 30, 30);

  lz::tie(rows(slice(0)), one_row) = lz::map(sum_and_product{}, a, 2);
  LAZULI_CHECK_VALUES(one_row, int, 10, 10, 10);
  LAZULI_CHECK_THROWS(lz::tie(a, rows(_, 0)) = both, lz::shape_error, "(3,) to (2,)");
  LAZULI_CHECK_VALUES(a, int, 5, 5, 5);
}

LAZULI_TEST("a repeated function of shifted operands is computed once, whatever was on the stack") {
  const lz::array<float, 2, Space> a = lz::ones<float>(8, 8);
  const auto costly = [&](int shift) { return exp(roll(a, {shift, 1}, lz::axes(0, 1))); };
  const auto marked = [](const auto& e, int filler) {
    using evaluator = typename std::remove_cvref_t<decltype(lz::detail::node_of(e))>::evaluator;
    lz::detail::operand table[evaluator::facts.operands];
    lz::detail::operand* next = table;
    evaluator tree = lz::detail::node_of(e).lower(next);
    auto& window =
        lz::detail::item_at<0>(lz::detail::item_at<0>(tree.children).children).pieces.first.value;
    std::memset(static_cast<void*>(&window.source), filler, sizeof(window.source)); // it is empty
    lz::detail::mark_common_subtrees(tree, table);
    return table[evaluator::facts.operands / 2].reused_cost > 0;
  };
  CHECK((marked(costly(1) * costly(1), 0x00) && marked(costly(1) * costly(1), 0xFF)));
  CHECK(!marked(costly(1) * costly(2), 0));
}
