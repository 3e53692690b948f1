// Ranks laid out along axes.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/interop/mpi/calls.hpp>

#include <array>
#include <cstddef>
#include <memory>

namespace lazuli {
namespace detail {

struct owned_comm {
  owned_comm() = default;
  owned_comm(const owned_comm&) = delete;
  owned_comm& operator=(const owned_comm&) = delete;

  ~owned_comm() {
    if (handle != MPI_COMM_NULL && mpi_is_running()) {
      MPI_Comm_free(&handle);
    }
  }

  MPI_Comm handle = MPI_COMM_NULL;
};

struct grid_comms {
  owned_comm users;
  owned_comm arrays; // so that no message of the user's is taken for an array's
};

} // namespace detail

namespace mpi {

/// A Cartesian communicator, in which each process has the rank that it had. Copies share it.
template <int Rank>
class grid {
  static_assert(Rank >= 1 && Rank <= max_rank, "lazuli: a grid has 1 to 8 axes");
  static constexpr auto axis_count = static_cast<std::size_t>(Rank);

public:
  /// Every rank must make it. `ranks` says how many lie along each axis, and leaves those that are
  /// 0 to MPI.
  explicit grid(MPI_Comm comm, const std::array<bool, axis_count>& periodic = {},
                const lazuli::shape<Rank>& ranks = {})
      : periodic_(periodic) {
    const int count = mpi::size(comm);
    check_fills(ranks, count);
    int counts[axis_count];
    int wraps[axis_count];
    for (int axis = 0; axis < Rank; ++axis) {
      counts[axis] = static_cast<int>(ranks[axis]);
      wraps[axis] = periodic[static_cast<std::size_t>(axis)] ? 1 : 0;
    }
    detail::check_mpi(MPI_Dims_create(count, Rank, counts), "MPI_Dims_create");
    for (int axis = 0; axis < Rank; ++axis) {
      ranks_[axis] = counts[axis];
    }
    MPI_Comm& users = node_->users.handle;
    detail::check_mpi(MPI_Cart_create(comm, Rank, counts, wraps, /*reorder*/ 0, &users),
                      "MPI_Cart_create");
    detail::check_mpi(MPI_Comm_dup(users, &node_->arrays.handle), "MPI_Comm_dup");
    MPI_Comm_set_errhandler(node_->arrays.handle, MPI_ERRORS_RETURN);
  }

  grid(const grid&) = default;
  grid& operator=(const grid&) = default;
  ~grid() = default;

  /// It lasts as long as the grid, its copies or their arrays.
  [[nodiscard]] MPI_Comm comm() const { return node_->users.handle; }
  operator MPI_Comm() const { return comm(); }

  /// The number of ranks along each axis.
  [[nodiscard]] lazuli::shape<Rank> shape() const { return ranks_; }

  [[nodiscard]] std::array<bool, axis_count> periodic() const { return periodic_; }

private:
  static void check_fills(const lazuli::shape<Rank>& ranks, index_t count) {
    index_t left = count;
    bool open = false;
    for (const index_t along : ranks) {
      open = open || along == 0;
      left = along == 0 ? left : along > 0 && left % along == 0 ? left / along : 0;
    }
    if (left == 0 || (left > 1 && !open)) {
      detail::fail<shape_error>({"a grid of ", ranks, " cannot be made of ", count, " ranks"});
    }
  }

  friend detail::internals;

  std::shared_ptr<detail::grid_comms> node_ = std::make_shared<detail::grid_comms>();
  lazuli::shape<Rank> ranks_;
  std::array<bool, axis_count> periodic_;
};

} // namespace mpi
} // namespace lazuli
