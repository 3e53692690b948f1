#include "interop/mpi/world.hpp"

#include <array>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

namespace {

// Each element of a box, in C order, from its indices.
template <int Rank, class Value>
std::vector<int> tabulate(const mpi::box<Rank>& part, const Value& value) {
  std::vector<int> values;
  for (lz::index_t position = 0; position < part.size(); ++position) {
    mpi::point<Rank> at;
    lz::index_t rest = position;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      at[axis] = part.start[axis] + rest % part.shape[axis];
      rest /= part.shape[axis];
    }
    values.push_back(value(at));
  }
  return values;
}

// Every rank draws the same grid, shape and ghosts.
template <int Rank, class Space>
auto random_array(std::mt19937& draw) {
  const auto below = [&](unsigned limit) { return static_cast<int>(draw() % limit); };
  std::array<bool, static_cast<std::size_t>(Rank)> periodic{};
  lz::shape<Rank> fixed;
  for (bool& each : periodic) {
    each = below(2) == 0;
  }
  for (int axis = 0, open = below(Rank); axis < Rank; ++axis) {
    fixed[axis] = axis == open ? 0 : below(2);
  }
  const mpi::grid<Rank> ranks(MPI_COMM_WORLD, periodic, fixed);
  lz::shape<Rank> extents;
  lz::shape<Rank> ghosts;
  for (int axis = 0; axis < Rank; ++axis) {
    ghosts[axis] = below(3);
    extents[axis] = ghosts[axis] * ranks.shape()[axis] + below(7);
  }
  using distributed = mpi::distributed_array<int, Rank, Space>;
  return below(2) == 0 ? distributed(ranks, extents, ghosts)
                       : distributed(ranks, extents, ghosts, lz::order::f, lz::pitched);
}

// A rank sets its block, and the boundary beside it. It must end with what one rank would hold.
template <int Rank, class Space>
void check_exchange(mpi::distributed_array<int, Rank, Space>& u, int round) {
  const auto periodic = u.grid().periodic();
  const auto outside = [&](const mpi::point<Rank>& at, int axis) {
    return !periodic[static_cast<std::size_t>(axis)] &&
           (at[axis] < 0 || at[axis] >= u.shape()[axis]);
  };
  const auto number = [&](const mpi::point<Rank>& at) {
    lz::index_t value = round;
    for (int axis = 0; axis < Rank; ++axis) {
      const lz::index_t extent = u.shape()[axis];
      value = value * 100 + 5 + (outside(at, axis) ? at[axis] : (at[axis] + extent) % extent);
    }
    return static_cast<int>(value);
  };
  const auto own_number = [&](const mpi::point<Rank>& at) {
    for (int axis = 0; axis < Rank; ++axis) {
      const lz::index_t local = at[axis] - u.block().start[axis];
      if (!outside(at, axis) && (local < 0 || local >= u.block().shape[axis])) {
        return -1;
      }
    }
    return number(at);
  };
  u(u.padded_block()) = lz::copy(tabulate(u.padded_block(), own_number));
  u.exchange_halos();
  CHECK(lz::to_vector(u(u.padded_block())) == tabulate(u.padded_block(), number));
}

template <int Rank, class Space>
void check_random_arrays(int count) {
  std::mt19937 draw(Rank); // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < count; ++trial) {
    auto u = random_array<Rank, Space>(draw);
    CAPTURE(trial, u.shape(), u.grid().shape(), u.padded_block().shape);
    CHECK(all(u(u.padded_block()) == 0).item());
    u(u.inner()) += 1;
    for (const mpi::box<Rank>& edge : u.edges()) {
      u(edge) += 1;
    }
    CHECK(all(u.local() == 1).item());
    CHECK(mpi::sum(u(u.padded_block()), u.grid()) == mpi::box<Rank>{{}, u.shape()}.size());
    check_exchange(u, 1);
    check_exchange(u, 2);
  }
}

} // namespace

LAZULI_TEST("an exchange fills every ghost and corner, on random grids") {
  check_random_arrays<1, Space>(15);
  check_random_arrays<2, Space>(40);
  check_random_arrays<3, Space>(25);
}

LAZULI_TEST("a nine-point stencil that overlaps its exchange equals rolls of the whole") {
  const mpi::grid<2> ranks(MPI_COMM_WORLD, {true, true});
  const lz::host_array<int, 2> start = lz::random::integers<int>(lz::random::key{1}, 0, 9, 13, 11);
  mpi::distributed_array<int, 2, Space> u(ranks, start.shape(), 1);
  mpi::distributed_array<int, 2, Space> next(ranks, start.shape(), 1);
  u.scatter(start);

  const auto gather_around = [&](const mpi::box<2>& part) {
    for (int way = 0; way < 9; ++way) {
      next(part) += (way + 1) * u(part.shifted(way / 3 - 1, way % 3 - 1));
    }
  };
  mpi::request halos = u.start_exchange();
  gather_around(u.inner());
  halos.wait();
  for (const mpi::box<2>& edge : u.edges()) {
    gather_around(edge);
  }

  lz::host_array<int, 2> expected = zeros_like(start);
  for (int way = 0; way < 9; ++way) {
    expected += (way + 1) * roll(start, {1 - way / 3, 1 - way % 3}, lz::axes(0, 1));
  }
  const auto whole = next.template gather<Space>();
  CHECK(lz::to_vector(whole) ==
        (mpi::rank(ranks) == 0 ? lz::to_vector(expected) : test::list<int>{}));
}

LAZULI_TEST("exchanges run together, send what was there at the start, and follow a swap") {
  const test::ring world;
  const mpi::grid<1> ranks(world.comm, {true});
  mpi::distributed_array<int, 1, Space> u(ranks, lz::shape{world.count}, 1);
  mpi::distributed_array<int, 1, Space> v(ranks, lz::shape{world.count}, 1);
  u.local() = world.own;
  v.local() = 10 * world.own;
  const mpi::request unrelated = mpi::isend(lz::full(lz::shape{2}, 99), world.next, ranks);
  mpi::request first = u.start_exchange();
  mpi::request second = v.start_exchange();
  if (world.count > 1) {
    LAZULI_CHECK_THROWS(u.start_exchange(), lz::value_error, "last exchange");
  }
  u.local() = -1;
  std::swap(u, v);
  second.wait();
  first.wait();
  LAZULI_CHECK_VALUES(v(v.padded_block()), int, world.previous, -1, world.next);
  LAZULI_CHECK_VALUES(u(u.padded_block()), int, 10 * world.previous, 10 * world.own,
                      10 * world.next);
  lz::host_array<int> other(2);
  mpi::receive(other, world.previous, ranks);
  LAZULI_CHECK_VALUES(other, int, 99, 99);
}

LAZULI_TEST("blocks are as even as can be, and scatter and gather take any root") {
  const test::ring world;
  const mpi::grid<2> ranks(world.comm, {}, {1, 0});
  for (const int columns : {2, 7}) {
    mpi::distributed_array<lz::index_t, 2, Space> u(ranks, {3, columns});
    CHECK(u.block(0) == mpi::box<2>{{0, 0}, {3, (columns + world.count - 1) / world.count}});
    CHECK(u.block(world.count - 1).shape[1] == columns / world.count);

    const int root = world.count - 1;
    const lz::array<lz::index_t, 2, Space> whole = reshape(lz::arange(3 * columns), 3, -1);
    u.scatter(whole(lz::slice(world.own == root ? 3 : 0)) * 2, root);
    CHECK(all(u.local() == 2 * (u.block().indices(0) * columns + u.block().indices(-1))).item());
    const auto back = u.gather(root / 2);
    CHECK(back.size() == (world.own == root / 2 ? 3 * columns : 0));
    CHECK((back.size() == 0 || lz::to_vector(back) == lz::to_vector(whole * 2)));
  }
}

LAZULI_TEST("bad grids, ghosts, boxes and roots are refused on every rank") {
  using distributed = mpi::distributed_array<int, 2, Space>;
  const test::ring world;
  LAZULI_CHECK_THROWS(mpi::grid<2>(world.comm, {}, {5, 0}), lz::shape_error,
                      "a grid of (5, 0) cannot be made");
  const mpi::grid<2> ranks(world.comm, {true, false}, {0, 1});
  LAZULI_CHECK_THROWS(distributed(ranks, {2 * world.count + 1, 9}, 4), lz::shape_error,
                      "too few to fill 4 ghosts");
  LAZULI_CHECK_THROWS(distributed(ranks, {8, 8}, -1), lz::shape_error, "negative");
  if (world.count > 1) {
    LAZULI_CHECK_THROWS(distributed(ranks, {8, world.own == 1 ? 9 : 8}), lz::shape_error,
                        "disagree");
  }
  distributed u(ranks, {8, 8}, {1, 0});
  LAZULI_CHECK_THROWS(u(u.block().shifted(2, 0)), lz::index_error, "is not within the block");
  LAZULI_CHECK_THROWS(u(u.block().shifted(0, -1)), lz::index_error, "is not within the block");
  CHECK(u(u.block() & u.block().shifted(0, 20)).size() == 0);
  LAZULI_CHECK_THROWS(u.scatter(lz::zeros<int>(8 + world.own, 7)), lz::shape_error,
                      "the root has shape (8, 7), not (8, 8)");
  LAZULI_CHECK_THROWS(u.gather(world.count), lz::value_error, "there is no rank");
}
