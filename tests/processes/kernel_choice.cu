// Which statements of a file that nvcc compiles get generated kernels.
#include "processes/child.hpp"

#include <vector>

using lz::_, lz::slice;
using test::child;

namespace {

constexpr int side = 1024;

bool is_generated(const lz::plan& plan) { return !plan.steps.at(0).source.empty(); }

bool stencil_and_short_sum() {
  const lz::device_array<int, 2> a = lz::indices(lz::shape{side, side}, 1);
  const lz::device_array<int, 2> c = a(_, slice(1, _)) - a(_, slice(_, -1));
  const lz::device_array<lz::index_t> d = sum(reshape(a, -1, 4), 1);
  return c(side - 1, side - 2).item() == 1 && d(1).item() == 4 + 5 + 6 + 7;
}

struct twice {
  LAZULI_FN float operator()(float x) const { return 2 * x; }
};

} // namespace

TEST_CASE_METHOD(test::with_gpu, "only statements that gain get a generated kernel (device)",
                 "[device][generated]") {
  const auto body = [] {
    const lz::device_array<float, 2> a(side, side);
    lz::device_array<float, 2> c(side, side);
    const auto corner = a(slice(8), slice(8));
    return is_generated(explain(c, a + transpose(a))) &&
           is_generated(explain(c, a + roll(a, 1, 0))) &&
           is_generated(explain(c(_, 0), sum(a, 1))) &&
           !is_generated(explain(c(slice(8), 0), sum(corner, 1))) &&
           is_generated(explain(c, sum(lz::device_array<float, 3>(side, side, 3), 2))) &&
           !is_generated(explain(c, a * 2 + c)) &&
           !is_generated(explain(c, lz::map(twice{}, transpose(a)))) &&
           !is_generated(explain(c(slice(8), slice(8)), corner + transpose(corner)));
  };
  const lz::kernel_counts counts = child({{"LAZULI_KERNELS", nullptr}}, body).counts();
  CHECK(counts.compiled + counts.from_disk + counts.launched == 0);
}

TEST_CASE_METHOD(test::with_gpu,
                 "prebuilt kernels stand in when NVRTC is missing or unwanted (device)",
                 "[device]") {
  const auto run = [](const char* choice, bool hidden) {
    return child({{"LAZULI_KERNELS", choice}, {"LAZULI_CACHE", "off"}},
                 [=] { return test::hide_nvrtc = hidden, stencil_and_short_sum(); });
  };
  CHECK(run("auto", false).counts().compiled >= 2);
  CHECK(run("auto", true).counts().compiled == 0);
  CHECK(run("prebuilt", false).counts().compiled == 0);
  CHECK_THAT(run("generated", true).error(), Catch::Matchers::ContainsSubstring("cuda-nvrtc"));
}
