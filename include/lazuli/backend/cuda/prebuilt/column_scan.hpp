// Scans rows that are interleaved in memory: a thread walks down each. If there are too few to fill
// the device they are cut into parts, whose totals are found and scanned first.
#pragma once

#include <lazuli/backend/cuda/cub/elements.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/expr/scan.hpp>
#include <lazuli/plan/prebuilt/sweep_schedule.hpp>

#include <new>

namespace lazuli::detail {

template <class Scanner, class Access>
struct column_scan_parameters {
  using T = typename Scanner::value_type;
  static constexpr int in_flight = sizeof(T) <= 8 ? 8 : 1;

  Access access;
  Scanner scan;
  wide_divisor rows;
  T* totals; // by part and then by row
  bool only_totals;
};

template <class Parameters>
__global__ void __launch_bounds__(block_threads)
    column_scan_kernel(const __grid_constant__ Parameters with) {
  using T = typename Parameters::T;
  using scanner_type = decltype(Parameters::scan);
  wait_for_earlier_kernels();
  const auto& frame = with.access.frame;
  const auto& scan = with.scan;
  const index_t thread = (frame.first_block + blockIdx.x) * block_threads + threadIdx.x;
  index_t part = thread;
  const index_t row = with.rows.take_from(part);
  const index_t end = ::min((part + 1) * frame.span, frame.along.count);
  if (part * frame.span >= end) {
    return;
  }

  running<device_calls, typename scanner_type::op, T> so_far{};
  bool started = false;
  const auto take = [&](const T& value) {
    started ? so_far.add(scan.merge, value) : so_far.start(value);
    started = true;
  };
  if constexpr (scanner_type::exclusive) {
    if (!with.only_totals) {
      take(scan.initial);
    }
  }
  if (!with.only_totals && part > 0) {
    take(with.totals[thread - frame.across.count]);
  }
#pragma unroll 1
  for (index_t cell = part * frame.span; cell < end; ++cell) {
    const auto tile = with.access.template tile_at<Parameters::in_flight>(row, cell);
    const auto values = with.access.template read<T>(tile);
    auto results = values;
#pragma unroll
    for (int k = 0; k < Parameters::in_flight; ++k) {
      const T before = so_far.total();
      if (tile.has_along(k)) {
        take(values[k]);
      }
      results.set(k, scanner_type::exclusive ? before : so_far.total());
    }
    so_far.settle();
    if (!with.only_totals) {
      tile.store(1, results);
    }
  }
  if (with.only_totals) {
    ::new (with.totals + thread) T(so_far.total());
  }
}

// Takes a nest whose entry 1 is the destination.
template <class Frame, class Scanner, class Evaluator>
// NOLINTNEXTLINE(misc-no-recursion): each level has a small fraction of the elements
void scan_columns(const Scanner& scan, const row_nest& nest, const Evaluator& evaluator,
                  const setting& where) {
  using T = typename Scanner::value_type;
  using parameters = column_scan_parameters<Scanner, element_access<Frame, Evaluator>>;
  row_tiling how = tile_with(nest, {1, parameters::in_flight, false});
  how.along.spacing = 1;
  const index_t cells = cell_count(nest, how.along);
  // Parts cost a second read, so they must bring many more threads.
  const index_t wanted = smaller(fewest_threads / nest.rows(), cells / steps_per_launch);
  how.span = wanted < 8 ? cells : divide_up(cells, wanted);
  const index_t parts = divide_up(cells, how.span);

  const index_t threads = parts * nest.rows();
  const scratch totals(where, parts == 1 ? 0 : threads * index_t{sizeof(T)});
  const auto launch = [&](bool only_totals, const char* reason) {
    detail::take_kernel_step(where.report, "scan of columns", reason, nest, [&] {
      parameters with{{nest, how, evaluator},
                      scan,
                      make_wide_divisor(nest.rows()),
                      reinterpret_cast<T*>(totals.data()),
                      only_totals};
      detail::launch_many<column_scan_kernel<parameters>>(divide_up(threads, block_threads), {},
                                                          with, with.access.frame.first_block);
    });
  };
  if (parts > 1) {
    launch(true, "there are too few columns to fill the device, so parts are totalled first");
    operand array{};
    array.data = totals.data();
    array.size = sizeof(T);
    array.strides[0] = nest.rows();
    array.strides[1] = 1;
    array.use = role::read;
    operand table[] = {array, array, array};
    table[0].use = role::unused;
    table[1].use = role::written;
    const scanner<T, typename Scanner::op, false> inclusive{scan.merge, {}};
    detail::scan_columns<row_frame<1, 1, 0>>(
        inclusive, {make_nest(shape{nest.rows(), parts}, {table, table + 3}), 1},
        leaf_evaluator<T>{}, where);
  }
  launch(false, "neighbours in memory are in different rows, so a thread walks down each");
}

} // namespace lazuli::detail
