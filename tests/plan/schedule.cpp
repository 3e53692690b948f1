#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <lazuli/base/divisor.hpp>
#include <lazuli/plan/prebuilt/schedule.hpp>
#include <lazuli/plan/prebuilt/split.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace detail = lz::detail;
using lz::_, lz::slice, lz::index_t;

namespace {

// The planner looks only at addresses, so host views of memory that need not exist stand in.
template <class T, class... Extents>
auto imagined(Extents... extents) {
  alignas(256) static T origin[1];
  return lz::wrap<lz::host>(origin, lz::shape{extents...});
}

struct planned {
  std::vector<detail::operand> table;
  detail::loop_nest nest;
  detail::tiling how;

  template <class To, class... From>
  explicit planned(const To& to, const From&... from) : table(1 + sizeof...(From)) {
    detail::operand* next = table.data();
    detail::element_sizes sizes = detail::node_of(to).lower(next).facts.sizes;
    ((sizes = sizes | detail::node_of(from).lower(next).facts.sizes), ...);
    nest = detail::make_nest(to.shape(), {table.data(), next});
    detail::simplify(nest);
    how = detail::choose_tiling(nest, detail::menu_for(sizes, To::rank));
  }

  [[nodiscard]] std::string method() const { return how.method; }
};

} // namespace

TEST_CASE("axes merge as far as every operand allows") {
  const auto a = imagined<float>(4, 5, 8);
  CHECK(planned(a, a).nest.rank == 1);
  CHECK(planned(transpose(a), transpose(a)).nest.rank == 1);
  CHECK(planned(flip(a), flip(a)).nest.rank == 1);
  CHECK(planned(a, a(0, 0, _)).nest.rank == 2);
  CHECK(planned(a, a(_, slice(0, 1), _)).nest.rank == 3);
}

TEST_CASE("each kind of statement gets its schedule") {
  const auto a = imagined<float>(256, 256);
  const auto odd = imagined<float>(255, 255);
  const slice inner(1, -1);
  CHECK(planned(a, a).method() == "kernel of packets");
  CHECK(planned(a, a).how.tile.lanes == 4);
  CHECK(planned(a, imagined<double>(256, 256)).how.tile.lanes == 2);
  CHECK(planned(a(0, inner), a(1, inner)).how.lead == 1);
  CHECK(planned(a, transpose(a)).method() == "kernel of transposed tiles");
  CHECK(planned(odd, transpose(odd)).method() == "kernel of transposed tiles");
  CHECK(planned(a(inner, inner), a(inner, inner), a(slice(2, _), inner)).method() ==
        "kernel of stencil tiles");
  CHECK(planned(a(_, slice(_, _, 2)), a(0, slice(0, 128))).method() == "kernel of spread elements");
  CHECK(planned(imagined<float>(3, 4096), transpose(imagined<std::uint8_t>(4096, 3))).method() ==
        "kernel of channel tiles");
}

TEST_CASE("a huge nest splits into parts that count in 32 bits and cover it") {
  const auto a = imagined<std::uint8_t>(70001, 70001);
  const planned whole(a, transpose(a));
  static index_t elements = 0;
  const auto check_part = [](const detail::loop_nest& part, const detail::tiling& how,
                             const void*) {
    elements += part.size();
    CHECK(detail::thread_count(part, how) <= INT32_MAX);
    for (const detail::operand& each : part.operands) {
      CHECK(part.reach(each).high <= INT32_MAX);
    }
  };
  detail::run_in_parts(whole.nest, whole.how, check_part, nullptr, nullptr);
  CHECK(elements == a.size());
}

TEST_CASE("division by multiplication is exact below 2^31") {
  test::dice roll(3);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto by = static_cast<std::uint32_t>(roll.between(1, INT32_MAX >> roll.between(0, 30)));
    const auto n =
        static_cast<std::uint32_t>(roll.one_in(4) ? INT32_MAX : roll.between(0, INT32_MAX));
    std::uint32_t quotient = n;
    REQUIRE(detail::make_divisor(by).take_from(quotient) == n % by);
    REQUIRE(quotient == n / by);
  }
}
