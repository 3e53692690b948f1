// A lazy_scope whose launches fail, through the linker's --wrap=cudaLaunchKernelExC.
#include "support/spaces.hpp"

#include <stdexcept>

namespace {
bool refuses_launches = false; // NOLINT(*-avoid-non-const-global-variables)
} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
extern "C" cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel,
                                                  void** arguments);
extern "C" cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel,
                                                  void** arguments) {
  return refuses_launches ? cudaErrorLaunchOutOfResources
                          : __real_cudaLaunchKernelExC(how, kernel, arguments);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)

TEST_CASE("a flush that fails throws, and so does each use of what it was to write (device)",
          "[device][generated]") {
  test::need_generated_kernels();
  const lz::device_array<int> source = lz::arange<int>(3);
  lz::device_array<int> flushed = source;
  lz::device_array<int> ended = source;
  lz::device_array<int> unwound = source;
  refuses_launches = true;
  {
    const lz::lazy_scope lazy;
    flushed += source;
    LAZULI_CHECK_THROWS(lazy.flush(), lz::cuda_error, "launching a kernel");
  }
  const auto in_scope = [&](lz::device_array<int>& target, bool throws) {
    const lz::lazy_scope lazy;
    target += source;
    if (throws) {
      throw std::domain_error("of the user");
    }
  };
  LAZULI_CHECK_THROWS(in_scope(ended, false), lz::cuda_error, "launching a kernel");
  LAZULI_CHECK_THROWS(in_scope(unwound, true), std::domain_error, "of the user");
  refuses_launches = false;

  for (const auto* lost : {&flushed, &ended, &unwound}) {
    LAZULI_CHECK_THROWS(lz::to_vector(*lost), lz::error, "has lost its values");
  }
  lz::device_array<int> later = source;
  in_scope(later, false);
  LAZULI_CHECK_VALUES(later, int, 0, 2, 4);
}
