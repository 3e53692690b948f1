// What the parts of a kernel take on a multiprocessor of an H100, for the estimates of its time.
#pragma once

namespace lazuli::detail {

inline constexpr double memory_bytes_per_cycle = 13;
inline constexpr double cycles_per_instruction = 0.29; // of a warp
inline constexpr double cycles_per_fetched_line = 1.84;
inline constexpr double cycles_per_stored_line = 5.68;

inline constexpr double max_warps = 64;
inline constexpr double registers_of_all_warps = 2048;

} // namespace lazuli::detail
