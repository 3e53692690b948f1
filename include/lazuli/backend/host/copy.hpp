// Copies bytes between two layouts in host memory. Unlike an assignment it needs no element type,
// and so is compiled once.
#pragma once

#include <lazuli/backend/host/staging.hpp>
#include <lazuli/backend/host/threads.hpp>
#include <lazuli/plan/copy/pitched.hpp>

#include <cstddef>
#include <cstring>

namespace lazuli::detail {

// Copies items [first, last) of the loops from axis `inner` on. An item has `size` bytes.
[[gnu::cold, LAZULI_ONE_COPY]] inline void copy_items(const operand_pair& pair, int inner,
                                                      index_t size, index_t first, index_t last) {
  const loop_nest& nest = pair.nest;
  const auto tile_at = [&](const operand& of) {
    return tile_of(of, offset_in(nest, of, inner, nest.rank, first), inner);
  };
  while (first < last) {
    const index_t count = smaller(last - first, nest.extents[inner] - first % nest.extents[inner]);
    const strided_tile out = tile_at(pair.to());
    const strided_tile in = tile_at(pair.from());
    if (out.along == size && in.along == size) {
      std::memcpy(out.data, in.data, static_cast<std::size_t>(count * size));
    } else {
      copy_tile(out, in, count, 1, size);
    }
    first += count;
  }
}

// The two may not overlap.
[[gnu::cold, LAZULI_ONE_COPY]] inline void copy_on_host(const loop_nest& loops, const operand& to,
                                                        const operand& from) {
  // Finding a place takes as long as copying this much, so a shorter row counts as one item.
  constexpr index_t short_row = 4096;
  const operand_pair pair(loops, to, from);
  const index_t row = pair.nest.extents[0];
  const bool by_rows =
      pair.nest.rank > 1 && pair.has_contiguous_rows() && row * to.size < short_row;
  const index_t elements = by_rows ? row : 1;
  run_on_threads(pair.nest.size() / elements, threads_to_copy(pair.nest.size() * to.size),
                 [&](index_t first, index_t last) {
                   copy_items(pair, by_rows ? 1 : 0, elements * to.size, first, last);
                 });
}

} // namespace lazuli::detail
