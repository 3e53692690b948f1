// NumPy's names for element types, and which stored types load as which.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/io/file.hpp>

#include <cuda/std/limits>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

inline constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

// Without the byte order. NumPy has no bfloat16; the ml_dtypes package stores it as two raw bytes.
template <number T>
std::string npy_code() {
  const char letter = std::same_as<T, bfloat16>      ? 'V'
                      : kind_of<T> == kind::boolean  ? 'b'
                      : kind_of<T> == kind::floating ? 'f'
                      : kind_of<T> == kind::complex  ? 'c'
                      : std::is_signed_v<T>          ? 'i'
                                                     : 'u';
  return letter + std::to_string(sizeof(T));
}

// Whether every From is exactly a To. Raw bytes are taken for bfloat16 only if that is asked for.
template <class To, class From>
constexpr bool holds_every() {
  using to = cuda::std::numeric_limits<real_t<To>>;
  using from = cuda::std::numeric_limits<real_t<From>>;
  if constexpr (std::same_as<From, bfloat16>) {
    return std::same_as<To, bfloat16>;
  } else {
    return kind_of<From> <= kind_of<To> && from::digits <= to::digits &&
           (to::is_signed || !from::is_signed);
  }
}

// Converts `count` stored elements.
template <class To, class From>
void decode_npy(To* to, const std::byte* from, index_t count, bool swap_bytes) {
  using stored = std::conditional_t<std::same_as<From, bool>, std::uint8_t, From>;
  constexpr std::size_t part = sizeof(real_t<From>);
  for (index_t i = 0; i < count; ++i, from += sizeof(From)) {
    struct {
      std::byte bytes[sizeof(From)];
    } raw;
    for (std::size_t k = 0; k < sizeof(From); ++k) {
      raw.bytes[k] = from[swap_bytes ? k ^ (part - 1) : k];
    }
    to[i] = convert<To>(convert<From>(same_bits<stored>(raw)));
  }
}

template <class T>
struct npy_decoder {
  index_t stored_size = 0;
  bool swap_bytes = false;
  bool verbatim = false; // the stored bytes are already Ts
  void (*decode)(T*, const std::byte*, index_t, bool) = nullptr;
};

template <class T, class... Stored>
npy_decoder<T> find_decoder_among(const input_file& file, std::string_view type) {
  const bool ordered =
      !type.empty() && std::string_view("<>|=").find(type[0]) != std::string_view::npos;
  const bool foreign = ordered && type[0] == (native_order == '<' ? '>' : '<');
  const std::string_view code = type.substr(ordered ? 1 : 0);
  npy_decoder<T> found;
  const auto consider = [&]<class From>(std::type_identity<From> /*stored*/) {
    if (code != npy_code<From>()) {
      return;
    }
    if constexpr (holds_every<T, From>()) {
      const bool same = code == npy_code<T>() && !std::same_as<T, bool>;
      found = {sizeof(From), foreign, same && !foreign, decode_npy<T, From>};
    } else {
      file.refuse({"it holds ", type_name<From>(), ", which does not convert to ", type_name<T>(),
                   " without loss; load it as it is and use lz::astype"});
    }
  };
  (consider(std::type_identity<Stored>{}), ...);
  if (code.starts_with('O')) {
    file.refuse({"it holds Python objects"});
  }
  if (found.decode == nullptr) {
    file.refuse({"it holds the type '", type, "', which has no element type here"});
  }
  return found;
}

template <class T>
npy_decoder<T> find_decoder(const input_file& file, std::string_view type) {
  return find_decoder_among<T, bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                            std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, half,
                            bfloat16, float, double, complex<float>, complex<double>>(file, type);
}

} // namespace lazuli::detail
