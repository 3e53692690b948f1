// Neighbouring elements that move between memory and registers in one instruction.
#pragma once

#include <lazuli/base/convert.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace lazuli::detail {

// Whole elements, each in registers of its own.
template <class T, int Lanes>
class packet {
public:
  static constexpr bool movable = Lanes > 1 && std::has_single_bit(sizeof(T)) &&
                                  sizeof(T) * Lanes <= 16;

  __device__ __forceinline__ T operator[](int lane) const { return items_[lane].value; }

  __device__ __forceinline__ void set(int lane, const T& value) {
    ::new (static_cast<void*>(&items_[lane].value)) T(value);
  }

private:
  alignas(movable ? sizeof(T) * Lanes : alignof(T)) uninitialized<T> items_[Lanes];
};

// Elements of one or two bytes stay packed until they are used. Unpacking them after the load
// would wait for it, before the loads of the next operand had been issued.
template <class T, int Lanes>
  requires(sizeof(T) <= 2 && sizeof(T) * Lanes >= 4)
class packet<T, Lanes> {
public:
  static constexpr bool movable = true;

  __device__ __forceinline__ T operator[](int lane) const {
    return same_bits<T>(static_cast<bits>(words_[lane / per_word] >> shift(lane)));
  }

  // Lanes are set in order.
  __device__ __forceinline__ void set(int lane, const T& value) {
    const std::uint32_t placed = std::uint32_t{same_bits<bits>(value)} << shift(lane);
    words_[lane / per_word] = shift(lane) == 0 ? placed : words_[lane / per_word] | placed;
  }

private:
  using bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
  static constexpr int per_word = 4 / sizeof(T);

  __device__ __forceinline__ static int shift(int lane) {
    return lane % per_word * (32 / per_word);
  }

  alignas(sizeof(T) * Lanes) std::uint32_t words_[Lanes / per_word];
};

template <std::size_t Bytes>
using machine_word = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<Bytes == 8, uint2,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint16_t>>>;

template <class Packet>
__device__ __forceinline__ Packet load_packet(const void* from) {
  return same_bits<Packet>(*static_cast<const machine_word<sizeof(Packet)>*>(from));
}

template <class Packet>
__device__ __forceinline__ void store_packet(void* to, const Packet& values) {
  *static_cast<machine_word<sizeof(Packet)>*>(to) = same_bits<machine_word<sizeof(Packet)>>(values);
}

} // namespace lazuli::detail
