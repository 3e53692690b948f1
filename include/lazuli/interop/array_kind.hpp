// What a view's type says, as values, so that it can be compared with what other code offers.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>

#include <dlpack/dlpack.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#if !defined(DLPACK_MAJOR_VERSION) || DLPACK_MAJOR_VERSION != 1
#error "lazuli: this <dlpack/dlpack.h> is not of version 1.x"
#endif

namespace lazuli::detail {

template <number T>
constexpr DLDataType dlpack_type() {
  const DLDataTypeCode code = std::same_as<T, bool>       ? kDLBool
                              : std::signed_integral<T>   ? kDLInt
                              : std::integral<T>          ? kDLUInt
                              : std::same_as<T, bfloat16> ? kDLBfloat
                              : complex_number<T>         ? kDLComplex
                                                          : kDLFloat;
  return {static_cast<std::uint8_t>(code), 8 * sizeof(T), 1};
}

inline std::string name_of(DLDataType type) {
  const std::size_t size = type.bits / 8U;
  if (type.lanes == 1 && type.bits % 8 == 0) {
    switch (type.code) {
    case kDLBool: return type_name(kind::boolean, false, size);
    case kDLInt: return type_name(kind::integer, true, size);
    case kDLUInt: return type_name(kind::integer, false, size);
    case kDLFloat: return type_name(kind::floating, true, size);
    case kDLBfloat: return "b" + type_name(kind::floating, true, size);
    case kDLComplex: return type_name(kind::complex, true, size);
    default: break;
    }
  }
  return text_from({"DLPack type ", type.code, " (", type.lanes, " x ", type.bits, " bits)"});
}

// Pinned memory counts as the host's, and managed memory as the device's.
constexpr DLDeviceType space_of(DLDeviceType device) {
  return device == kDLCUDAHost ? kDLCPU : device == kDLCUDAManaged ? kDLCUDA : device;
}

struct array_kind {
  DLDataType type;
  int rank;
  DLDeviceType space;
  bool writable;

  template <class T, int Rank, class Space>
  static constexpr array_kind of_view() {
    return {dlpack_type<std::remove_const_t<T>>(), Rank,
            std::same_as<Space, host> ? kDLCPU : kDLCUDA, !std::is_const_v<T>};
  }

  static array_kind of(const DLTensor& tensor, bool writable) {
    return {tensor.dtype, tensor.ndim, space_of(tensor.device.device_type), writable};
  }

  [[nodiscard]] bool accepts(const array_kind& given) const {
    return type.code == given.type.code && type.bits == given.type.bits &&
           type.lanes == given.type.lanes && rank == given.rank && space == given.space &&
           (given.writable || !writable);
  }

  [[nodiscard]] std::string text() const {
    return text_from({"array of ", name_of(type), " with rank ", rank, " on ",
                      space == kDLCPU    ? "the host (cpu)"
                      : space == kDLCUDA ? "the device (cuda)"
                                         : text_from({"DLPack device ", static_cast<int>(space)})});
  }

  [[nodiscard]] std::string refusal(const std::string& given) const {
    return text_from({"expected ", writable ? "a writable " : "an ", text(), ", but got ", given});
  }

  [[nodiscard]] std::string refusal(const array_kind& given) const {
    return refusal((given.writable ? "an " : "a read-only ") + given.text());
  }
};

} // namespace lazuli::detail
