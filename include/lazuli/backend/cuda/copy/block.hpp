// A copy of one block of bytes, such as an item or the values of a new array. It needs no planning,
// and a file that makes no other copy is spared the time to compile the planner.
#pragma once

#include <lazuli/backend/cuda/copy/ends.hpp>
#include <lazuli/backend/cuda/copy/memcpy.hpp>
#include <lazuli/backend/cuda/copy/ring.hpp>
#include <lazuli/backend/host/threads.hpp>
#include <lazuli/plan/copy/route.hpp>
#include <lazuli/runtime/tracing.hpp>

#include <cstddef>
#include <cstring>

namespace lazuli::detail {

struct block_end {
  std::byte* data;
  buffer* storage;
  copy_end where;
};

inline pitched_copy one_row(std::byte* to, std::byte* from, index_t bytes) {
  return {1, bytes, 1, 1, {to, bytes, 1}, {from, bytes, 1}};
}

[[gnu::cold]] inline void copy_block_staged(std::byte* to, std::byte* from, index_t bytes,
                                            bool upload) {
  const index_t most = chunk_bytes_for(bytes);
  const auto chunk = [&](index_t number, std::byte* slot, bool into_slot) {
    const index_t first = number * most;
    return one_row(into_slot ? slot : to + first, into_slot ? from + first : slot,
                   smaller(most, bytes - first));
  };
  detail::through_ring(
      divide_up(bytes, most), most, upload,
      [&](index_t number, std::byte* slot) {
        const pitched_copy row = chunk(number, slot, upload);
        run_on_threads(row.width, threads_to_copy(row.width), [&](index_t first, index_t last) {
          std::memcpy(row.to.data + first, row.from.data + first, as_size(last - first));
        });
      },
      [&](index_t number, std::byte* slot) { return chunk(number, slot, !upload); });
}

// One end at least is on a device, and no two devices take part. The blocks do not overlap.
[[gnu::cold]] LAZULI_OUT_OF_LINE void copy_block(const block_end& to, const block_end& from,
                                                 index_t bytes) {
  if (bytes == 0) {
    return;
  }
  const bool upload = to.where.on_device;
  const device_scope scope((upload ? to : from).where.device_id);
  const traced range(copy_range);
  const block_end& other = upload ? from : to;
  const bool pageable = !other.where.on_device && !is_pinned(other.data);
  const ordered_end source(from.storage, from.where, !pageable, {});
  const ordered_end target(to.storage, to.where, !pageable, {});
  source.begin(intent::read);
  target.begin(intent::write);
  if (pageable && is_worth_staging(bytes, threads_to_copy(bytes))) {
    copy_block_staged(to.data, from.data, bytes, upload);
  } else {
    queue_memcpy(one_row(to.data, from.data, bytes));
  }
  source.end();
  target.end();
}

} // namespace lazuli::detail
