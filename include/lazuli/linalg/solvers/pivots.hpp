// The order of the rows that LAPACK's pivots stand for. Those are swaps, to be made in turn: step i
// swaps row i with row `pivots[i] - 1`, which is not above it.
#pragma once

#include <lazuli/linalg/solvers/matrices.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/range.hpp>
#include <lazuli/ops/take.hpp>

namespace lazuli::detail {

// For each place, the row that ends up there. There is a pivot for every row.
template <class Space>
array<int, 2, Space> order_of_rows(const array<int, 2, Space>& pivots) {
  const auto step = lazuli::arange<int>(pivots.shape(1));
  // The last step before each that has put a row at this place, or else -1.
  const auto last_filled = [&](const auto& place) {
    return lazuli::max(
        lazuli::where(pivots(_, newaxis) - 1 == place(ellipsis, newaxis) && step < step(_, newaxis),
                      step, -1),
        2);
  };
  // Step i moves on the row that is then at place i. An earlier step may have put it there, and so
  // on back to the place where it began. Each turn doubles the length of the chains that are
  // followed.
  array<int, 2, Space> origin = lazuli::where(last_filled(step) < 0, step, last_filled(step));
  array<int, 2, Space> further(origin.shape());
  for (index_t followed = 1; followed < pivots.shape(1) - 1; followed *= 2) {
    further = lazuli::take_along_axis(origin, origin);
    swap(origin, further);
  }
  further = last_filled(pivots - 1);
  return lazuli::where(further < 0, pivots - 1, lazuli::take_along_axis(origin, further));
}

} // namespace lazuli::detail
