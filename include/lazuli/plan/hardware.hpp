// The sizes of the device that every schedule is built around.
#pragma once

#include <lazuli/base/shape.hpp>

namespace lazuli::detail {

// The widest load. One for each thread and operand keeps the memory system busy.
inline constexpr index_t packet_bytes = 16;

// The least that memory reads or writes.
inline constexpr index_t sector_bytes = 32;
inline constexpr index_t cache_line = 128;

inline constexpr int warp_bits = 5;
inline constexpr int warp_size = 1 << warp_bits;

// Those of an H100. What decides the order of a sum must not depend on the device in use.
inline constexpr int usual_multiprocessors = 132;

// The usual block, and the largest.
inline constexpr int block_bits = 8;
inline constexpr int block_threads = 1 << block_bits;
inline constexpr int max_block_threads = 1024;

// Smaller blocks than this could not fill a multiprocessor.
inline constexpr int small_block = 128;

} // namespace lazuli::detail
