// Which statements share a kernel in a lazy_scope, and that they give what they give without one.
#include "support/programs.hpp"

#include <cstdint>
#include <stdexcept>
#include <vector>

using lz::_, lz::index_t, lz::shape, lz::slice;

#define LAZULI_FUSES(kind) TEST_CASE("lazy_scope: " kind " (device)", "[device][generated]")

namespace {

constexpr slice in(1, -1), lo(_, -2), hi(2, _);

// Large enough for a device to gain from sharing a pass over memory.
index_t side() {
  return lz::detail::attribute_of(0, cudaDevAttrMultiProcessorCount) == 1 ? 260 : 3000;
}

template <class Space, class T = int, int Rank = 2>
lz::array<T, Rank, Space> noise(const shape<Rank>& extents, std::uint64_t seed = 1) {
  return lz::astype<T>(lz::random::integers<int>(lz::random::key{seed}, 0, 8, extents));
}

// Runs `work(space, lazy_part)` on the host and on the device. It hands its statements to
// `lazy_part`, and returns an array. The result is the plan of those statements.
template <class Work>
lz::plan check_against_host(const Work& work) {
  test::need_generated_kernels();
  lz::plan steps;
  const auto there = work(lz::device{}, [&](const auto& statements) {
    lz::lazy_scope lazy;
    const auto before = lz::kernel_statistics().launched;
    statements();
    steps = explain(lazy);
    CHECK(lz::kernel_statistics().launched == before);
    lazy.flush();
    CHECK(lz::kernel_statistics().launched == before + steps.kernels);
  });
  const auto here = work(lz::host{}, [](const auto& statements) { statements(); });
  const bool same = lz::to_vector(there) == lz::to_vector(here);
  CHECK(same);
  UNSCOPED_INFO(steps);
  return steps;
}

auto neighbours(const auto& a) { return a(lo, in) + a(hi, in) + a(in, lo) + a(in, hi); }

// Statements with waits, exceptions and nested scopes between them.
struct interrupted_runner : test::plain_runner {
  static void interrupt(lz::device_array<int, 2>& array, int kind) {
    if (kind < 0) {
      static_cast<void>(array(0, 0).item());
    } else if (kind < 2) {
      CHECK_THROWS_AS(array(_) = array(in), lz::shape_error);
    } else {
      const auto leave_early = [&] {
        const lz::lazy_scope inner;
        array += 1;
        throw std::runtime_error("early");
      };
      CHECK_THROWS_AS(leave_early(), std::runtime_error);
      array -= 1;
    }
  }
};

void check_programs(unsigned first_seed, unsigned count, index_t longest) {
  test::need_generated_kernels();
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    interrupted_runner runner;
    test::random_program<lz::device, interrupted_runner> statements(seed, longest, runner);
    const lz::lazy_scope lazy;
    statements.run();
    const bool same = statements.results() == test::results_on_host(seed, longest);
    REQUIRE(same);
  }
}

} // namespace

LAZULI_FUSES("a chain of temporaries is one kernel") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    const auto u = noise<Space, float>(shape{side(), side() + 3});
    lz::array<float, 2, Space> out;
    lazy_part([&] {
      const lz::array laplacian = 4 * u(in, in) - neighbours(u);
      const lz::array across = laplacian(in, slice(1, _)) - laplacian(in, slice(_, -1));
      const auto limited = eval(where(across > 0, across, 0));
      const auto copied = limited; // NOLINT(performance-unnecessary-copy-initialization)
      out = u(slice(2, -2), slice(2, -2)) - (copied(_, slice(1, _)) - limited(_, slice(_, -1)));
    });
    return out;
  });
  CHECK(steps.kernels == 1);
  CHECK(steps.temporaries == 0);
}

LAZULI_FUSES("independent statements are one kernel, and dead ones none") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto all = noise<Space, int, 3>({3, 40, 50});
    const auto x = noise<Space>({40, 50}, 2);
    lazy_part([&] {
      all(0) = transpose(x(_, slice(40)))(_, 0, lz::newaxis);
      all(1) = x * 3;
      const lz::array unused = sum(x, 0);
      all(2) += x;
      all(0) = x - 1;
    });
    return all;
  });
  CHECK(steps.kernels == 1);
  CHECK(steps.temporaries == 0);
}

LAZULI_FUSES("sweeps share a pass, between two arrays or in one") {
  const lz::plan two = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto a = noise<Space>({side(), side()});
    auto b = noise<Space>(a.shape(), 2);
    lazy_part([&] {
      for (int step = 0; step < 12; ++step) {
        b(in, in) = neighbours(a);
        swap(a, b);
      }
    });
    return eval(a + 3 * b);
  });
  CHECK(two.kernels <= 6);
  const lz::plan rolled = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto a = noise<Space>({side(), side()});
    lazy_part([&] {
      for (int step = 0; step < 8; ++step) {
        a = roll(a, 1, 0) + roll(a, -1, 0) + roll(a, 1, 1) - roll(a, -1, 1);
      }
    });
    return a;
  });
  CHECK(rolled.kernels <= 4);
}

LAZULI_FUSES("coupled fields share a pass") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto ex = noise<Space>({side(), side()});
    auto ey = noise<Space>(ex.shape(), 2);
    auto hz = noise<Space>(ex.shape(), 3);
    const slice after(1, _);
    const slice before(_, -1);
    lazy_part([&] {
      for (int step = 0; step < 6; ++step) {
        ey(0) = step;
        ey(after) -= hz(after) - hz(before);
        ex(_, after) -= hz(_, after) - hz(_, before);
        hz(before, before) -=
            ex(before, after) - ex(before, before) + ey(after, before) - ey(before, before);
      }
    });
    return eval(ex + 3 * ey + 5 * hz);
  });
  CHECK(steps.kernels <= 7);
}

LAZULI_FUSES("a small solver takes its boundary rows and its residual along") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto p = noise<Space>({side() / 15 + 24, side() / 15 + 24});
    lz::array<std::int64_t, 0, Space> change;
    lazy_part([&] {
      for (int step = 0; step < 4; ++step) {
        const auto old = p;
        p(in, in) = neighbours(old);
        p(_, -1) = p(_, -2);
        p(0) = p(1);
        p(_, 0) = p(_, 1);
        p(-1) = 0;
      }
      const lz::array difference = p(in, in) * 4 - neighbours(p);
      change = sum(abs(difference));
    });
    return eval(p + change);
  });
  CHECK(steps.kernels <= 6);
}

LAZULI_FUSES("a sweep along the last axis takes few launches") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto c = noise<Space, int, 3>({40, 30, 48});
    auto d = noise<Space, int, 3>(c.shape(), 2);
    lazy_part([&] {
      for (index_t k = 1; k < 48; ++k) {
        const lz::array factor = c(_, _, k - 1) * d(_, _, k) + 1;
        c(_, _, k) *= factor;
        d(_, _, k) -= d(_, _, k - 1) * factor;
      }
      for (index_t k = 46; k >= 0; --k) {
        d(_, _, k) -= c(_, _, k) * d(_, _, k + 1);
      }
    });
    return eval(c + 3 * d);
  });
  CHECK(steps.kernels <= 8);
}

LAZULI_FUSES("a vector shares the kernel of a matrix") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto m = noise<Space>({200, 64});
    auto column = noise<Space, int, 1>(shape{200}, 2);
    lazy_part([&] {
      column = m(_, 0) + 1;
      m *= 3;
    });
    return eval(m + column(_, lz::newaxis));
  });
  CHECK(steps.kernels <= 2);
}

LAZULI_FUSES("reductions of the same rows share a kernel with what uses them") {
  for (const int axis : {0, 1}) {
    const lz::plan steps = check_against_host([&]<class Space>(Space, const auto& lazy_part) {
      auto x = noise<Space, float>(axis == 0 ? shape{24, 8 * side()} : shape{8 * side(), 200});
      lazy_part([&] {
        auto top = eval(max(x, axis, lz::keepdims));
        top += 1;
        const auto gaps = eval(top - x);
        const auto total = eval(sum(gaps * gaps, axis, lz::keepdims));
        x = gaps * total - top;
      });
      return x;
    });
    CHECK(steps.kernels == 1);
    CHECK(steps.temporaries == 0);
  }
}

LAZULI_FUSES("a reduction may overwrite what the statements before it read") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    const auto x = noise<Space>({50 * side(), 1});
    auto centres = noise<Space>({1, 5}, 2);
    auto counts = noise<Space>({1, 5}, 3);
    lazy_part([&] {
      for (int step = 0; step < 3; ++step) {
        const auto gaps = eval(abs(x - centres) + counts);
        const auto nearest = eval(lz::astype<int>(gaps == min(gaps, 1, lz::keepdims)));
        counts = lz::astype<int>(sum(nearest, 0, lz::keepdims) % 3);
        centres = lz::astype<int>(sum(nearest * x, 0, lz::keepdims) % 7) + counts;
      }
    });
    return eval(centres + 100 * counts);
  });
  CHECK(steps.kernels <= 6);
}

LAZULI_FUSES("a temporary is computed again after a reduction, and not stored") {
  const lz::plan steps = check_against_host([]<class Space>(Space, const auto& lazy_part) {
    auto w = noise<Space>({side(), 4 * side()});
    const auto target = noise<Space>(w.shape(), 2);
    lazy_part([&] {
      const auto gradient = eval(w - target);
      const auto largest = eval(max(gradient));
      w -= gradient * largest + target;
    });
    return w;
  });
  CHECK(steps.kernels == 2);
  CHECK(steps.bytes < 4 * side() * 4 * side() * 5 + 100);
}

LAZULI_FUSES("a value is rounded to the type of each array that it passes through") {
  test::need_generated_kernels();
  const lz::device_array<float> x{1 + 0x1p-12F};
  lz::device_array<float> lost;
  lz::device_array<float> coarse;
  lz::device_array<int> wrapped;
  {
    const lz::lazy_scope lazy;
    {
      const lz::array product = x * x;
      lost = product - (1 + 0x1p-11F);
      const lz::device_array<lz::half> narrow = x;
      coarse = lz::astype<float>(narrow) - 1;
      const lz::device_array<std::uint8_t> byte =
          lz::astype<std::uint8_t>(lz::astype<int>(300 * x));
      wrapped = lz::astype<int>(byte);
    }
    CHECK(explain(lazy).kernels == 1);
  }
  LAZULI_CHECK_VALUES(lost, float, 0);
  LAZULI_CHECK_VALUES(coarse, float, 0);
  LAZULI_CHECK_VALUES(wrapped, int, 44);
}

LAZULI_FUSES("a bad index is reported though its store is dropped, and none in a halo") {
  test::need_generated_kernels();
  const lz::device_array<int> table{5, 6, 7};
  const lz::device_array<int> places{-3, -2, -1, -3};
  lz::device_array<int> out(4);
  const lz::lazy_scope lazy;
  {
    const lz::array taken = take(table, places * 3 + 8 + lz::astype<int>(places == -1) * -4);
    out = pad(taken, 1, 0)(hi) + taken;
  }
  LAZULI_CHECK_VALUES(out, int, 14, 13, 13, 7);
  out = take(table, places + 4);
  out = 0;
  LAZULI_CHECK_THROWS(lz::synchronize(), lz::index_error, "index 3");

  lz::device_array<int, 0> total;
  out = take(table, places + 6);
  total = max(places * 2);
  out = total;
  LAZULI_CHECK_THROWS(lz::synchronize(), lz::index_error, "out of");
}

LAZULI_FUSES("a long loop is planned once, with the scalars of each turn") {
  test::need_generated_kernels();
  lz::device_array<int> a = lz::zeros<int>(8);
  lz::device_array<int> history = lz::zeros<int>(3000);
  const auto run = [&](int first, int end) {
    const lz::lazy_scope lazy;
    for (int step = first; step < end; ++step) {
      a += step;
      a(0) = a(7) + 1;
      history(step) = a(0);
    }
  };
  const lz::kernel_counts before = lz::kernel_statistics();
  run(0, 3000);
  const lz::kernel_counts after = lz::kernel_statistics();
  CHECK(after.compiled + after.from_disk - before.compiled - before.from_disk <= 12);
  CHECK(after.launched - before.launched < 900);
  std::vector<int> wanted;
  wanted.reserve(3000);
  for (int step = 0; step < 3000; ++step) {
    wanted.push_back(step * (step + 1) / 2 + 1);
  }
  CHECK((lz::to_vector(history) == wanted));
}

LAZULI_FUSES("wraps of one block are one array") {
  test::need_generated_kernels();
  lz::device_array<int> a{1, 2, 3, 4};
  lz::device_array<int> out;
  int* const first = a.data();
  const lz::lazy_scope lazy;
  a += 10;
  lz::wrap<lz::device>(first + 1, shape{3}) *= 2;
  out = lz::wrap<lz::device>(first, shape{2}) + a(hi);
  LAZULI_CHECK_VALUES(out, int, 37, 52);
  a = lz::device_array<int>{5, 6, 7, 8};
  out = lz::wrap<lz::device>(a.data(), shape{2}) * 2;
  a = lz::device_array<int>{0};
  LAZULI_CHECK_VALUES(out, int, 10, 12);
}

LAZULI_FUSES("seeded programs") {
  check_programs(100, 6, 12);
  check_programs(200, 4, 70);
}

// LAZULI_SEED picks another hundred.
TEST_CASE("lazy_scope: a hundred seeded programs (device)", "[device]") {
  const char* given = std::getenv("LAZULI_SEED"); // NOLINT(concurrency-mt-unsafe)
  const auto first = static_cast<unsigned>(1000 + 100 * std::stoi(given == nullptr ? "0" : given));
  check_programs(first, 70, 12);
  check_programs(first + 70, 25, 100);
  check_programs(first + 95, 5, 2000);
}
