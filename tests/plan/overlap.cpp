#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <vector>

namespace detail = lz::detail;

namespace {

// Strides with no structure at all, unlike those of slices.
detail::layout<3> wild_layout(test::dice& roll, const lz::shape<3>& extents) {
  const auto stride = [&] { return roll.between(-30, 30); };
  return {extents, {stride(), stride(), stride()}, roll.between(400, 440)};
}

} // namespace

TEST_CASE("the overlap tests agree with listing every element") {
  test::dice roll(2);
  std::vector<float> memory(1000);
  int hazards = 0;
  int interleaved = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const lz::shape extents{roll.between(1, 4), roll.between(1, 4), roll.between(1, 4)};
    const auto to = wild_layout(roll, extents);
    const auto from = wild_layout(roll, extents);
    const auto written = test::offsets(to);
    const auto read = test::offsets(from);
    const std::set<std::size_t> distinct(written.begin(), written.end());

    detail::operand table[2];
    detail::operand* next = table;
    detail::add_operand(next, to, memory.data(), sizeof(float));
    detail::add_operand(next, from, memory.data(), sizeof(float));
    auto nest = detail::make_nest(extents, {table, next});
    detail::simplify(nest);
    REQUIRE(detail::writes_twice(nest) == (distinct.size() < written.size()));
    if (distinct.size() == written.size()) {
      const bool shared = std::ranges::any_of(read, [&](auto at) { return distinct.contains(at); });
      REQUIRE(detail::is_hazard(nest, table[1]) == (shared && read != written));
      ++(shared ? hazards : interleaved);
    }
  }
  CHECK(hazards > 1000);
  CHECK(interleaved > 1000);
}

TEST_CASE("disjoint slices of a huge array are told apart") {
  // Only addresses matter here, so the array need not exist.
  float origin = 0;
  const auto whole = lz::wrap<lz::host>(&origin, lz::shape{1 << 14, 1 << 12, 6});
  using lz::_, lz::slice;
  const auto temporaries = [](const auto& to, const auto& from) {
    return lz::explain(to, from).temporaries;
  };
  CHECK(temporaries(whole(_, _, slice(0, 3)), whole(_, _, slice(3, 6))) == 0);
  CHECK(temporaries(whole(_, _, slice(0, _, 2)), flip(whole(_, _, slice(1, _, 2)))) == 0);
  CHECK(temporaries(whole(_, _, slice(0, 3)), whole(_, _, slice(2, 5))) == 1);
}
