// Which rank owns which block, and what neighbours owe each other. There is no MPI here.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/interop/mpi/box.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <vector>

namespace lazuli::detail {

// Ranks lie on a grid in C order, as in a Cartesian communicator.
template <int Rank>
struct partition {
  using box = mpi::box<Rank>;

  shape<Rank> whole;
  shape<Rank> ranks;
  shape<Rank> ghosts;
  std::array<bool, static_cast<std::size_t>(Rank)> periodic;

  void check() const {
    check_shape(whole);
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t least = whole[axis] / ranks[axis];
      if (ghosts[axis] < 0) {
        fail<shape_error>({"the ghost widths ", ghosts, " have a negative one"});
      }
      if (ghosts[axis] > least && (ranks[axis] > 1 || wraps(axis))) {
        fail<shape_error>({"shape ", whole, " on a grid of ", ranks, " has a block of extent ",
                           least, " on axis ", axis, ", too few to fill ", ghosts[axis],
                           " ghosts"});
      }
    }
  }

  [[nodiscard]] mpi::point<Rank> place_of(index_t rank) const {
    mpi::point<Rank> place;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      place[axis] = rank % ranks[axis];
      rank /= ranks[axis];
    }
    return place;
  }

  // Where an extent does not divide, the first ranks have one element more.
  [[nodiscard]] box block_of(int rank) const {
    const mpi::point<Rank> place = place_of(rank);
    box block;
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t least = whole[axis] / ranks[axis];
      const index_t spare = whole[axis] % ranks[axis];
      block.start[axis] = place[axis] * least + smaller(place[axis], spare);
      block.shape[axis] = least + (place[axis] < spare ? 1 : 0);
    }
    return block;
  }

  [[nodiscard]] box padded_block_of(int rank) const {
    box block = block_of(rank);
    for (int axis = 0; axis < Rank; ++axis) {
      block.start[axis] -= ghosts[axis];
      block.shape[axis] += 2 * ghosts[axis];
    }
    return block;
  }

  // The part of a block that is out of reach of the ghosts which an exchange fills.
  [[nodiscard]] box inner_of(int rank) const {
    box inner = block_of(rank);
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t before = smaller(filled(rank, axis, -1), inner.shape[axis]);
      inner.start[axis] += before;
      inner.shape[axis] = larger(inner.shape[axis] - before - filled(rank, axis, 1), 0);
    }
    return inner;
  }

  // The rest of the block.
  [[nodiscard]] std::vector<box> edges_of(int rank) const {
    const box inner = inner_of(rank);
    box rest = block_of(rank);
    std::vector<box> edges;
    for (int axis = 0; axis < Rank; ++axis) {
      box before = rest;
      before.shape[axis] = inner.start[axis] - rest.start[axis];
      box after = rest;
      after.start[axis] = inner.start[axis] + inner.shape[axis];
      after.shape[axis] -= before.shape[axis] + inner.shape[axis];
      for (const box& edge : {before, after}) {
        if (edge.size() > 0) {
          edges.push_back(edge);
        }
      }
      rest.start[axis] = inner.start[axis];
      rest.shape[axis] = inner.shape[axis];
    }
    return edges;
  }

  // What one rank sends to another, and the ghosts that it gets from it. The n-th box that one
  // sends is the n-th that the other gets.
  struct boxes_exchanged {
    std::vector<box> sent;
    std::vector<box> received;
  };

  // By the other rank, which is the same one along a periodic axis that is not split.
  [[nodiscard]] std::map<int, boxes_exchanged> exchanges_of(int rank) const {
    std::map<int, boxes_exchanged> exchanges;
    mpi::point<Rank> way;
    mpi::point<Rank> back;
    for (int number = 0; number < directions; ++number) {
      for (int axis = 0, digits = number; axis < Rank; ++axis, digits /= 3) {
        way[axis] = digits % 3 - 1;
        back[axis] = -way[axis];
      }
      if (const int to = neighbour(rank, way); to >= 0 && way != back) {
        exchanges[to].sent.push_back(strip(rank, way, false));
      }
      if (const int from = neighbour(rank, back); from >= 0 && way != back) {
        exchanges[from].received.push_back(strip(rank, back, true));
      }
    }
    return exchanges;
  }

private:
  static constexpr int directions = [] {
    int count = 1;
    for (int axis = 0; axis < Rank; ++axis) {
      count *= 3;
    }
    return count;
  }();

  [[nodiscard]] bool wraps(int axis) const { return periodic[static_cast<std::size_t>(axis)]; }

  // How many ghosts an exchange fills on one side.
  [[nodiscard]] index_t filled(int rank, int axis, index_t side) const {
    const index_t next = place_of(rank)[axis] + side;
    return wraps(axis) || (next >= 0 && next < ranks[axis]) ? ghosts[axis] : 0;
  }

  // -1 if there is none, or there are no ghosts that way.
  [[nodiscard]] int neighbour(int rank, const mpi::point<Rank>& way) const {
    const mpi::point<Rank> place = place_of(rank);
    index_t found = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      if (way[axis] != 0 && filled(rank, axis, way[axis]) == 0) {
        return -1;
      }
      found = found * ranks[axis] + (place[axis] + way[axis] + ranks[axis]) % ranks[axis];
    }
    return static_cast<int>(found);
  }

  // The layers just inside or outside a block on one side. They run on into the ghosts that no
  // exchange fills, so that a corner gets the boundary values that the neighbour has set.
  [[nodiscard]] box strip(int rank, const mpi::point<Rank>& way, bool outside) const {
    box part = block_of(rank);
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t width = ghosts[axis];
      if (way[axis] == 0) {
        const index_t before = width - filled(rank, axis, -1);
        part.start[axis] -= before;
        part.shape[axis] += before + width - filled(rank, axis, 1);
      } else {
        part.start[axis] += way[axis] > 0 ? part.shape[axis] - width : 0;
        part.start[axis] += outside ? way[axis] * width : 0;
        part.shape[axis] = width;
      }
    }
    return part;
  }
};

} // namespace lazuli::detail
