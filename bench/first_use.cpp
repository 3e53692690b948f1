// How long a statement with a generated kernel takes the first time, and a time loop. With
// LAZULI_CACHE set to a new folder the first run compiles, and the second reads from disk.
#include "timing.hpp"

#include <cstdio>
#include <exception>

namespace lz = lazuli;

namespace {

void time_first_call(const char* name, const auto& work) {
  std::printf("%s: %.1f ms\n", name, 1e3 * bench::time_batch(1, work));
}

void time_first_use(const char* name, const auto& right_side) {
  auto out = empty_like(right_side);
  time_first_call(name, [&] { out = right_side; });
}

} // namespace

int main() try {
  using lz::_, lz::slice;
  const lz::device_array<float, 2> a(2048, 2048);
  const slice in(1, -1);
  const auto blurred = [](const auto& x, int axis) {
    return 0.25F * (roll(x, 1, axis) + roll(x, -1, axis)) + 0.5F * x;
  };

  // The first also opens NVRTC.
  time_first_use("broadcast", a * a(0) + a(_, 0, lz::newaxis));
  time_first_use("transpose", a + sin(transpose(a)));
  time_first_use("stencil", a(slice(2, _), in) + a(slice(_, -2), in) + a(in, slice(2, _)) +
                                a(in, slice(_, -2)) - 4 * a(in, in));
  time_first_use("nested rolls", blurred(blurred(a, 0), 1));
  time_first_use("random", a + lz::random::normal<float>(lz::random::key{1}, a.shape()));

  lz::device_array<float, 2> u(a.shape());
  time_first_call("time loop", [&] {
    const lz::lazy_scope lazy;
    for (int step = 0; step < 12; ++step) {
      u = blurred(u, step % 2);
    }
  });
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
