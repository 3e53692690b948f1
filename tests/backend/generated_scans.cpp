// Each schedule of a generated scan, against a plain loop or the host.
#include "support/twins.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

using lz::index_t, lz::shape, lz::slice;
using test::check_agreement, test::dice, test::twins;

#define LAZULI_SCANS(kind) TEST_CASE("generated scans: " kind " (device)", "[device][generated]")

LAZULI_SCANS("rows and columns, in one block and in several") {
  test::need_generated_kernels();
  struct schedule {
    shape<2> extents;
    int axis;
    const char* method;
    const char* reason;
  };
  for (const auto& [extents, axis, method, reason] :
       {schedule{{301, 21}, 1, "rows", "fits"}, schedule{{7, 3000}, 1, "rows", "fits"},
        schedule{{2, 40001}, 1, "rows", "several blocks"},
        schedule{{50, 301}, 0, "columns", "fits"},
        schedule{{4203, 132}, 0, "columns", "several blocks"}}) {
    CAPTURE(extents);
    dice roll(1);
    std::vector<float> values(static_cast<std::size_t>(extents[0] * extents[1]));
    for (float& each : values) {
      each = static_cast<float>(roll.between(-9, 9));
    }
    lz::device_array<float, 2> x(extents);
    x = lz::copy(values);
    const lz::plan steps = explain(x, 2 * cumsum(x + 1, axis) - x);
    REQUIRE(steps.steps.size() == 1);
    CHECK(steps.steps[0].method == std::string("generated scan of ") + method);
    CHECK_THAT(std::string(steps.steps[0].reason), Catch::Matchers::ContainsSubstring(reason));
    x = 2 * cumsum(x + 1, axis) - x;

    std::vector<float> totals(static_cast<std::size_t>(extents[1 - axis]));
    for (index_t i = 0; float& each : values) {
      float& total = totals[static_cast<std::size_t>(axis == 1 ? i / extents[1] : i % extents[1])];
      total += each + 1;
      each = 2 * total - each;
      ++i;
    }
    CHECK((lz::to_vector(x) == values));
  }
}

LAZULI_SCANS("they share a kernel with the reductions and scans of their rows, if those fit") {
  test::need_generated_kernels();
  struct schedule {
    shape<2> extents;
    int axis;
    bool fits;
  };
  for (const auto& [extents, axis, fits] :
       {schedule{{301, 21}, 1, true}, schedule{{7, 3000}, 1, true}, schedule{{50, 301}, 0, true},
        schedule{{2, 70001}, 1, false}}) {
    CAPTURE(extents);
    dice roll(2);
    const auto check = [&, along = axis, is_one = fits, size = extents](const auto& make) {
      twins<int, 2> x(roll, size, false, 3);
      const auto there = make(x.view_of(x.there), along);
      auto out = empty_like(there);
      CHECK((explain(out, there).kernels == 1) == is_one);
      CHECK((lz::to_vector(there) == lz::to_vector(make(x.view_of(x.here), along))));
    };
    check([](const auto& x, int along) { return max(cumsum(x - 1, along) * x, along) + 1; });
    check([](const auto& x, int along) { return cumsum(x - max(x, along, lz::keepdims), along); });
    check([](const auto& x, int along) { return cumsum(x, along) - sum(x, along, lz::keepdims); });
    check([](const auto& x, int along) { return cumsum(cumsum(x, along), along); });
  }
}

LAZULI_SCANS("seeded layouts with reductions, along the same axis or another") {
  test::need_generated_kernels();
  test::for_random_shapes<3>(44, 6, [](dice& roll, const shape<3>& n) {
    const auto axis = roll.between(0, 2);
    const auto other = roll.one_in(3) ? roll.between(0, 2) : axis;
    check_agreement(
        [&](const auto& out, const auto& x) {
          out =
              exclusive_scan(x, 3, axis) + argmax(cumsum(flip(out - x), axis), other, lz::keepdims);
        },
        twins<int, 3>(roll, n, false), twins<std::int8_t, 3>(roll, n));
    check_agreement([&](const auto& out,
                        const auto& x) { out = x - sum(cumsum(out, axis), other, lz::keepdims); },
                    twins<int, 3>(roll, n, false), twins<std::int8_t, 3>(roll, n));
  });
}

LAZULI_SCANS("special values, and axes of one element or none") {
  test::need_generated_kernels();
  const lz::device_array<double> a{-0.0, 2, HUGE_VAL, 1, -HUGE_VAL, 1};
  const std::vector<double> totals = lz::to_vector(cumsum(a));
  CHECK(std::signbit(totals[0]));
  CHECK((totals[1] == 2 && totals[3] == INFINITY && std::isnan(totals[5])));
  const lz::device_array<int, 2> column{{4}, {5}};
  LAZULI_CHECK_VALUES(cumprod(column, 1), std::int64_t, 4, 5);
  LAZULI_CHECK_VALUES(cumprod(column, 0), std::int64_t, 4, 20);
  LAZULI_CHECK_VALUES(exclusive_scan(column, 7, 1), std::int64_t, 7, 7);
  LAZULI_CHECK_VALUES(cumsum(column, 0) + cumsum(column, 1), std::int64_t, 8, 14);
  CHECK(lz::to_vector(1 + cumsum(column(slice(0)), 0)).empty());
}

LAZULI_SCANS("seeded layouts") {
  test::need_generated_kernels();
  test::for_random_shapes<3>(41, 10, [](dice& roll, const shape<3>& n) {
    const auto axis = roll.between(0, 2);
    check_agreement([&](const auto& out,
                        const auto& x) { out = exclusive_scan(x, 3, axis) - cumsum(out, axis); },
                    twins<int, 3>(roll, n, false), twins<std::int8_t, 3>(roll, n));
  });
  test::for_random_shapes<3>(42, 8, [](dice& roll, const shape<3>& n) {
    check_agreement([&](const auto& out, const auto& x) { out = cumsum(x); },
                    twins<double, 1>(roll, shape{n[0] * n[1] * n[2]}, false),
                    twins<double, 3>(roll, n));
  });
  test::for_random_shapes<2>(43, 4, [](dice& roll, const shape<2>& n) {
    const auto axis = roll.between(0, 1);
    check_agreement([&](const auto& out) { out = cumsum(flip(out, axis), axis); },
                    twins<lz::complex<double>, 2>(roll, n, false));
  });
}
