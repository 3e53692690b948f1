// Where elements live.
#pragma once

#include <concepts>
#include <type_traits>

namespace lazuli {

/// Ordinary memory; statements run on the CPU.
struct host {};

/// The memory of a CUDA device; statements run there as kernels.
struct device {};

template <class Space>
concept memory_space = std::same_as<Space, host> || std::same_as<Space, device>;

namespace detail {

// The space of a tree that reads no memory, and so can run anywhere.
struct any_space {};

// What host arrays, and trees that read no device memory, report as their device.
inline constexpr int no_device = -1;

template <class... Spaces>
struct common_space {
  static constexpr bool on_host = (std::same_as<Spaces, host> || ...);
  static constexpr bool on_device = (std::same_as<Spaces, device> || ...);
  static_assert(!(on_host && on_device),
                "lazuli: host and device operands cannot be mixed; move one across with lz::copy");
  using type = std::conditional_t<on_device, device, std::conditional_t<on_host, host, any_space>>;
};

template <class... Spaces>
using common_space_t = typename common_space<Spaces...>::type;

} // namespace detail
} // namespace lazuli
