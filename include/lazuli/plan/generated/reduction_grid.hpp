// The sizes that a generated kernel with reductions or scans is told when it is launched.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/base/portable.hpp>

#include <cstdint>
#include <type_traits>

LAZULI_PORTABLE(
    reduction_grid, namespace lazuli::detail {
      // The workspace starts with a ticket for each group of rows that is split among blocks.
      inline constexpr int max_tickets = 4096;

      // At least as many as the blocks of a scan publish for one group of rows, on all levels.
      LAZULI_INLINE index_t totals_published(index_t splits, index_t lanes) {
        return splits + splits / (lanes - 1);
      }

      template <bool Wide>
      struct reduction_grid {
        using coordinate = std::conditional_t<Wide, index_t, int>;
        using counter = std::conditional_t<Wide, index_t, std::uint32_t>;

        std::uint32_t* workspace;
        coordinate rows;   // places across the reduced axes, each with all its repeats
        coordinate length; // tiles along them
        coordinate splits; // how many blocks share a row
        divisor blocks_across;
        coordinate last[max_rank]; // where the last tile on each axis starts
        std::conditional_t<Wide, wide_divisor, divisor> places[max_rank];
      };
    })
