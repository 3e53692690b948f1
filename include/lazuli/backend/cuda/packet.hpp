// Neighbouring elements that move between memory and registers in one instruction.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/portable.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

LAZULI_PORTABLE(
    packet, namespace lazuli::detail {
      // Whole elements, each in registers of its own.
      template <class T, int Lanes>
      class packet {
      public:
        static constexpr bool movable = Lanes > 1 && (sizeof(T) & (sizeof(T) - 1)) == 0 &&
                                        sizeof(T) * Lanes <= 16;

        LAZULI_INLINE T operator[](int lane) const { return items_[lane].value; }

        LAZULI_INLINE void set(int lane, const T& value) {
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

        LAZULI_INLINE T operator[](int lane) const {
          return same_bits<T>(static_cast<bits>(words_[lane / per_word] >> shift(lane)));
        }

        // Lanes are set in order.
        LAZULI_INLINE void set(int lane, const T& value) {
          const std::uint32_t placed = std::uint32_t{same_bits<bits>(value)} << shift(lane);
          words_[lane / per_word] = shift(lane) == 0 ? placed : words_[lane / per_word] | placed;
        }

      private:
        using bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
        static constexpr int per_word = 4 / sizeof(T);

        LAZULI_INLINE static int shift(int lane) { return lane % per_word * (32 / per_word); }

        alignas(sizeof(T) * Lanes) std::uint32_t words_[Lanes / per_word];
      };

      template <std::size_t Bytes>
      using machine_word = std::conditional_t<
          Bytes == 16, uint4,
          std::conditional_t<Bytes == 8, uint2,
                             std::conditional_t<Bytes == 4, std::uint32_t, std::uint16_t>>>;

      template <class Packet>
      LAZULI_INLINE Packet load_packet(const void* from) {
        return same_bits<Packet>(*static_cast<const machine_word<sizeof(Packet)>*>(from));
      }

      template <class Packet>
      LAZULI_INLINE void store_packet(void* to, const Packet& values) {
        *static_cast<machine_word<sizeof(Packet)>*>(to) =
            same_bits<machine_word<sizeof(Packet)>>(values);
      }

      // The compiler moves a load down to its first use, even past a branch, where it then starts
      // only when earlier loads have arrived. It moves none past this.
      LAZULI_INLINE void start_loads() { asm volatile("" ::: "memory"); }

      // Into the second-level cache. The address need not be valid.
      LAZULI_INLINE void prefetch([[maybe_unused]] const void* address) {
        LAZULI_IF_DEVICE(asm volatile("prefetch.global.L2 [%0];" ::"l"(address));)
      }

      template <class T, class... Values>
      LAZULI_INLINE packet<T, sizeof...(Values)> packet_of(const Values&... values) {
        packet<T, sizeof...(Values)> made;
        int lane = 0;
        (made.set(lane++, values), ...);
        return made;
      }

      template <class T>
      LAZULI_INLINE T zero() {
        return T{};
      }

      // Zeros in place of a load that is not wanted.
      template <class Packet>
      LAZULI_INLINE Packet load_packet_if(bool wanted, const void* from) {
        using word = machine_word<sizeof(Packet)>;
        return same_bits<Packet>(wanted ? *static_cast<const word*>(from) : word{});
      }
    })
