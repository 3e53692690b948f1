#include "back_end.hpp"

#include <iostream>
#include <vector>

namespace lz = lazuli;

namespace {

bool expect(bool holds, const char* what) {
  std::cout << (holds ? "ok: " : "FAILED: ") << what << '\n';
  return holds;
}

bool works_on_host() {
  std::vector<float> y{1, 2, 3};
  const lz::host_array<float> x{10, 20, 30};
  update(lz::wrap(y), 2, flip(x));
  return expect(y == std::vector<float>{62, 43, 24}, "on the host");
}

bool works_on_device() {
  lz::host_array<float> values{1, 2, 3};
  lz::device_array<float> x(3);
  lz::device_array<float> y(3);
  lz::device_view<float>{x} = lz::copy(lz::host_view<float>(values)); // as the library does
  fill_backwards(y, values);

  cudaStream_t own = nullptr;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  update(flip(y), 10, x, own);
  const bool shares_scopes = (lz::stream_scope(own), stream_in_library() == own);
  cudaStreamDestroy(own);
  return expect(lz::to_vector(y) == std::vector<float>{34, 23, 12}, "on the caller's stream") &&
         expect(shares_scopes, "the library sees the caller's scope");
}

} // namespace

int main() { return works_on_host() && (lz::device_count() == 0 || works_on_device()) ? 0 : 1; }
