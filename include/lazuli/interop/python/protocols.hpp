// How Python's protocols for arrays spell types, streams and capsules.
#pragma once

#include <nanobind/nanobind.h>

#include <lazuli/interop/dlpack.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace lazuli::detail {

namespace nb = nanobind;

template <dlpack_tensor Managed>
inline constexpr const char* capsule_name =
    std::same_as<Managed, DLManagedTensor> ? "dltensor" : "dltensor_versioned";

// A consumer that takes the tensor renames the capsule.
template <dlpack_tensor Managed>
inline constexpr const char* used_capsule_name =
    std::same_as<Managed, DLManagedTensor> ? "used_dltensor" : "used_dltensor_versioned";

// In place of a stream, asks `__dlpack__` to order nothing.
inline constexpr std::intptr_t no_wait = -1;

// 1 and 2 are the handles of the legacy and the per-thread stream, as they are in CUDA.
inline cudaStream_t stream_from(nb::handle number) {
  const std::intptr_t handle = number.is_none() ? 0 : nb::cast<std::intptr_t>(number);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the protocols have no other way to name one
  return handle == 0 ? cudaStreamLegacy : reinterpret_cast<cudaStream_t>(handle);
}

inline std::intptr_t number_of(cudaStream_t stream) {
  return reinterpret_cast<std::intptr_t>(stream);
}

inline constexpr std::array<std::pair<DLDataTypeCode, char>, 5> type_letters{
    {{kDLBool, 'b'}, {kDLInt, 'i'}, {kDLUInt, 'u'}, {kDLFloat, 'f'}, {kDLComplex, 'c'}}};

// bfloat16 has no letter, and so is plain bytes.
inline std::string typestr_of(DLDataType type) {
  char letter = 'V';
  for (const auto& [code, its_letter] : type_letters) {
    letter = code == type.code ? its_letter : letter;
  }
  return std::string{type.bits == 8 ? '|' : '<', letter} + std::to_string(type.bits / 8);
}

inline std::optional<DLDataType> type_from(std::string_view typestr) {
  for (const auto& [code, letter] : type_letters) {
    for (int bits = 8; bits <= 128; bits *= 2) {
      if (typestr.size() > 2 && typestr[1] == letter && (typestr[0] != '>' || bits == 8) &&
          typestr.substr(2) == std::to_string(bits / 8)) {
        return DLDataType{static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(bits), 1};
      }
    }
  }
  return std::nullopt;
}

} // namespace lazuli::detail
