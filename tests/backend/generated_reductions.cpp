// Each schedule of a generated reduction, against plain loops. A case names the one that it is for.
#include "support/close.hpp"
#include "support/twins.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

using lz::_, lz::index_t, lz::keepdims, lz::newaxis, lz::shape, lz::slice;
using std::uint8_t;
using test::check_agreement, test::dice, test::twins;

#define LAZULI_REDUCTIONS(kind)                                                                    \
  TEST_CASE("generated reductions: " kind " (device)", "[device][generated]")

namespace {

using matrix = lz::device_array<float, 2>;

// Elements in C order, and what plain loops make of each line of them along one axis.
struct table {
  shape<2> extents;
  int axis;
  std::vector<float> values;

  table(const shape<2>& size, int along) : extents(size), axis(along) {
    dice roll(static_cast<unsigned>(size[0] + size[1]));
    values.resize(static_cast<std::size_t>(size[0] * size[1]));
    std::ranges::generate(values, [&] { return static_cast<float>(roll.between(-40, 40)) / 8; });
  }

  [[nodiscard]] index_t lines() const { return extents[1 - axis]; }
  [[nodiscard]] index_t length() const { return extents[axis]; }

  [[nodiscard]] std::size_t place(index_t line, index_t i) const {
    return static_cast<std::size_t>(axis == 1 ? line * extents[1] + i : i * extents[1] + line);
  }

  [[nodiscard]] matrix on_device() const {
    matrix made(extents);
    made = lz::copy(values);
    return made;
  }

  template <class Reduce>
  [[nodiscard]] std::vector<double> reduced(const Reduce& reduce) const {
    std::vector<double> results;
    for (index_t line = 0; line < lines(); ++line) {
      std::vector<double> own;
      own.reserve(static_cast<std::size_t>(length()));
      for (index_t i = 0; i < length(); ++i) {
        own.push_back(values[place(line, i)]);
      }
      results.push_back(reduce(own));
    }
    return results;
  }

  // `result(line, element)` for each element.
  template <class Result>
  [[nodiscard]] std::vector<double> mapped(const Result& result) const {
    std::vector<double> results(values.size());
    for (index_t line = 0; line < lines(); ++line) {
      for (index_t i = 0; i < length(); ++i) {
        results[place(line, i)] = result(static_cast<std::size_t>(line), values[place(line, i)]);
      }
    }
    return results;
  }
};

double total(const std::vector<double>& line) {
  return std::accumulate(line.begin(), line.end(), 0.0);
}

double variance(const std::vector<double>& line) {
  const auto count = static_cast<double>(line.size());
  const double mean = total(line) / count;
  return std::accumulate(line.begin(), line.end(), 0.0,
                         [&](double s, double x) { return s + (x - mean) * (x - mean); }) /
         count;
}

double place_of_greatest(const std::vector<double>& line) {
  const auto nan = std::ranges::find_if(line, [](double x) { return std::isnan(x); });
  return static_cast<double>((nan != line.end() ? nan : std::ranges::max_element(line)) -
                             line.begin());
}

struct schedule {
  shape<2> extents;
  int axis;
  const char* method;
  const char* reason;
  int kernels = 1;
};

void check_reached(const lz::plan& steps, const schedule& wanted) {
  INFO(steps);
  CHECK(steps.kernels == wanted.kernels);
  CHECK(steps.temporaries == (wanted.kernels > 1 ? 1 : 0));
  const lz::plan::step& first = steps.steps.at(static_cast<std::size_t>(steps.temporaries));
  CHECK(first.method == std::string("generated reduction of ") + wanted.method);
  CHECK_THAT(std::string(first.reason), Catch::Matchers::ContainsSubstring(wanted.reason));
}

constexpr const char* in_one_block = "within one block";
constexpr const char* split = "several blocks share";
constexpr const char* in_registers = "fits in the registers";

const schedule sweeps[] = {
    {{301, 100}, 1, "rows", in_registers}, {{37, 1001}, 1, "rows", in_registers},
    {{3, 20000}, 1, "rows", in_registers}, {{701, 132}, 0, "columns", in_registers},
    {{2, 150001}, 1, "rows", split, 2},    {{40001, 24}, 0, "columns", split, 2}};

} // namespace

LAZULI_REDUCTIONS("several in one sweep, with ties and NaNs") {
  test::need_generated_kernels();
  for (const schedule& each :
       {schedule{{701, 100}, 1, "rows", in_one_block},
        schedule{{130, 1003}, 1, "rows", in_one_block}, schedule{{3, 100001}, 1, "rows", split},
        schedule{{99, 2001}, 0, "columns", in_one_block},
        schedule{{5003, 72}, 0, "columns", split}}) {
    CAPTURE(each.extents);
    table given(each.extents, each.axis);
    lz::device_array<float> sums;
    lz::device_array<float> spreads;
    lz::device_array<index_t> places;
    const auto run = [&] {
      const matrix x = given.on_device();
      const auto all = lz::fuse(sum(x, each.axis), var(x + 4096, each.axis), argmax(x, each.axis));
      lz::tie(sums, spreads, places) = all;
      check_reached(explain(lz::tie(sums, spreads, places), all), each);
      CHECK(test::worst_error(lz::to_vector(places), given.reduced(place_of_greatest)) == 0);
    };
    run();
    CHECK(test::worst_error(lz::to_vector(sums), given.reduced(total)) == 0);
    CHECK(test::worst_error(lz::to_vector(spreads), given.reduced(variance)) < 1e-6);

    given.values[given.place(1, given.length() - 1)] = NAN;
    given.values[given.place(2, given.length() / 2)] = given.values[given.place(2, 5)] = NAN;
    run();
    LAZULI_CHECK_VALUES((isnan(sums) && isnan(spreads))(slice(3)), bool, false, true, true);
  }
}

LAZULI_REDUCTIONS("softmax, also in place and with masked elements") {
  test::need_generated_kernels();
  for (const schedule& each : sweeps) {
    CAPTURE(each.extents);
    table given(each.extents, each.axis);
    for (index_t i = 0; i < given.length() - 3; ++i) {
      given.values[given.place(1, i)] = -INFINITY;
    }
    matrix x = given.on_device();
    const auto e = exp(x - max(x, each.axis, keepdims));
    check_reached(explain(x, e / sum(e, each.axis, keepdims)), each);
    x = e / sum(e, each.axis, keepdims);
    const auto totals = given.reduced([](const std::vector<double>& line) {
      return std::accumulate(line.begin(), line.end(), 0.0,
                             [](double s, double v) { return s + std::exp(v); });
    });
    const auto wanted =
        given.mapped([&](std::size_t line, double v) { return std::exp(v) / totals[line]; });
    CHECK(test::worst_error(lz::to_vector(x), wanted, 1e-30) < 1e-6);
  }
}

LAZULI_REDUCTIONS("a variance that is written out, which hands on its mean") {
  test::need_generated_kernels();
  for (const schedule& each : sweeps) {
    CAPTURE(each.extents);
    const table given(each.extents, each.axis);
    const matrix x = given.on_device();
    matrix y;
    lz::device_array<float> middles;
    const auto d = x - mean(x, each.axis, keepdims);
    const auto both = lz::fuse(d / sqrt(mean(d * d, each.axis, keepdims)), mean(x, each.axis));
    lz::tie(y, middles) = both;
    check_reached(explain(lz::tie(y, middles), both), each);
    const auto means = given.reduced(
        [](const auto& line) { return total(line) / static_cast<double>(line.size()); });
    const auto variances = given.reduced(variance);
    const auto wanted = given.mapped(
        [&](std::size_t line, double v) { return (v - means[line]) / std::sqrt(variances[line]); });
    CHECK(test::worst_error(lz::to_vector(y), wanted) < 1e-6);
    CHECK(test::worst_error(lz::to_vector(middles), means) < 1e-6);
  }
}

LAZULI_REDUCTIONS("sweeps that no algebra joins") {
  test::need_generated_kernels();
  for (const schedule& each : {schedule{{128, 33001}, 1, "rows", "finds it in the cache"},
                               schedule{{2, 150001}, 1, "rows", split, 3}}) {
    const table given(each.extents, each.axis);
    matrix x = given.on_device();
    const auto above = x - min(x, 1, keepdims);
    check_reached(explain(x, above - max(above * above, 1, keepdims)), each);
    x = above - max(above * above, 1, keepdims);
    CHECK(test::worst_error(lz::to_vector(x),
                            given.mapped([](std::size_t, double v) { return v + 5 - 100; })) == 0);
  }
}

LAZULI_REDUCTIONS("rows that share cache lines are not swept twice by one block") {
  test::need_generated_kernels();
  const auto below_top = [](const auto& x) { return x - max(x, {1, 3}, keepdims); };
  lz::device_array<float, 4> tall(8, 8000, 20, 6);
  CHECK(explain(tall, below_top(tall)).kernels == 2);
  lz::device_array<float, 4> wide(8, 1000, 20, 48);
  CHECK(explain(wide, below_top(wide)).kernels == 1);
  dice roll(1);
  const shape<4> extents{1, 5000, 3, 3};
  check_agreement([&](const auto& out, const auto& x) { out = below_top(x); },
                  twins<float, 4>(roll, extents, false),
                  twins<float, 4>(roll, extents, false, 100000));
}

LAZULI_REDUCTIONS("windows that overlap are unrolled, and share their loads") {
  test::need_generated_kernels();
  const auto sums = [](const auto& x, index_t step) {
    return sum(sliding_window_view(x, 24, 0, step), 1);
  };
  for (const index_t step : {2, 5, 16, 24}) {
    const lz::host_array<float> x = lz::arange<float>(100003);
    const auto there = lz::to_device(x);
    auto got = lz::eval(sums(there, step));
    CHECK(lz::to_vector(got) == lz::to_vector(sums(x, step)));
    const std::string reason(explain(got, sums(there, step)).steps.at(0).reason);
    CHECK((reason.find("unrolls") != std::string::npos) == (step < 24));
  }
}

LAZULI_REDUCTIONS("all pairs") {
  test::need_generated_kernels();
  const table points({1203, 3}, 1);
  const matrix x = points.on_device();
  const auto d = x(_, newaxis) - x(slice(1101));
  const auto pull = sum(d * sum(d * d, 2, keepdims), 1);
  const lz::device_array<double, 2> got = pull;
  check_reached(explain(got, pull), {{}, 0, "all pairs", ""});
  std::vector<double> wanted(points.values.size());
  for (std::size_t i = 0; i < wanted.size(); i += 3) {
    for (std::size_t j = 0; j < std::size_t{3} * 1101; j += 3) {
      const auto gap = [&](std::size_t c) {
        return double{points.values[i + c] - points.values[j + c]};
      };
      for (std::size_t c = 0; c < 3; ++c) {
        wanted[i + c] += gap(c) * (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2));
      }
    }
  }
  CHECK(test::worst_error(lz::to_vector(got), wanted, 1e5) < 1e-6);

  for (const index_t width : {8, 72}) {
    dice roll(1);
    check_agreement([](const auto& out, const auto& p,
                       const auto& c) { out = argmin(sum(square(p(_, newaxis) - c), 2), 1); },
                    twins<index_t, 1>(roll, shape{1001}, false),
                    twins<float, 2>(roll, shape<2>{1001, width}),
                    twins<float, 2>(roll, shape<2>{77, width}));
  }
}

LAZULI_REDUCTIONS("empty axes, and axes of one element") {
  test::need_generated_kernels();
  const lz::device_array<int, 3> none(3, 0, 2);
  LAZULI_CHECK_VALUES(sum(none, {1, 2}), std::int64_t, 0, 0, 0);
  LAZULI_CHECK_VALUES(2 * prod(none), std::int64_t, 2);
  LAZULI_CHECK_VALUES(isnan(mean(none, {0, 1})), bool, true, true);
  CHECK(lz::to_vector(sum(none, 0)).empty());
  const matrix column{{2}, {-3}};
  matrix gaps;
  lz::device_array<float> spreads;
  lz::tie(gaps, spreads) = lz::fuse(column - 2 * max(column, 1, keepdims), var(column, 1));
  LAZULI_CHECK_VALUES(gaps, float, -2, 3);
  LAZULI_CHECK_VALUES(spreads, float, 0, 0);
}

LAZULI_REDUCTIONS("an index is checked once, and only where it is used") {
  test::need_generated_kernels();
  const lz::device_array<int> next = 1000 + lz::arange<int>(101);
  lz::device_array<int, 2> i = lz::indices(shape{3, 101}, 1);
  i = take(next, i) + max(take(next, i), 1, keepdims);
  LAZULI_CHECK_VALUES(i(_, -1), int, 2200, 2200, 2200);
  LAZULI_CHECK_THROWS(lz::to_vector(sum(take(next, i), 1)), lz::index_error, "101");
}

LAZULI_REDUCTIONS("seeded layouts") {
  test::need_generated_kernels();
  const auto axis_of = [](dice& roll) { return static_cast<int>(roll.between(0, 2)); };
  test::for_random_shapes<3>(31, 12, [&](dice& roll, shape<3> n) {
    twins<uint8_t, 3> a(roll, n);
    const int axis = axis_of(roll);
    n[axis] = 1;
    check_agreement([&](const auto& out, const auto& x) { out = sum(x, axis, keepdims); },
                    twins<index_t, 3>(roll, n, false), a);
  });
  test::for_random_shapes<3>(32, 12, [&](dice& roll, const shape<3>& n) {
    const int kept = axis_of(roll);
    const lz::axes others((kept + 1) % 3, (kept + 2) % 3);
    check_agreement(
        [&](const auto& out, const auto& at, const auto& x) {
          lz::tie(out, at) = lz::fuse(out + x, argmin(out + lz::roll(x, 1, 2), others));
        },
        twins<double, 3>(roll, n, false), twins<int, 1>(roll, shape{n[kept]}, false),
        twins<lz::half, 3>(roll, n));
  });
  test::for_random_shapes<3>(33, 12, [&](dice& roll, const shape<3>& n) {
    const int axis = axis_of(roll);
    check_agreement(
        [&](const auto& out, const auto& x) {
          out = out * sum(x - min(x, axis, keepdims), axis, keepdims) + any(x > 4, axis, keepdims);
        },
        twins<float, 3>(roll, n, false), twins<float, 3>(roll, n));
  });
  test::for_random_shapes<2>(34, 6, [&](dice& roll, const shape<2>& n) {
    const lz::random::key key{7};
    check_agreement([&](const auto& out,
                        const auto& x) { out = sum(x * lz::random::integers<int>(key, 0, 9, n)); },
                    twins<lz::complex<double>, 0>(roll, shape<0>{}, false),
                    twins<lz::complex<double>, 2>(roll, n));
  });
}

TEST_CASE("reductions and scans repeat bit for bit on many streams at once (device)", "[device]") {
  test::need_generated_kernels();
  const matrix x = lz::random::normal<float>(lz::random::key{1}, 3, 1000001);
  const auto results = [&] { return eval(sum(x * x, 1) + var(x, 1) + cumsum(x, 1)(_, -1)); };
  const std::vector<float> alone = lz::to_vector(results());
  const std::vector<lz::stream> streams(12);
  std::vector<lz::device_array<float>> all;
  for (int round = 0; round < 3; ++round) {
    for (const lz::stream& each : streams) {
      const lz::stream_scope scope(each);
      all.push_back(results());
    }
  }
  for (const auto& each : all) {
    CHECK(lz::to_vector(each) == alone);
  }
}

LAZULI_REDUCTIONS("rows take in short reductions, and follow those that are stored") {
  test::need_generated_kernels();
  dice roll(5);
  const auto check = [&](int kernels, const auto& make, auto... operands) {
    const auto there = make(operands.view_of(operands.there)...);
    auto out = empty_like(there);
    CHECK(explain(out, there).kernels == kernels);
    CHECK((lz::to_vector(there) == lz::to_vector(make(operands.view_of(operands.here)...))));
  };
  for (const index_t centres : {12, 70}) {
    check(
        1,
        [](const auto& x, const auto& c) {
          const auto distances = sum(square(x(_, newaxis) - c), 2);
          const auto excess = distances - min(distances, 1, keepdims);
          return excess * sum(excess, 1, keepdims);
        },
        twins<int, 2>(roll, {501, 6}, false), twins<int, 2>(roll, {centres, 6}, false));
  }
  check(
      2,
      [](const auto& x, const auto& y) {
        const auto gaps = x - max(x, 1, keepdims);
        return gaps * sum(gaps - sum(y, 0), 1, keepdims) + sum(y, 0);
      },
      twins<int, 2>(roll, {300, 200}, false), twins<int, 2>(roll, {300, 200}, false));
}
