// at_exit host|device: static objects whose destructors multiply and transform. Each must get the
// right values, or on the device a lazuli::error that says that CUDA has shut down.
#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>

#include <unistd.h>

#include <cstdio>
#include <string_view>

namespace lz = lazuli;

namespace {

template <class Space>
bool multiplies() {
  const lz::array<float, 2, Space> a{{1, 2}, {3, 4}};
  return lz::to_vector(eval(matmul(a, a)))[3] == 22;
}

template <class Space>
bool transforms() {
  const lz::array<float, 1, Space> a{1, 2, 3, 4};
  return lz::to_vector(eval(fft(a)))[0].real() == 10;
}

bool on_device = false;
bool is_skipped = false;

void check(bool may_refuse) noexcept {
  for (bool (*const works)() : {on_device ? multiplies<lz::device> : multiplies<lz::host>,
                                on_device ? transforms<lz::device> : transforms<lz::host>}) {
    try {
      if (!works()) {
        _exit(1);
      }
    } catch (const lz::error& refusal) {
      std::fprintf(stderr, "%s\n", refusal.what());
      if (!may_refuse || std::string_view(refusal.what()).find("shut") == std::string_view::npos) {
        _exit(2);
      }
    }
  }
}

struct checks_when_destroyed {
  explicit checks_when_destroyed(bool made_early) noexcept : early(made_early) {}
  checks_when_destroyed(const checks_when_destroyed&) = delete;
  checks_when_destroyed& operator=(const checks_when_destroyed&) = delete;

  ~checks_when_destroyed() {
    if (!is_skipped) {
      check(early && on_device);
    }
  }

  bool early;
};

const checks_when_destroyed before_cuda(true);

} // namespace

int main(int argc, char** argv) {
  on_device = argc > 1 && std::string_view(argv[1]) == "device";
  is_skipped = on_device && lz::device_count() == 0;
  if (is_skipped) {
    return 77;
  }
  lz::synchronize();
  static const checks_when_destroyed before_the_libraries(true);
  check(false);
  static const checks_when_destroyed after_them(false);
}
