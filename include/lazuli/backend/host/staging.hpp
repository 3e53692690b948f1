// Moves a small two-dimensional tile of a strided operand to and from contiguous memory.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstddef>
#include <cstring>

namespace lazuli::detail {

// Strides are in bytes.
struct strided_tile {
  std::byte* data;
  index_t along;
  index_t down;
};

// It takes a number, since the address may lie outside any array.
[[gnu::always_inline]] inline void prefetch(index_t address, index_t bytes) {
  for (index_t offset = 0; offset < bytes; offset += index_t{max_alignment}) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(address + offset)); // NOLINT(performance-no-int-to-ptr)
  }
}

// A size of 0 stands for `size`; any other lets the compiler turn each memcpy into a move.
template <std::size_t Size>
[[gnu::always_inline]] inline void copy_each(strided_tile to, strided_tile from, index_t width,
                                             index_t height, index_t size) {
  for (index_t y = 0; y < height; ++y) {
    std::byte* __restrict out = to.data + y * to.down;
    const std::byte* __restrict in = from.data + y * from.down;
    for (index_t x = 0; x < width; ++x) {
      std::memcpy(out + x * to.along, in + x * from.along,
                  Size == 0 ? static_cast<std::size_t>(size) : Size);
    }
  }
}

// Takes columns that are contiguous to rows that are, in squares that the compiler can keep in
// vector registers. The processor cannot foresee these reads, so they are announced.
template <class Word>
void transpose_tile(strided_tile to, strided_tile from, index_t width, index_t height) {
  constexpr index_t size = sizeof(Word);
  constexpr index_t side = 4;
  constexpr index_t columns_ahead = 32;
  const auto place = [](strided_tile of, index_t x, index_t y) -> strided_tile {
    return {of.data + x * of.along + y * of.down, of.along, of.down};
  };
  to.along = from.down = size;
  index_t x = 0;
  for (; x + side <= width; x += side) {
    for (index_t i = 0; i < side; ++i) {
      prefetch(address_of(from.data) + (x + i + columns_ahead) * from.along, height * size);
    }
    index_t y = 0;
    for (; y + side <= height; y += side) {
      Word columns[side][side];
      for (index_t i = 0; i < side; ++i) {
        std::memcpy(columns[i], place(from, x + i, y).data, sizeof(columns[i]));
      }
      for (index_t i = 0; i < side; ++i) {
        const Word row[] = {columns[0][i], columns[1][i], columns[2][i], columns[3][i]};
        std::memcpy(place(to, x, y + i).data, row, sizeof(row));
      }
    }
    copy_each<size>(place(to, x, y), place(from, x, y), side, height - y, size);
  }
  copy_each<size>(place(to, x, 0), place(from, x, 0), width - x, height, size);
}

// Makes a row contiguous. Its step is in bytes.
using row_packer = void (*)(std::byte* to, std::byte* from, index_t step, index_t count);

// A stride that the compiler knows lets it use vectors. One of 1 stands for any.
template <index_t Size, index_t Stride>
void pack_row(std::byte* to, std::byte* from, index_t step, index_t count) {
  copy_each<Size>({to, Size, 0}, {from, Stride == 1 ? step : Stride * Size, 0}, count, 1, Size);
}

template <index_t Size>
row_packer row_packer_for(index_t stride) {
  switch (stride) {
  case -1: return pack_row<Size, -1>;
  case 0: return pack_row<Size, 0>;
  case 2: return pack_row<Size, 2>;
  default: return pack_row<Size, 1>;
  }
}

// Null unless the elements are words.
inline row_packer row_packer_for(index_t size, index_t stride) {
  switch (size) {
  case 1: return row_packer_for<1>(stride);
  case 2: return row_packer_for<2>(stride);
  case 4: return row_packer_for<4>(stride);
  case 8: return row_packer_for<8>(stride);
  default: return nullptr;
  }
}

template <class Word>
void copy_words(strided_tile to, strided_tile from, index_t width, index_t height) {
  constexpr index_t size = sizeof(Word);
  constexpr index_t least_worth_a_call = 8;
  const bool packs = to.along == size;
  const bool has_known_stride = from.along == 0 || from.along == -size || from.along == 2 * size;
  if (packs && has_known_stride && width >= least_worth_a_call) {
    const row_packer pack = row_packer_for<size>(from.along / size);
    for (index_t y = 0; y < height; ++y) {
      pack(to.data + y * to.down, from.data + y * from.down, from.along, width);
    }
  } else if (packs && from.down == size && height >= 4) {
    transpose_tile<Word>(to, from, width, height);
  } else {
    copy_each<size>(to, from, width, height, size);
  }
}

[[LAZULI_ONE_COPY]] inline void copy_tile(strided_tile to, strided_tile from, index_t width,
                                          index_t height, index_t size) {
  switch (size) {
  case 1: copy_words<std::uint8_t>(to, from, width, height); break;
  case 2: copy_words<std::uint16_t>(to, from, width, height); break;
  case 4: copy_words<std::uint32_t>(to, from, width, height); break;
  case 8: copy_words<std::uint64_t>(to, from, width, height); break;
  default: copy_each<0>(to, from, width, height, size); break;
  }
}

inline strided_tile tile_of(const operand& of, index_t offset, int along = 0) {
  return {of.data + offset * of.size, of.strides[along] * of.size, of.strides[along + 1] * of.size};
}

// Any other operand is staged as positions, or as addresses.
inline bool has_values(const operand& of) { return of.in_memory() && !of.is_windowed(); }

// Bytes an element in staging.
inline index_t staged_size(const operand& of) {
  return has_values(of) ? of.size : index_t{sizeof(index_t)};
}

inline void gather(strided_tile to, const operand& from, index_t offset, index_t width,
                   index_t height) {
  if (has_values(from)) {
    copy_tile(to, tile_of(from, offset), width, height, from.size);
    return;
  }
  auto* positions = reinterpret_cast<index_t*>(to.data);
  const index_t unit = larger(from.size, 1);
  const index_t first = (from.in_memory() ? address_of(from) : from.first) + offset * unit;
  const index_t along = from.strides[0] * unit;
  const index_t down = from.strides[1] * unit;
  for (index_t y = 0; y < height; ++y) {
    for (index_t x = 0; x < width; ++x) {
      *positions++ = first + y * down + x * along;
    }
  }
}

} // namespace lazuli::detail
