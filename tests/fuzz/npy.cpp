// A libFuzzer target for the .npy reader. Any bytes must load or throw `format_error`, and what has
// loaded must have no more elements than the file has bytes.
#include <lazuli/io/npy.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace lz = lazuli;

namespace {

template <class T, int Rank>
void try_to_load(const std::string& path, std::size_t bytes) try {
  const auto loaded = lz::load<T, Rank, lz::host>(path);
  if (static_cast<std::size_t>(loaded.size()) > bytes) {
    std::abort();
  }
  if constexpr (std::same_as<T, bool>) { // the sanitizer checks that each is 0 or 1
    for (const bool each : loaded) {
      [[maybe_unused]] const volatile bool kept = each;
    }
  }
} catch (const lz::format_error&) { // NOLINT(bugprone-empty-catch): the one right way to fail
}

template <class... T>
void try_ranks(const std::string& path, std::size_t bytes) {
  ((try_to_load<T, 0>(path, bytes), try_to_load<T, 1>(path, bytes), try_to_load<T, 2>(path, bytes),
    try_to_load<T, 8>(path, bytes)),
   ...);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("npy", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) {
    std::abort();
  }
  try_ranks<bool, std::int64_t, std::uint64_t, lz::bfloat16, float, lz::complex<double>>(path,
                                                                                         size);
  return 0;
}
