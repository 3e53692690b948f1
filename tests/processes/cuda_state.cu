// The user's own errors, captures and resets.
#include "support/stall.hpp"

#include <lazuli/dlpack.hpp>
#include <lazuli/fft.hpp>
#include <lazuli/linalg.hpp>

#include <chrono>
#include <cstddef>
#include <future>

namespace {

void leave_an_error() {
  void* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, SIZE_MAX / 2) == cudaErrorMemoryAllocation);
}

// Makes one of each thing that lives in a context, and checks what it computes.
bool uses_everything(lz::index_t length = 8) {
  const lz::stream own;
  const lz::stream_scope scope(own);
  lz::device_array<float, 2> a = lz::ones<float>(2, 2);
  const lz::device_array<float, 2> product = matmul(a, a);
  const lz::device_array<float> line = lz::ones<float>(length);
  const lz::device_array<lz::complex<float>> spectrum = fft(line);
  const lz::host_array<float> large = lz::ones<float>(1 << 22); // it crosses through pinned buffers
  lz::host_array<float, 2> pinned(lz::shape{2, 2}, lz::pinned);
  pinned = lz::copy(take(product, lz::arange(2), 0));
  lz::event().record().synchronize();
  return pinned(1, 1) == 2 && sum(lz::to_device(large)).item() == 1 << 22 &&
         std::abs(spectrum(0).item().real() - static_cast<float>(length)) < 0.1F;
}

bool runs_out_of_memory() {
  try {
    const lz::device_array<char> huge(lz::index_t{1} << 42);
  } catch (const lz::out_of_memory&) {
    return true;
  }
  return false;
}

} // namespace

TEST_CASE("an error that the user has handled is not taken for ours", "[device]") {
  test::need_gpu();
  const lz::device_array<int> a{3, 1, 2};
  leave_an_error();
  CHECK(sum(a).item() == 6);
  leave_an_error();
  LAZULI_CHECK_VALUES(sort(a), int, 1, 2, 3);
  leave_an_error();
  LAZULI_CHECK_VALUES(cumsum(a), lz::index_t, 3, 4, 6);
}

TEST_CASE("asking whether work is ready leaves the user's error", "[device]") {
  test::need_gpu();
  const lz::stream own;
  const test::gate gate;
  lz::event after;
  test::on(own, [&] {
    gate.block();
    after.record();
  });
  leave_an_error();
  CHECK_FALSE(own.ready());
  CHECK_FALSE(after.ready());
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
}

TEST_CASE("a whole thread's life leaves the user's own capture valid", "[device]") {
  test::need_gpu();
  const lz::stream own;
  REQUIRE(cudaStreamBeginCapture(own, cudaStreamCaptureModeGlobal) == cudaSuccess);
  CHECK(std::async(std::launch::async, [] {
          return uses_everything() && runs_out_of_memory();
        }).get());
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamEndCapture(own, &graph) == cudaSuccess);
  cudaGraphDestroy(graph);
}

TEST_CASE("a whole thread's life leaves a graph's capture valid", "[device]") {
  test::need_gpu();
  lz::device_array<int> a{1};
  const auto graph = lz::graph::capture([&] {
    a += 1;
    CHECK(std::async(std::launch::async, [] {
            return uses_everything() && runs_out_of_memory();
          }).get());
    a *= 3;
  });
  graph.launch();
  LAZULI_CHECK_VALUES(a, int, 6);
}

TEST_CASE("what waits for the whole device waits for another thread's capture first", "[device]") {
  test::need_gpu();
  REQUIRE(uses_everything());
  lz::device_array<int> a{1};
  const auto survives = [&](const auto& disturb) {
    std::future<void> other;
    const auto graph = lz::graph::capture([&] {
      other = std::async(std::launch::async, disturb);
      other.wait_for(std::chrono::milliseconds(500));
      a += 1;
    });
    other.get();
    graph.launch();
  };
  survives([] { uses_everything(100003); }); // a prime, whose plan waits
  survives([] { lz::trim_pool(); });
  survives([tensor = lz::to_dlpack(lz::device_array<int>(1))] { tensor->deleter(tensor); });
  LAZULI_CHECK_VALUES(a, int, 4);
}

TEST_CASE("memory that another stream has yet to free is waited for", "[device]") {
  test::need_gpu();
  const auto third = static_cast<lz::index_t>(lz::memory_info().free / 3);
  test::on(lz::stream(), [&] {
    const lz::device_array<char> first(2 * third);
    test::stall(10 * test::stall_cycles);
  });
  const lz::device_array<char> second(lz::shape{2 * third}, lz::shareable); // not from the pool
  CHECK(second.size() == 2 * third);
}

TEST_CASE("the library works after cudaDeviceReset, and what is older can be destroyed",
          "[device]") {
  test::need_gpu();
  for (int round = 0; round < 2; ++round) {
    REQUIRE(uses_everything());
    lz::device_array<float> a{1, 2};
    const lz::stream old;
    test::on(old, [&] { a += 1; });
    const auto graph = lz::graph::capture([&] { a += 1; });
    const lz::event point = lz::event().record();
    const lz::host_array<float> pinned(lz::shape{2}, lz::pinned);
    const lz::device_array<float> shareable(lz::shape{2}, lz::shareable);
    const lz::texture<float> texture(lz::copy(a));
    lz::synchronize();
    REQUIRE(cudaDeviceReset() == cudaSuccess);

    CHECK(point.ready());
    LAZULI_CHECK_VALUES(a, float, 2, 3);
    LAZULI_CHECK_THROWS(graph.launch(), lz::value_error, "cudaDeviceReset");
    LAZULI_CHECK_THROWS(lz::stream_scope(old), lz::value_error, "cudaDeviceReset");
    CHECK(uses_everything());
  }
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(cudaDeviceReset() == cudaSuccess);
}

TEST_CASE("a transform beyond cuFFT's limits names its length", "[device]") {
  test::need_gpu();
  constexpr lz::index_t prime = 2147483647;
  if (lz::memory_info().free < std::size_t{20} << 30) {
    SKIP("the operand needs 16 GiB");
  }
  lz::device_array<lz::complex<float>> a(prime);
  LAZULI_CHECK_THROWS(a = fft(a), lz::error, "lengths (2147483647,)");
}
