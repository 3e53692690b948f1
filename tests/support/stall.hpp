// Kernels that hold a stream up, so that work which fails to wait for it gets ahead.
#pragma once

#include "support/spaces.hpp"

#ifdef __CUDACC__

namespace test {

// About 30 ms.
inline constexpr long long stall_cycles = 50000000;

template <class Flag>
__global__ void spin(long long cycles, const volatile Flag* open) {
  for (const long long start = clock64();
       clock64() - start < cycles && (open == nullptr || *open == 0);) {
  }
}

inline void stall(long long cycles = stall_cycles) {
  spin<int><<<1, 1, 0, lz::current_stream()>>>(cycles, nullptr);
}

// Holds streams up until the host opens it, or else for some seconds.
class gate {
public:
  gate() { open_() = 0; }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { open(); }

  void block() const { spin<int><<<1, 1, 0, lz::current_stream()>>>(200 * stall_cycles, flag_); }
  void open() const { *static_cast<volatile int*>(flag_) = 1; }

private:
  lz::host_array<int, 0> open_{lz::shape<0>{}, lz::pinned};
  int* flag_ = open_.data();
};

template <class Work>
void on(cudaStream_t stream, const Work& work) {
  const lz::stream_scope scope(stream);
  work();
}

// Loading a kernel or growing the pool waits for the device, which would hide a missing wait. So
// the second round is the one that tells.
template <class Body>
void twice(const Body& body) {
  for (int round = 0; round < 2; ++round) {
    body(round == 1);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  }
}

} // namespace test

#endif
