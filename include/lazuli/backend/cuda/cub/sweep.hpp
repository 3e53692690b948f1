// Hands a sweep over a whole array, or over long rows, to CUB. CUB loads packets only from plain
// pointers, so each item that it reads is a whole tile, which the iterator has already merged.
#pragma once

#include <lazuli/backend/cuda/cub/cub.hpp>
#include <lazuli/backend/cuda/prebuilt/counting_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/row_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/sweep_totals.hpp>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include <utility>

namespace lazuli::detail {

template <class Parameters, int Lanes, int Runs>
class cub_sweep {
  using root = typename Parameters::evaluator_type;
  using frame = typename Parameters::frame_type;
  using tile = row_tile<frame, Lanes, Runs, false>;

public:
  // CUB unrolls its loop over 64 bytes of items, and so over just one that is more than half that.
  // The padding is never used, and spares the compiler many copies of the expression.
  struct item {
    sweep_totals<root, 1> totals;
    int padding[sizeof(totals) > 32 ? 1 : 9 - sizeof(totals) / 4];
  };

  // The items of segment s start at s << bits, so that no division is needed to find s.
  struct segments {
    int bits;
    index_t span;
    wide_divisor splits;

    // Returns the row and leaves the part.
    __device__ __forceinline__ index_t row_of(index_t segment, index_t& part) const {
      part = frame::one_row ? 0 : splits.take_from(segment);
      return frame::one_row ? 0 : segment;
    }
  };

  struct bound {
    int bits;
    index_t offset;

    LAZULI_INLINE index_t operator()(index_t segment) const { return (segment << bits) + offset; }
  };

  struct read {
    Parameters with;
    segments cut;

    __device__ __forceinline__ item operator()(index_t i) const {
      index_t part = 0;
      tile place(with.frame, with.operands);
      place.template move_across<false>(cut.row_of(i >> cut.bits, part));
      place.template move_along<!frame::one_row>(
          frame::one_row ? i : part * cut.span + (i & ((index_t{1} << cut.bits) - 1)));
      item result{};
      result.totals.start(with.evaluator);
      if (place.in_row()) {
        result.totals.template add<false>(with.evaluator, place);
      }
      return result;
    }
  };

  template <class Tile>
  struct read_counting {
    Parameters with;
    index_t length;

    __device__ __forceinline__ item operator()(index_t i) const {
      item result{};
      result.totals.start(with.evaluator);
      result.totals.add_sources(with.evaluator, Tile(with.operands, i, length));
      return result;
    }
  };

  struct merge {
    root evaluator;

    __device__ __forceinline__ item operator()(const item& a, const item& b) const {
      item result{a.totals, {}};
      result.totals.add(evaluator, b.totals);
      return result;
    }
  };

  struct write {
    Parameters with;
    segments cut;

    __device__ __forceinline__ void operator()(index_t segment, item result) const {
      index_t part = 0;
      tile place(with.frame, with.operands);
      place.template move_across<false>(cut.row_of(segment, part));
      place.move_to_part(part);
      result.totals.finish(with.evaluator, place, one_thread{});
    }
  };

  static void run(const Parameters& with, const row_nest& nest, const row_tiling& how,
                  const setting& where) {
    check_cub_parameters<read, write, merge, item>();
    const segments cut{bits_for(how.span + 1), how.span, make_wide_divisor(how.splits)};
    const auto in = detail::reading<item>(read{with, cut});
    if constexpr (root::facts.unportable > 0 && only_draws(each_reduction<root>{})) {
      // More runs spread the cost of an item, if the expression leaves registers for them.
      constexpr int runs = root::facts.reductions == 1 && root::facts.cost <= 6 * costly ? 8 : 4;
      const auto count_in = [&]<class Counter>(Counter /*type*/) {
        using counting = counting_tile<typename frame::entry, Lanes, runs, Counter>;
        reduce_all(detail::reading<item>(read_counting<counting>{with, nest.size()}),
                   divide_up(nest.size(), counting::size), with, where);
      };
      if (counts_up(nest, Lanes * runs)) {
        // Words of the generator's counter that are known to be 0 spare it a tenth of its work.
        stays_below(nest, index_t{Lanes} << 32) ? count_in(std::uint32_t{})
                                                : count_in(std::uint64_t{});
        return;
      }
    }
    if constexpr (frame::one_row) {
      reduce_all(in, how.span, with, where);
    } else {
      detail::call_cub(
          "cub::DeviceSegmentedReduce", where, [&](void* workspace, std::size_t& bytes) {
            return cub::DeviceSegmentedReduce::Reduce(
                workspace, bytes, in, detail::writing<item>(write{with, cut}),
                count_for_cub<300100>("cub::DeviceSegmentedReduce", nest.rows() * how.splits),
                detail::reading<index_t>(bound{cut.bits, 0}),
                detail::reading<index_t>(bound{cut.bits, how.span}), merge{with.evaluator},
                identity(with), current_stream());
          });
    }
  }

private:
  template <int... N>
  static constexpr bool only_draws(std::integer_sequence<int, N...> /*each*/) {
    const auto all_drawn = [](const tree_facts& of) {
      return of.draws > 0 && of.draws == of.operands;
    };
    return frame::one_row && (all_drawn(reduction_t<N, root>::source::facts) && ...);
  }

  static item identity(const Parameters& with) {
    item made{};
    made.totals.start(with.evaluator);
    return made;
  }

  template <class Items>
  static void reduce_all(const Items& in, index_t count, const Parameters& with,
                         const setting& where) {
    detail::call_cub("cub::DeviceReduce", where, [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceReduce::Reduce(workspace, bytes, in, detail::writing<item>(write{with, {}}),
                                       count, merge{with.evaluator}, identity(with),
                                       current_stream());
    });
  }
};

} // namespace lazuli::detail
