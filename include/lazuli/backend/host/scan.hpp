// Scans an array on the host, in place.
#pragma once

#include <lazuli/backend/host/backend.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <new>
#include <vector>

namespace lazuli::detail {

// A row that is being scanned.
template <class Scanner>
class row_scan {
  using T = typename Scanner::value_type;

public:
  row_scan(const Scanner& scan, T* first) : first_(first) {
    if constexpr (Scanner::exclusive) {
      so_far_.start(scan.initial);
    } else {
      so_far_.start(*first);
    }
  }

  void take(const Scanner& scan, index_t offset) {
    const T before = so_far_.total();
    so_far_.add(scan.merge, first_[offset]);
    ::new (first_ + offset) T(Scanner::exclusive ? before : so_far_.total());
  }

  void settle() { so_far_.settle(); }

private:
  T* first_;
  running<host_calls, typename Scanner::op, T> so_far_;
};

template <class Scanner, class Rows>
void scan_side_by_side(const Scanner& scan, Rows& rows, index_t length, index_t stride) {
  for (index_t i = Scanner::exclusive ? 0 : 1; i < length;) {
    for (const index_t end = smaller(i + settle_period, length); i < end; ++i) {
      for (auto& row : rows) {
        row.take(scan, i * stride);
      }
    }
    for (auto& row : rows) {
      row.settle();
    }
  }
}

// Takes a nest whose entry 1 is the array, and so has at most one axis along the rows.
template <class Scanner>
void scan_in_place(const Scanner& scan, const row_nest& nest, plan* report) {
  const int threads = static_cast<int>(smaller(threads_for(nest.size()), nest.rows()));
  const operand& array = nest.operands.first[1];
  auto* data = reinterpret_cast<typename Scanner::value_type*>(array.data);
  const index_t length = nest.length();
  const index_t stride = array.strides[0];
  const auto row = [&](index_t number) {
    return row_scan<Scanner>(scan, data + offset_in(nest, array, nest.reduced, nest.rank, number));
  };
  // Rows that are interleaved advance together, so that cache lines are used whole.
  constexpr index_t batch = 256;
  const auto scan_rows = [&](index_t first, index_t last) {
    for (; nest.rows_are_tight() && first < last; ++first) {
      row_scan<Scanner> alone[] = {row(first)}; // which stays in registers
      detail::scan_side_by_side(scan, alone, length, stride);
    }
    for (std::vector<row_scan<Scanner>> rows; first < last; rows.clear()) {
      while (first < last && std::ssize(rows) < batch) {
        rows.push_back(row(first++));
      }
      detail::scan_side_by_side(scan, rows, length, stride);
    }
  };
  detail::take_kernel_step(report, host_method(threads), "the rows are scanned where they lie",
                           nest, [&] { run_on_threads(nest.rows(), threads, scan_rows); });
}

} // namespace lazuli::detail
