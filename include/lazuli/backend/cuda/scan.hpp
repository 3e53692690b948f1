// Scans on the device. CUB takes rows that are contiguous; columns have a kernel of their own.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/plan/fold_nest.hpp>

#ifdef __CUDACC__

#include <lazuli/backend/cuda/column_scan.hpp>
#include <lazuli/backend/cuda/cub.hpp>
#include <lazuli/backend/cuda/elements.hpp>
#include <lazuli/backend/cuda/row_scan.hpp>

// g++ takes an empty member of CUB's dispatcher for an uninitialised one.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <cub/device/device_scan.cuh>
#pragma GCC diagnostic pop

#include <cuda/std/functional>

#include <concepts>
#include <new>
#include <type_traits>

namespace lazuli::detail {

// Enough to fill the device with a block for each, or short enough that it does not matter.
inline bool has_many_rows(const fold_nest& nest) {
  return nest.rows() >= 128 || nest.length() <= long_row;
}

// All rows go to CUB as one sequence, in which an item knows whether it starts a row. An exclusive
// scan is an inclusive one of rows that are moved back a place behind the initial value.
template <class Scanner, class Access>
struct cub_scan {
  using T = typename Scanner::value_type;
  static constexpr bool one_row = decltype(Access::frame)::one_row;

  struct flagged {
    uninitialized<T> held;
    int starts_row;
  };

  static constexpr bool plain = one_row && number<T>;
  using item = std::conditional_t<plain, T, flagged>;

  __device__ __forceinline__ static item make_item(const T& value, bool starts_row) {
    if constexpr (plain) {
      return value;
    } else {
      flagged result{{}, int{starts_row}};
      ::new (&result.held.value) T(value);
      return result;
    }
  }

  __device__ __forceinline__ static T value_of(const item& from) {
    if constexpr (plain) {
      return from;
    } else {
      return from.held.value;
    }
  }

  struct read {
    Access access;
    Scanner scan;
    wide_divisor length;

    __device__ __forceinline__ item operator()(index_t row) const {
      const index_t i = one_row ? row : length.take_from(row);
      if constexpr (Scanner::exclusive) {
        const T before = access.template read<T>(one_row ? 0 : row, i == 0 ? 0 : i - 1);
        return make_item(i == 0 ? scan.initial : before, i == 0);
      } else {
        return make_item(access.template read<T>(one_row ? 0 : row, i), i == 0);
      }
    }
  };

  struct write {
    Access access;
    wide_divisor length;

    __device__ __forceinline__ void operator()(index_t row, const item& total) const {
      const index_t i = one_row ? row : length.take_from(row);
      access.write(one_row ? 0 : row, i, value_of(total));
    }
  };

  struct merge {
    typename Scanner::op op;

    __device__ __forceinline__ item operator()(const item& a, const item& b) const {
      if constexpr (plain) {
        return merged<device_calls>(op, a, b);
      } else {
        return b.starts_row != 0 ? b
                                 : make_item(merged<device_calls>(op, value_of(a), value_of(b)),
                                             a.starts_row != 0);
      }
    }
  };

  // CUB has tunings for its own addition.
  static auto op_for(const Scanner& scan) {
    if constexpr (plain && std::floating_point<T> && requires { Scanner::op::is_addition; }) {
      return cuda::std::plus<>{};
    } else {
      return merge{scan.merge};
    }
  }

  static void run(const Scanner& scan, const Access& access, const fold_nest& nest,
                  const setting& where) {
    const wide_divisor length(nest.length());
    if constexpr (!one_row) {
      if (has_many_rows(nest)) {
        detail::scan_whole_rows<item>(read{access, scan, length}, write{access, length},
                                      op_for(scan), nest.rows(), nest.length());
        return;
      }
    }
    detail::call_cub("cub::DeviceScan", where, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveScan(workspace, bytes,
                                            detail::reading<item>(read{access, scan, length}),
                                            detail::writing<item>(write{access, length}),
                                            op_for(scan), nest.size(), current_stream());
    });
  }
};

template <>
struct scan_backend<device> {
  template <bool Flat, int Rank, class Scanner, class Evaluator>
  static void run(const Scanner& scan, const fold_nest& nest, const Evaluator& evaluator,
                  const setting& where) {
    if constexpr (Flat) {
      // CUB's scan is short of registers, and strides that it knows save it a twentieth of its
      // time.
      if (is_contiguous(nest)) {
        run_cub<fold_frame<1, 0, 0, true>>(scan, nest, evaluator, where);
      } else {
        run_cub<fold_frame<Rank, 0, 0>>(scan, nest, evaluator, where);
      }
    } else if (nest.rows_are_tight()) {
      run_cub<fold_frame<1, Rank - 1, 0>>(scan, nest, evaluator, where);
    } else {
      detail::scan_columns<fold_frame<1, Rank - 1, 0>>(scan, nest, evaluator, where);
    }
  }

private:
  static bool is_contiguous(const fold_nest& nest) {
    bool all = nest.rank == 1;
    for (const operand& each : nest.sources()) {
      all = all && (!each.in_memory() || each.strides[0] == 1);
    }
    return all;
  }

  template <class Frame, class Scanner, class Evaluator>
  static void run_cub(const Scanner& scan, const fold_nest& nest, const Evaluator& evaluator,
                      const setting& where) {
    if (where.report != nullptr && !Frame::one_row && has_many_rows(nest)) {
      note_kernel(*where.report, "scan of rows", "there are many rows, so a block takes whole ones",
                  nest);
    } else if (where.report != nullptr) {
      note_kernel(*where.report, "cub::DeviceScan", "CUB reads the expression in one pass", nest);
    } else {
      cub_scan<Scanner, element_access<Frame, Evaluator>>::run(
          scan, {nest, single_elements(nest), evaluator}, nest, where);
    }
  }
};

} // namespace lazuli::detail

#endif
