// Adds to an element to which other threads of a kernel may be adding.
#pragma once

#ifdef __CUDACC__

#include <lazuli/base/types.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace lazuli::detail {

// The device has no addition narrower than a word, so this replaces the pair of bytes that holds
// the element.
template <class T>
__device__ void add_to_narrow(T* place, T value) {
  const auto address = reinterpret_cast<std::uintptr_t>(place);
  auto* pair = reinterpret_cast<unsigned short*>(reinterpret_cast<char*>(place) - address % 2);
  const auto shift = static_cast<unsigned>(address % 2 * 8);
  const unsigned own = (sizeof(T) == 1 ? 0xFFU : 0xFFFFU) << shift;
  unsigned short seen = *pair;
  unsigned short expected = 0;
  do {
    expected = seen;
    const unsigned sum = seen + (static_cast<unsigned>(value) << shift);
    seen = atomicCAS(pair, expected, static_cast<unsigned short>((sum & own) | (seen & ~own)));
  } while (seen != expected);
}

template <class T>
__device__ __forceinline__ void add_atomically(T* place, const T& value) {
  if constexpr (complex_number<T>) {
    atomicAdd(reinterpret_cast<real_t<T>*>(place), value.real());
    atomicAdd(reinterpret_cast<real_t<T>*>(place) + 1, value.imag());
  } else if constexpr (std::same_as<T, bool>) {
    if (value) {
      *place = true;
    }
  } else if constexpr (!std::integral<T>) {
    atomicAdd(place, value);
  } else if constexpr (sizeof(T) < 4) {
    detail::add_to_narrow(place, value);
  } else {
    using word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    atomicAdd(reinterpret_cast<word*>(place), static_cast<word>(value));
  }
}

} // namespace lazuli::detail

#endif
