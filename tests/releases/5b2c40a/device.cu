// device FOLDER: what exists only on the device, statements there, and the files in the folder.
#include "check.hpp"
#include "stored.hpp"

#include <lazuli/lazuli.hpp>
#include <lazuli/thrust.hpp>

#include <thrust/device_vector.h>
#include <thrust/reverse.h>

static_assert(lz::thrust_device_vector<thrust::device_vector<float>>);
static_assert(lz::thrust_device_iterator<thrust::device_ptr<float>>);
static_assert(std::is_trivially_copyable_v<lz::ipc_handle>);

namespace {

using lz::_, lz::slice;
using vector = lz::device_array<float>;

struct async_resource {
  static void* allocate(std::size_t bytes, cudaStream_t on) {
    void* memory = nullptr;
    return cudaMallocAsync(&memory, bytes, on) == cudaSuccess ? memory : nullptr;
  }
  static void deallocate(void* memory, std::size_t /*bytes*/, cudaStream_t on) {
    cudaFreeAsync(memory, on);
  }
};
static_assert(lz::stream_ordered_resource<async_resource>);

__global__ void sample_middle(lz::texture_sampler<float, 2> image,
                              lz::strided_mdspan<float, 1> out) {
  out(0) = image(0.5F, 0.5F);
}

void statements() {
  const vector a = lz::to_device(std::vector<float>{1, 2, 3}, 0);
  vector b(lz::shape{3}, std::make_shared<async_resource>());
  b = lz::map([] LAZULI_FN(float x) { return x * x; }, a) + roll(a, 1, 0);
  check(b.device() == 0 && has(b, {4, 5, 11}) && sum(b).item() == 20 && has(cumsum(a), {1, 3, 6}));
}

void streams() {
  const lz::device_scope first(0);
  const lz::nvtx_range range("streams");
  check(lz::current_device() == 0 && lz::current_stream() == cudaStreamLegacy);
  const lz::stream side;
  vector a{1, 2};
  lz::event start;
  lz::event stop;
  {
    const lz::stream_scope scope(side);
    check(lz::current_stream(0) == side.handle() && side.device() == 0);
    start.record();
    const lz::graph twice = lz::graph::capture([&] { a *= 2; });
    twice.launch();
    twice.launch();
    stop.record(side);
  }
  stop.hold_back();
  side.wait(stop);
  stop.synchronize();
  side.synchronize();
  check(side.ready() && stop.ready() && stop.handle() != nullptr && stop.seconds_since(start) >= 0);

  const lz::stream_scope own(static_cast<cudaStream_t>(side));
  lz::host_array<float> back(lz::shape{2}, lz::pinned);
  const lz::event done = lz::copy_async(back, a);
  lz::synchronize();
  check(done.ready() && has(back, {4, 8}));
}

void memory() {
  const vector a(lz::shape{4}, lz::shareable);
  const lz::ipc_handle handle = lz::ipc_export(a);
  check(throws<lz::value_error>([&] { (void)lz::ipc_open<const int, 2>(handle); }));
  const vector held(1000);
  lz::trim_pool();
  const lz::memory_usage usage = lz::memory_info(0);
  check(usage.free <= usage.total && usage.used >= 4000 && usage.reserved >= usage.used);
}

void textures() {
  lz::cuda_array<float, 2> pixels(2, 2);
  pixels = lz::copy(std::vector<float>{1, 2, 3, 4});
  const lz::cuda_array_region<float, 2> lower = pixels(slice(1, 2), _);
  check(pixels.handle() != nullptr && pixels.size() == 4 && lower.shape() == lz::shape{1, 2});
  check(lower.device() == 0 && lz::to_vector(lower) == std::vector<float>{3, 4});

  const vector left{-1};
  const auto beyond = [&](lz::border edge) {
    return eval(lz::sample(lz::texture(pixels, lz::filter::nearest, edge), 0, left));
  };
  check(has(beyond(lz::border::clamp), {1}) && has(beyond(lz::border::zero), {0}));
  check(has(beyond(lz::border::wrap), {2}) && has(beyond(lz::border::mirror), {1}));

  const lz::texture smooth(pixels, lz::filter::linear);
  vector middle(1);
  sample_middle<<<1, 1, 0, lz::current_stream()>>>(smooth.sampler(), middle.mdspan());
  check(smooth.shape() == pixels.shape() && smooth.device() == 0 && has(middle, {2.5}));
}

void with_thrust() {
  thrust::device_vector<float> items(std::vector<float>{1, 2, 3});
  const lz::thrust_range ends(lz::wrap(items)(slice(_, _, 2)));
  thrust::reverse(thrust::cuda::par.on(lz::current_stream()), ends.begin(), ends.end());
  check(ends.size() == 2 && has(lz::wrap(items.begin(), items.end()), {3, 2, 1}));
  check(has(lz::wrap(items.data(), lz::shape{2}), {3, 2}));
}

} // namespace

int main(int argc, char** argv) {
  if (lz::device_count() == 0) {
    return no_gpu;
  }
  statements();
  streams();
  memory();
  textures();
  with_thrust();
  check(argc == 2);
  check_stored<lz::device>(argv[1]);
}
