// A block's shared memory, and copies of packets to and from it.
#pragma once

#include <lazuli/base/types.hpp>
#include <lazuli/plan/hardware.hpp>

#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

// As much as the launch has asked for.
__device__ __forceinline__ std::byte* shared_memory() {
  alignas(max_alignment) extern __shared__ std::byte exchange[];
  return exchange;
}

// Starts to copy a packet to shared memory. Nothing is read from `end` on.
__device__ __forceinline__ void start_staging(std::byte* to, const std::byte* from,
                                              const std::byte* end) {
  if (from + packet_bytes > end) {
#pragma unroll 1
    while (from < end) {
      *to++ = *from++;
    }
    return;
  }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(to))),
               "l"(from)
               : "memory");
#else
  *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
#endif
}

__device__ __forceinline__ void finish_staging() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

// Copies bytes [first, last) of a packet, in the widest parts that are aligned.
__device__ __forceinline__ void copy_part(std::byte* to, const std::byte* from, int first,
                                          int last) {
  const auto copy = [&]<class Word>(Word /*type*/, bool wanted) {
    if (wanted && first + int{sizeof(Word)} <= last) {
      *reinterpret_cast<Word*>(to + first) = *reinterpret_cast<const Word*>(from + first);
      first += sizeof(Word);
    }
  };
  copy(uint4{}, true);
  if (first < last) {
    copy(std::uint8_t{}, (first & 1) != 0);
    copy(std::uint16_t{}, (first & 2) != 0);
    copy(std::uint32_t{}, (first & 4) != 0);
    copy(uint2{}, true);
    copy(std::uint32_t{}, true);
    copy(std::uint16_t{}, true);
    copy(std::uint8_t{}, true);
  }
}

} // namespace lazuli::detail
