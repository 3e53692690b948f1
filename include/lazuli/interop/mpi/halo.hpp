// The exchange of ghosts: one kernel packs for all neighbours, each gets one message, and one
// kernel unpacks. Both kernels go by lists of offsets, so corners cost no further launch or round.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/base/c_order.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/interop/mpi/calls.hpp>
#include <lazuli/interop/mpi/environment.hpp>
#include <lazuli/interop/mpi/partition.hpp>
#include <lazuli/interop/mpi/request.hpp>
#include <lazuli/ops/copy.hpp>
#include <lazuli/ops/put.hpp>
#include <lazuli/ops/take.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace lazuli::detail {

inline constexpr int halo_tag = 0;
inline constexpr int block_tag = 1;

// The buffer holds what goes to other ranks, then what the rank gives itself, then what comes from
// others. So packing writes the first two parts, and unpacking reads the last two.
template <class T, class Space>
class halo {
public:
  template <int Rank>
  LAZULI_PER_COMPILER halo(const leaf<T, Rank, Space>& padded, const partition<Rank>& parts,
                           int own)
      : elements_(detail::as_view<T>(detail::as_block(padded))) {
    const mpi::point<Rank> origin = parts.padded_block_of(own).start;
    const auto add = [&](std::vector<index_t>& list, const std::vector<mpi::box<Rank>>& boxes) {
      const index_t before = std::ssize(list);
      for (const mpi::box<Rank>& each : boxes) {
        const layout<Rank> where = box_layout(padded.layout, each, origin);
        const c_order<Rank> offset_of(where);
        for (index_t position = 0; position < each.size(); ++position) {
          list.push_back(where.offset + offset_of(position));
        }
      }
      return std::ssize(list) - before;
    };
    auto exchanges = parts.exchanges_of(own);
    std::vector<index_t> sources;
    std::vector<index_t> targets;
    add(targets, exchanges[own].received);
    for (const auto& [rank, boxes] : exchanges) {
      if (rank != own) {
        peers_.push_back({rank, add(sources, boxes.sent), add(targets, boxes.received)});
      }
    }
    sent_ = std::ssize(sources);
    packed_ = sent_ + add(sources, exchanges[own].sent);
    allocate_for(sources, targets);
  }

  LAZULI_PER_COMPILER static mpi::request start(const std::shared_ptr<halo>& self, MPI_Comm comm) {
    if (self->pending_.lock()) {
      fail<value_error>({"start_exchange: wait for the array's last exchange first"});
    }
    if (!self->peers_.empty()) {
      check_comm(comm);
    }
    self->pack();
    if (self->peers_.empty()) {
      self->unpack();
      return {};
    }
    const auto pending = std::make_shared<char>();
    self->pending_ = pending;
    return internals::make<mpi::request>(comm, self->post(comm),
                                         [self, pending](const std::vector<MPI_Status>& done) {
                                           self->check_received(done);
                                           self->unpack();
                                         });
  }

private:
  struct peer {
    int rank;
    index_t sent;
    index_t received;
  };

  LAZULI_PER_COMPILER void allocate_for(const std::vector<index_t>& sources,
                                        const std::vector<index_t>& targets) {
    const shape room{sent_ + std::ssize(targets)};
    std::optional<device_scope> scope;
    if constexpr (std::same_as<Space, device>) {
      scope.emplace(elements_.device());
      if (!peers_.empty() && !mpi::takes_device_pointers()) {
        pinned_ = host_array<T>(room, pinned);
      } else if (!peers_.empty()) { // MPI shares it by IPC
        buffer_ = device_array<T>(room, shareable);
      }
    }
    if (buffer_.size() == 0) {
      buffer_ = array<T, 1, Space>(room);
    }
    sources_ = lazuli::copy(sources);
    targets_ = lazuli::copy(targets);
  }

  [[nodiscard]] bool is_staged() const { return pinned_.size() > 0; }

  LAZULI_PER_COMPILER void pack() {
    buffer_(slice(packed_)) = lazuli::take(elements_, sources_, 0);
    if (is_staged()) {
      lazuli::copy(pinned_(slice(sent_)), buffer_(slice(sent_)));
    }
  }

  // The receives come first.
  std::vector<MPI_Request> post(MPI_Comm comm) {
    const auto wait_for = [](auto& mail) {
      internals::of(mail).storage->use_on_host(intent::write);
      return internals::of(mail).data();
    };
    T* outgoing = is_staged() ? wait_for(pinned_) : wait_for(buffer_);
    T* incoming = outgoing + packed_;
    std::vector<MPI_Request> started;
    started.reserve(2 * peers_.size());
    for (const peer& each : peers_) {
      started.push_back(detail::start_receive(incoming, each.received, each.rank, halo_tag, comm));
      incoming += each.received;
    }
    for (const peer& each : peers_) {
      started.push_back(detail::start_send(outgoing, each.sent, each.rank, halo_tag, comm));
      outgoing += each.sent;
    }
    return started;
  }

  void check_received(const std::vector<MPI_Status>& done) const {
    for (std::size_t i = 0; i < peers_.size(); ++i) {
      check_message<T>("exchanging halos", done[i], shape{peers_[i].received});
    }
  }

  LAZULI_PER_COMPILER void unpack() {
    if (is_staged()) {
      lazuli::copy_async(buffer_(slice(packed_, _)), pinned_(slice(packed_, _)));
    }
    lazuli::put(elements_, targets_, buffer_(slice(sent_, _)), 0);
  }

  view<T, 1, Space> elements_; // all the memory of the block and its ghosts
  std::vector<peer> peers_;
  index_t sent_ = 0;
  index_t packed_ = 0;
  array<index_t, 1, Space> sources_;
  array<index_t, 1, Space> targets_;
  array<T, 1, Space> buffer_;
  host_array<T> pinned_;        // the buffer's twin, if MPI cannot take that
  std::weak_ptr<char> pending_; // lives as long as a request's messages
};

} // namespace lazuli::detail
