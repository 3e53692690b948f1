// An array of which each rank holds one block, and ghosts around it.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/elements.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/interop/mpi/all_reduce.hpp>
#include <lazuli/interop/mpi/box.hpp>
#include <lazuli/interop/mpi/collective_messages.hpp>
#include <lazuli/interop/mpi/grid.hpp>
#include <lazuli/interop/mpi/halo.hpp>
#include <lazuli/interop/mpi/partition.hpp>

#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace lazuli::mpi {

/// Its parts are ordinary views. Every rank must make the calls that communicate, which are the
/// constructors, the exchanges, `scatter` and `gather`, and in the same order.
template <element T, int Rank, memory_space Space>
class distributed_array {
public:
  using value_type = T;
  using space_type = Space;

  /// Elements and ghosts start as zero bytes. `ghosts` has their width along each axis.
  template <array_option... Options>
  distributed_array(const mpi::grid<Rank>& ranks, const lazuli::shape<Rank>& extents,
                    const lazuli::shape<Rank>& ghosts, Options&&... options)
      : grid_(ranks), parts_{extents, ranks.shape(), ghosts, ranks.periodic()},
        own_(mpi::rank(ranks)) {
    check_ranks_agree();
    parts_.check();
    const auto allocate = [&, this] {
      padded_ = array<T, Rank, Space>(padded_block().shape, std::forward<Options>(options)...);
      clear();
    };
    mpi::collectively(comm(), allocate);
  }

  /// The same with one width.
  template <array_option... Options>
  distributed_array(const mpi::grid<Rank>& ranks, const lazuli::shape<Rank>& extents,
                    index_t ghosts = 0, Options&&... options)
      : distributed_array(ranks, extents, on_each_axis(ghosts), std::forward<Options>(options)...) {
  }

  distributed_array(distributed_array&&) noexcept = default;
  ~distributed_array() = default;

  distributed_array& operator=(distributed_array&& other) noexcept {
    swap(*this, other);
    return *this;
  }

  /// Views and exchanges follow the storage.
  friend void swap(distributed_array& a, distributed_array& b) noexcept {
    std::swap(a.grid_, b.grid_);
    std::swap(a.parts_, b.parts_);
    std::swap(a.own_, b.own_);
    swap(a.padded_, b.padded_);
    a.halo_.swap(b.halo_);
  }

  [[nodiscard]] const mpi::grid<Rank>& grid() const { return grid_; }

  /// That of the whole array.
  [[nodiscard]] lazuli::shape<Rank> shape() const { return parts_.whole; }

  /// What this rank owns, or another.
  [[nodiscard]] box<Rank> block() const { return parts_.block_of(own_); }
  [[nodiscard]] box<Rank> block(int rank) const {
    detail::check_peer("block", rank, grid_);
    return parts_.block_of(rank);
  }

  /// This rank's block with its ghosts.
  [[nodiscard]] box<Rank> padded_block() const { return parts_.padded_block_of(own_); }

  /// The part of the block where a stencil needs no exchange, and the boxes that make up the rest.
  [[nodiscard]] box<Rank> inner() const { return parts_.inner_of(own_); }
  [[nodiscard]] std::vector<box<Rank>> edges() const { return parts_.edges_of(own_); }

  /// The elements of a box that is within the padded block, or empty.
  view<T, Rank, Space> operator()(const box<Rank>& part) { return elements_of(part); }
  view<const T, Rank, Space> operator()(const box<Rank>& part) const { return elements_of(part); }

  /// Those of the block.
  [[nodiscard]] view<T, Rank, Space> local() { return elements_of(block()); }
  [[nodiscard]] view<const T, Rank, Space> local() const { return elements_of(block()); }

  /// Starts to fill the ghosts, corners included, with what the neighbours own now. Until the
  /// request is done, anything but those ghosts may be read and written.
  [[nodiscard]] LAZULI_PER_COMPILER request start_exchange() {
    if (padded_.size() == 0) { // nor has any neighbour a ghost of ours
      return {};
    }
    if (!halo_) {
      // NOLINTNEXTLINE(modernize-make-shared): which would have one name for both compilers
      halo_.reset(new detail::halo<T, Space>(detail::node_of(padded_), parts_, own_));
    }
    return detail::halo<T, Space>::start(halo_, comm());
  }

  /// The same, but it waits.
  LAZULI_PER_COMPILER void exchange_halos() { start_exchange().wait(); }

  /// Fills the blocks from the root's `whole`, which may be in either space. The other ranks' is
  /// not looked at.
  template <array_like E>
    requires(detail::rank_of<E> == Rank && std::same_as<detail::value_t<E>, T>)
  LAZULI_PER_COMPILER void scatter(const E& whole, int root = 0) {
    detail::check_peer("scatter", root, comm());
    lazuli::shape<Rank> given = whole.shape();
    detail::check_mpi(MPI_Bcast(&given[0], Rank, MPI_INT64_T, root, comm()), "MPI_Bcast");
    if (given != shape()) {
      detail::fail<shape_error>({"scatter: the root has shape ", given, ", not ", shape()});
    }
    detail::collective_messages blocks(comm(), detail::block_tag);
    if (own_ != root) {
      blocks.receive([this] { return local(); }, root);
    } else if constexpr (detail::has_earlier_steps<detail::node_t<E>>) { // or each block would
                                                                         // repeat them
      array<T, Rank, detail::space_or_host<detail::node_t<E>>> values;
      blocks.attempt([&] { values = whole; });
      deal_out(blocks, values);
    } else {
      deal_out(blocks, whole);
    }
    blocks.finish();
  }

  /// The whole array on the root, and one with no storage on the other ranks.
  template <memory_space To = host>
  [[nodiscard]] LAZULI_PER_COMPILER array<T, Rank, To> gather(int root = 0) const {
    detail::check_peer("gather", root, comm());
    detail::collective_messages blocks(comm(), detail::block_tag);
    array<T, Rank, To> whole;
    if (own_ != root) {
      blocks.send([this] { return local(); }, root);
    } else {
      blocks.attempt([&, this] {
        whole = array<T, Rank, To>(shape());
        lazuli::copy(detail::part_of(whole, block()), local());
      });
      for_other_ranks([&, this](int rank) {
        blocks.receive([&, this] { return detail::part_of(whole, block(rank)); }, rank);
      });
    }
    blocks.finish();
    return whole;
  }

private:
  [[nodiscard]] MPI_Comm comm() const { return detail::internals::of(grid_)->arrays.handle; }

  template <class E>
  LAZULI_PER_COMPILER void deal_out(detail::collective_messages& blocks, const E& whole) {
    for_other_ranks([&, this](int rank) {
      blocks.send([&, this] { return detail::part_of(whole, block(rank)); }, rank);
    });
    blocks.attempt([&, this] { lazuli::copy(local(), detail::part_of(whole, block())); });
  }

  static lazuli::shape<Rank> on_each_axis(index_t width) {
    lazuli::shape<Rank> widths;
    for (int axis = 0; axis < Rank; ++axis) {
      widths[axis] = width;
    }
    return widths;
  }

  template <class Visit>
  void for_other_ranks(const Visit& visit) const {
    for (int rank = 0, count = mpi::size(grid_); rank < count; ++rank) {
      if (rank != own_) {
        visit(rank);
      }
    }
  }

  // The greatest of each number is also the least.
  void check_ranks_agree() const {
    std::vector<index_t> own;
    for (int axis = 0; axis < Rank; ++axis) {
      own.insert(own.end(), {parts_.whole[axis], ~parts_.whole[axis], parts_.ghosts[axis],
                             ~parts_.ghosts[axis]});
    }
    std::vector<index_t> greatest = own;
    detail::all_reduce_block(greatest.data(), std::ssize(greatest), op::max, comm());
    if (greatest != own) {
      detail::fail<shape_error>({"the ranks disagree about a distributed array: rank ", own_,
                                 " has shape ", parts_.whole, " and ghosts ", parts_.ghosts});
    }
  }

  void clear() {
    const std::size_t bytes = detail::as_size(detail::as_block(detail::node_of(padded_)).bytes());
    if constexpr (std::same_as<Space, host>) {
      std::memset(static_cast<void*>(padded_.data()), 0, bytes);
    } else if (bytes > 0) {
      detail::check_cuda(cudaMemsetAsync(padded_.data(), 0, bytes, current_stream()),
                         "cudaMemsetAsync");
    }
  }

  [[nodiscard]] view<T, Rank, Space> elements_of(const box<Rank>& part) const {
    const box<Rank> held = padded_block();
    detail::check_shape(part.shape);
    if (part.size() > 0 && (part & held) != part) {
      detail::fail<index_error>({"the box of shape ", part.shape, " at ", part.start,
                                 " is not within the block and ghosts of rank ", own_,
                                 ", of shape ", held.shape, " at ", held.start});
    }
    const auto& all = detail::node_of(padded_);
    return detail::as_view<T>(all.with_layout(detail::box_layout(all.layout, part, held.start)));
  }

  mpi::grid<Rank> grid_;
  detail::partition<Rank> parts_;
  int own_;
  array<T, Rank, Space> padded_;
  std::shared_ptr<detail::halo<T, Space>> halo_; // made by the first exchange
};

} // namespace lazuli::mpi
