#include "back_end.hpp"

#include <lazuli/lazuli.hpp>

namespace lz = lazuli;

namespace {

// It is slow, so that a reader that did not wait for it would be wrong.
__global__ void add_one(lz::strided_mdspan<float, 1> y) {
  for (const long long start = clock64(); clock64() - start < 50000000;) {
  }
  y(threadIdx.x) += 1;
}

} // namespace

void update(const lz::host_view<float>& y, float a, const lz::host_view<const float>& x) {
  y = a * x + y + 1;
}

void update(const lz::device_view<float>& y, float a, const lz::device_view<const float>& x,
            cudaStream_t stream) {
  const lz::stream_scope scope(stream);
  y = a * x + y;
  add_one<<<1, static_cast<unsigned>(y.size()), 0, stream>>>(y.mdspan());
}

void fill_backwards(const lz::device_view<float>& y, const lz::host_view<float>& values) {
  flip(y) = lz::copy(values);
}

cudaStream_t stream_in_library() { return lz::current_stream(); }
