// Scans on the device: chooses among CUB and the kernels for many rows, long sums and columns.
#pragma once

#include <lazuli/backend/backends.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/plan/row_nest.hpp>

#ifdef __CUDACC__

#include <lazuli/backend/cuda/cub/cub.hpp>
#include <lazuli/backend/cuda/cub/elements.hpp>
#include <lazuli/backend/cuda/prebuilt/column_scan.hpp>
#include <lazuli/backend/cuda/prebuilt/row_scan.hpp>
#include <lazuli/backend/cuda/prebuilt/sum_scan.hpp>

// g++ takes an empty member of CUB's dispatcher for an uninitialised one.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <cub/device/device_scan.cuh>
#pragma GCC diagnostic pop

#include <new>
#include <type_traits>

namespace lazuli::detail {

template <class Scanner>
concept adds_floats =
    kind_of<typename Scanner::value_type> >= kind::floating && Scanner::op::is_addition;

// Enough rows to fill the device with a block for each, or so short that it does not matter. A
// block would let the error of a long sum grow.
template <class Scanner>
bool takes_whole_rows(const row_nest& nest) {
  return (nest.rows() >= 128 && !adds_floats<Scanner>) || nest.length() <= long_row;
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

    __device__ __forceinline__ T operator()(index_t row, index_t i) const {
      if constexpr (Scanner::exclusive) {
        const T before = access.template read<T>(one_row ? 0 : row, i == 0 ? 0 : i - 1);
        return i == 0 ? scan.initial : before;
      } else {
        return access.template read<T>(one_row ? 0 : row, i);
      }
    }

    __device__ __forceinline__ item operator()(index_t row) const {
      const index_t i = one_row ? row : length.take_from(row);
      return make_item((*this)(row, i), i == 0);
    }
  };

  struct write {
    Access access;
    wide_divisor length;

    __device__ __forceinline__ void operator()(index_t row, index_t i, const T& total) const {
      access.write(one_row ? 0 : row, i, total);
    }

    __device__ __forceinline__ void operator()(index_t row, const item& total) const {
      const index_t i = one_row ? row : length.take_from(row);
      (*this)(row, i, value_of(total));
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

  static void run(const Scanner& scan, const Access& access, const row_nest& nest,
                  const setting& where) {
    const wide_divisor length = make_wide_divisor(nest.length());
    const read from{access, scan, length};
    const write to{access, length};
    if constexpr (!one_row) {
      if (takes_whole_rows<Scanner>(nest)) {
        detail::scan_whole_rows<item>(from, to, merge{scan.merge}, nest.rows(), nest.length());
        return;
      }
    }
    if constexpr (adds_floats<Scanner>) {
      detail::scan_sums<T>(from, to, nest.rows(), nest.length(), where);
    } else if constexpr (check_cub_parameters<read, write, merge>()) {
      detail::call_cub("cub::DeviceScan", where, [&](void* workspace, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveScan(workspace, bytes, detail::reading<item>(from),
                                              detail::writing<item>(to), merge{scan.merge},
                                              count_for_cub<200800>("cub::DeviceScan", nest.size()),
                                              current_stream());
      });
    }
  }
};

template <>
struct scan_backend<device> {
  template <bool Flat, int Rank, class Scanner, class Evaluator>
  static void run(const Scanner& scan, const row_nest& nest, const Evaluator& evaluator,
                  const setting& where) {
    if constexpr (Flat) {
      // The scans are short of registers, and known strides save them a twentieth of their time.
      if (is_contiguous(nest)) {
        run_cub<row_frame<1, 0, 0, true>>(scan, nest, evaluator, where);
      } else {
        run_cub<row_frame<Rank, 0, 0>>(scan, nest, evaluator, where);
      }
    } else if (nest.rows_are_tight()) {
      run_cub<row_frame<1, Rank - 1, 0>>(scan, nest, evaluator, where);
    } else {
      detail::scan_columns<row_frame<1, Rank - 1, 0>>(scan, nest, evaluator, where);
    }
  }

private:
  static bool is_contiguous(const row_nest& nest) {
    bool all = nest.rank == 1;
    for (const operand& each : nest.sources()) {
      all = all && (!each.in_memory() || each.strides[0] == 1);
    }
    return all;
  }

  template <class Frame, class Scanner, class Evaluator>
  static void run_cub(const Scanner& scan, const row_nest& nest, const Evaluator& evaluator,
                      const setting& where) {
    const auto describe = [&] {
      if (!Frame::one_row && takes_whole_rows<Scanner>(nest)) {
        return kernel_step("scan of rows", "there are many rows, so a block takes whole ones",
                           nest);
      }
      return adds_floats<Scanner>
                 ? kernel_step("running sum", "tiles hand on their total in extra precision", nest)
                 : kernel_step("cub::DeviceScan", "CUB reads the expression in one pass", nest);
    };
    detail::take_step(where.report, describe, [&] {
      cub_scan<Scanner, element_access<Frame, Evaluator>>::run(
          scan, {nest, single_elements(nest), evaluator}, nest, where);
    });
  }
};

} // namespace lazuli::detail

#endif
