// Moves a small two-dimensional tile of a strided operand to and from contiguous memory.
#pragma once

#include <lazuli/base/config.hpp>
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

// A size of 0 stands for `size`; any other lets the compiler turn each memcpy into a move.
template <std::size_t Size>
void copy_sized_tile(strided_tile to, strided_tile from, index_t width, index_t height,
                     index_t size) {
  for (index_t y = 0; y < height; ++y) {
    for (index_t x = 0; x < width; ++x) {
      std::memcpy(to.data + y * to.down + x * to.along, from.data + y * from.down + x * from.along,
                  Size == 0 ? static_cast<std::size_t>(size) : Size);
    }
  }
}

LAZULI_OUT_OF_LINE void copy_tile(strided_tile to, strided_tile from, index_t width, index_t height,
                                  index_t size) {
  auto* copy = copy_sized_tile<0>;
  switch (size) {
  case 1: copy = copy_sized_tile<1>; break;
  case 2: copy = copy_sized_tile<2>; break;
  case 4: copy = copy_sized_tile<4>; break;
  case 8: copy = copy_sized_tile<8>; break;
  default: break;
  }
  copy(to, from, width, height, size);
}

inline strided_tile tile_of(const operand& of, index_t offset, int along = 0) {
  return {of.data + offset * of.size, of.strides[along] * of.size, of.strides[along + 1] * of.size};
}

// Any other operand is staged as positions, or as addresses.
inline bool has_values(const operand& of) { return of.in_memory() && !of.roams(); }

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
