// Which kernels the environment asks for, and how many there have been.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>

#include <atomic>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace lazuli {

/// What `kernel_statistics` returns.
struct kernel_counts {
  std::int64_t compiled = 0;  ///< generated kernels that NVRTC has compiled
  std::int64_t from_disk = 0; ///< those that were read from the cache on disk instead
  std::int64_t launched = 0;  ///< launches of generated and prebuilt kernels, but not of CUB's
};

namespace detail {

enum class kernel_choice : std::uint8_t { automatic, prebuilt, generated };

[[gnu::cold]] LAZULI_OUT_OF_LINE kernel_choice parse_kernel_choice(const char* setting) {
  const std::string_view word = setting == nullptr ? "" : setting;
  if (word.empty() || word == "auto") {
    return kernel_choice::automatic;
  }
  if (word != "prebuilt" && word != "generated") {
    fail<value_error>({"LAZULI_KERNELS is auto, prebuilt or generated, not '", word, "'"});
  }
  return word == "prebuilt" ? kernel_choice::prebuilt : kernel_choice::generated;
}

inline kernel_choice chosen_kernels() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here sets the environment
  static const kernel_choice choice = parse_kernel_choice(std::getenv("LAZULI_KERNELS"));
  return choice;
}

[[gnu::cold]] LAZULI_OUT_OF_LINE int parse_ptx_choice(const char* setting) {
  const std::string_view word = setting == nullptr ? "" : setting;
  int architecture = 0;
  const char* const end = std::from_chars(word.data(), word.data() + word.size(), architecture).ptr;
  if (!word.empty() && (end != word.data() + word.size() || architecture <= 0)) {
    fail<value_error>(
        {"LAZULI_PTX is a compute capability without its point, such as 75, not '", word, "'"});
  }
  return architecture;
}

// The GPU for whose PTX kernels are generated, or 0 for the machine code of the one in use.
inline int chosen_ptx() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here sets the environment
  static const int architecture = parse_ptx_choice(std::getenv("LAZULI_PTX"));
  return architecture;
}

LAZULI_ONE_PER_PROCESS inline std::atomic<std::int64_t> kernels_compiled{0};
LAZULI_ONE_PER_PROCESS inline std::atomic<std::int64_t> kernels_from_disk{0};
LAZULI_ONE_PER_PROCESS inline std::atomic<std::int64_t> kernels_launched{0};

} // namespace detail

/// The counts for this process so far.
[[nodiscard]] inline kernel_counts kernel_statistics() noexcept {
  return {detail::kernels_compiled, detail::kernels_from_disk, detail::kernels_launched};
}

} // namespace lazuli
