// The prebuilt kernels of a statement with reductions. One that could have generated kernels
// compiles only those of a plain sweep.
#pragma once

#include <lazuli/backend/cuda/cub/sweep.hpp>
#include <lazuli/backend/cuda/prebuilt/row_kernel.hpp>
#include <lazuli/backend/cuda/prebuilt/sweep_kernel.hpp>
#include <lazuli/plan/prebuilt/partials.hpp>
#include <lazuli/plan/prebuilt/sweep_schedule.hpp>

#include <concepts>
#include <utility>

namespace lazuli::detail {

// What the kernels of a statement are compiled for: the most that any of its reductions needs.
template <class Root, class Each = each_reduction<Root>>
struct reduction_needs;

template <class Root, int... N>
struct reduction_needs<Root, std::integer_sequence<int, N...>> {
  static constexpr int along = most(reduction_t<N, Root>::reduced...);
  static constexpr int across = most(reduction_t<N, Root>::kept...);
  static constexpr int state_size = most(sizeof(typename reduction_t<N, Root>::state)...);
  static constexpr element_sizes read = (reduction_t<N, Root>::source::facts.sizes | ...);

  // Fewer packets of each of several operands keep as many bytes in flight.
  static constexpr int packets = most(reduction_t<N, Root>::source::facts.operands...) > 2 ? 2 : 4;
};

template <auto Kernel, class Parameters>
void launch_on_rows(Parameters with, const row_nest& nest, const row_tiling& how,
                    index_t state_size) {
  detail::launch_many<Kernel>(
      blocks_across(nest, how) * how.splits,
      {static_cast<unsigned>(how.threads), shared_bytes_for(how, state_size)}, with,
      with.frame.first_block);
}

template <class Root>
struct prebuilt_reductions {
  static void run_sweep(const reducing& work, row_nest& nest) {
    using needs = reduction_needs<Root>;
    using parameters =
        row_parameters<row_frame<needs::along, needs::across, Root::facts.depth - 1>, Root>;
    static constexpr row_tile_shape wide = wide_tile(needs::read, needs::packets);
    static constexpr row_tile_shape square = square_tile(needs::read);
    const auto& root = *static_cast<const Root*>(work.evaluate.evaluator);
    plan* report = work.where.report;
    detail::mark_common_subtrees_of_sweep(root, nest.operands.first, each_reduction<Root>{});

    [[maybe_unused]] const auto with_cub = [&](const auto& how, const char* method,
                                               const char* reason) {
      detail::take_kernel_step(report, method, reason, nest, [&] {
        cub_sweep<parameters, wide.lanes, wide.runs>::run({nest, how, root}, nest, how, work.where);
      });
    };
    if constexpr (needs::across == 0) {
      with_cub(tile_for_cub(nest, wide, false), "cub::DeviceReduce",
               "there is one result, and CUB reads the expression a tile at a time");
    } else {
      const auto with_steps = [&](const row_tiling& how) {
        detail::take_kernel_step(report, how.method, how.reason, nest, [&] {
          detail::launch_on_rows<sweep_kernel<square.lanes, parameters>>(
              parameters(nest, how, root), nest, how, needs::state_size);
        });
      };
      const bool long_rows = Root::facts.unportable > 0 && suits_cub(nest);
      const row_tiling how =
          long_rows ? tile_for_cub(nest, wide, true) : tile_for_steps(nest, square, true);
      const partial_results partials(work, nest, how.splits);
      if (!long_rows) {
        with_steps(how);
      } else if constexpr (Root::facts.unportable > 0) {
        with_cub(how, "cub::DeviceSegmentedReduce",
                 "the rows are long, and CUB reads the expression a tile at a time");
      }
      if (how.splits > 1) {
        nest = partials.merging(nest);
        row_tiling rest = tile_for_steps(nest, square, false);
        rest.method = "reduction of partial results";
        rest.reason = "there are too few rows to fill the device, so each was cut into parts";
        with_steps(rest);
      }
    }
  }

  static bool run_by_rows(const reducing& work, row_nest& nest) {
    const auto& root = *static_cast<const Root*>(work.evaluate.evaluator);
    if constexpr (!std::same_as<unchecked_slots_t<Root>, type_list<>>) {
      if (detail::may_go_unchecked(root, nest.sources().first)) {
        return launch_rows<true>(root, nest, work.where.report);
      }
    }
    return launch_rows<false>(root, nest, work.where.report);
  }

private:
  template <bool Unchecked>
  static bool launch_rows(const Root& root, const row_nest& nest, plan* report) {
    using needs = reduction_needs<Root>;
    using first = reduction_t<0, Root>;
    using parameters = row_parameters<row_frame<first::reduced, first::kept, 0>, Root>;
    // A thread has the registers for twice as much of one array. Two blocks with long rows then
    // share a multiprocessor, so that one loads while the other computes.
    static constexpr row_tile_shape wide =
        wide_tile(needs::read, Unchecked && arrays_read<Root>() == 1 ? 8 : 4);
    static constexpr row_tile_shape square = square_tile(needs::read);
    row_tiling how{};
    if (!tile_whole_rows(nest, first::kept > 0 ? &square : nullptr, wide, how)) {
      return false;
    }
    if constexpr (!Unchecked) {
      detail::mark_common_subtrees(root, nest.sources().first);
    }
    detail::take_kernel_step(report, how.method, how.reason, nest, [&] {
      if (!how.tile.square) {
        detail::launch_on_rows<row_kernel<wide.lanes, wide.runs, false, Unchecked, parameters>>(
            parameters(nest, how, root), nest, how, needs::state_size);
      } else if constexpr (first::kept > 0) {
        detail::launch_on_rows<row_kernel<square.lanes, square.runs, true, Unchecked, parameters>>(
            parameters(nest, how, root), nest, how, needs::state_size);
      }
    });
    return true;
  }
};

} // namespace lazuli::detail
