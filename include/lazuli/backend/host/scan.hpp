// Scans an array on the host, in place.
#pragma once

#include <lazuli/backend/host/backend.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/plan/fold_nest.hpp>

#include <new>
#include <vector>

namespace lazuli::detail {

// The offset of a position that is counted through axes [first, last).
inline index_t offset_in(const loop_nest& nest, const operand& of, int first, int last,
                         index_t position) {
  index_t offset = 0;
  for (; first < last; position /= nest.extents[first++]) {
    offset += position % nest.extents[first] * of.strides[first];
  }
  return offset;
}

// Takes a nest whose entry 1 is the array. Its scanned axes have merged into one, since it has one
// stride along each row.
template <class Scanner>
void scan_in_place(const Scanner& scan, const fold_nest& nest, plan* report) {
  using T = typename Scanner::value_type;
  const int threads = static_cast<int>(smaller(threads_for(nest.size()), nest.rows()));
  if (report != nullptr) {
    note_kernel(*report, host_method(threads), "the rows are scanned where they lie", nest);
    return;
  }
  const operand& array = nest.operands.first[1];
  const index_t stride = nest.reduced == 0 ? 0 : array.strides[0];
  // Rows that are interleaved advance together, so that cache lines are used whole.
  const index_t batch = nest.rows_are_tight() ? 1 : 256;
  run_on_threads(nest.rows(), threads, [&](index_t first, index_t last) {
    struct row {
      T* next;
      running<host_calls, typename Scanner::op, T> so_far;
    };
    std::vector<row> rows;
    for (; first < last; first += batch) {
      rows.clear();
      for (index_t i = first; i < smaller(first + batch, last); ++i) {
        rows.push_back({reinterpret_cast<T*>(array.data) +
                            offset_in(nest, array, nest.reduced, nest.rank, i), {}});
        rows.back().so_far.start(scan.exclusive ? scan.initial.value : *rows.back().next);
      }
      for (index_t i = scan.exclusive ? 0 : 1, length = nest.length(); i < length; ++i) {
        for (row& each : rows) {
          const T before = each.so_far.total();
          each.so_far.add(scan.merge, each.next[i * stride]);
          ::new (each.next + i * stride) T(scan.exclusive ? before : each.so_far.total());
        }
      }
    }
  });
}

} // namespace lazuli::detail
