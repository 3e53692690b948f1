// How the blocks of a generated kernel cover its loops. Whole tiles cover a box, the interior.
// Other blocks take the border around it, with one position for each thread.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/base/portable.hpp>

#include <cstdint>
#include <type_traits>

LAZULI_PORTABLE(
    kernel_grid, namespace lazuli::detail {
      template <bool Wide>
      struct kernel_grid {
        using coordinate = std::conditional_t<Wide, index_t, int>;
        using counter = std::conditional_t<Wide, index_t, std::uint32_t>;

        coordinate extents[max_rank];
        coordinate first[max_rank];   // the corner of the interior
        coordinate covered[max_rank]; // and its extents
        coordinate idle;              // positions before each of its rows that have threads too
        // The border is a slab for each axis, which is outside the interior on that axis and inside
        // it on every later one. These are their sizes.
        counter slabs[max_rank];
        std::conditional_t<Wide, wide_divisor, divisor>
            supertilees[max_rank]; // how many lie along each axis

        // The ends of the rows share sectors with the interior. Their blocks are spread among those
        // of the interior, one in each period, so that they find those sectors in the cache.
        std::uint32_t row_end_blocks;
        std::uint32_t other_border_blocks; // they come first
        divisor period;

        // Changes the number of a block to that among its kind, and tells whether it is of the
        // border.
        LAZULI_INLINE bool sort_block(std::uint32_t& block) const {
          if (block < other_border_blocks) {
            block += row_end_blocks;
            return true;
          }
          block -= other_border_blocks;
          std::uint32_t round = block;
          if (period.take_from(round) == 0 && round < row_end_blocks) {
            block = round;
            return true;
          }
          block -= round < row_end_blocks ? round + 1 : row_end_blocks;
          return false;
        }

        // Finds position number n of the border, if it has that many.
        template <int Rank>
        LAZULI_INLINE bool find_on_border(counter n, coordinate (&at)[Rank]) const {
          int slab = 0;
          LAZULI_UNROLL
          for (int axis = 0; axis < Rank; ++axis) {
            if (slab == axis && n >= slabs[axis]) {
              n -= slabs[axis];
              ++slab;
            }
          }
          if (slab == Rank) {
            return false;
          }
          LAZULI_UNROLL
          for (int axis = 0; axis < Rank; ++axis) {
            const coordinate outer = extents[axis] - (axis == slab ? covered[axis] : 0);
            const auto span = static_cast<counter>(axis > slab ? covered[axis] : outer);
            const auto place = static_cast<coordinate>(axis + 1 < Rank ? n % span : n);
            n /= span;
            at[axis] = axis > slab
                           ? place + first[axis]
                           : place + (axis == slab && place >= first[axis] ? covered[axis] : 0);
          }
          return true;
        }
      };
    })
