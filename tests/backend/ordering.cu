// A statement may be launched before the kernel ahead of it has finished, but must not act as if.
#include "support/spaces.hpp"

#ifdef __CUDACC__
namespace {

// Invites the next kernel to start, and writes only some milliseconds later.
__global__ void write_late(int* cell, int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  for (const long long start = clock64(); clock64() - start < 10000000;) {
  }
  *cell = value;
}

} // namespace

TEST_CASE("a statement waits for the kernels before it (device)", "[device]") {
  test::need_gpu();
  cudaStream_t blocking = nullptr;
  REQUIRE(cudaStreamCreate(&blocking) == cudaSuccess);
  lz::device_array<int> source{0};
  lz::device_array<int> copy{0};
  int value = 0;
  // The first round also loads the kernels, which waits in any case.
  for (cudaStream_t stream : {lz::current_stream(), lz::current_stream(), blocking}) {
    copy = source + 1;
    write_late<<<1, 1, 0, stream>>>(source.data(), value += 10);
    copy = source + 1;
    copy = copy + 1;
    LAZULI_CHECK_VALUES(copy, int, value + 2);
  }
  CHECK(cudaStreamDestroy(blocking) == cudaSuccess);
}
#endif
