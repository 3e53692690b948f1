// Sending and receiving. A message is elements in C order, as plain MPI would send an array of
// them.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/interop/mpi/calls.hpp>
#include <lazuli/interop/mpi/message_buffer.hpp>
#include <lazuli/interop/mpi/request.hpp>

#include <vector>

namespace lazuli {
namespace detail {

inline void check_envelope(const char* operation, int peer, MPI_Comm comm, int tag, bool receives) {
  const bool no_one_peer = peer == MPI_PROC_NULL || (receives && peer == MPI_ANY_SOURCE);
  check_peer(operation, no_one_peer ? 0 : peer, comm);
  if (tag < 0 && (!receives || tag != MPI_ANY_TAG)) {
    fail<value_error>({operation, ": the tag ", tag, " is negative"});
  }
}

} // namespace detail

namespace mpi {

/// Starts to send the values of `e`, once the work queued for them is done. If it is an array or a
/// view, leave it as it is until the request is done.
template <array_like E>
[[nodiscard]] LAZULI_PER_COMPILER request isend(const E& e, int to, MPI_Comm comm, int tag = 0) {
  detail::check_envelope("send", to, comm, tag, false);
  if (to == MPI_PROC_NULL) {
    return {};
  }
  const detail::message_buffer_for<E> block(e, true);
  block.fill_from(e);
  return detail::internals::make<request>(
      comm,
      std::vector{
          detail::start_send(block.data(detail::intent::read), block.size(), to, tag, comm)},
      [block](const std::vector<MPI_Status>& /*done*/) {});
}

/// The same, but it waits.
template <array_like E>
LAZULI_PER_COMPILER void send(const E& e, int to, MPI_Comm comm, int tag = 0) {
  mpi::isend(e, to, comm, tag).wait();
}

/// Starts to fill `v` from a message of its size. Do not use `v` until the request is done.
template <array_or_view V>
[[nodiscard]] LAZULI_PER_COMPILER request ireceive(V&& v, int from, MPI_Comm comm, int tag = 0) {
  detail::check_envelope("receive", from, comm, tag, true);
  const auto destination = detail::destination_view(v);
  const detail::message_buffer_for<V> block(destination, true);
  return detail::internals::make<request>(
      comm,
      std::vector{
          detail::start_receive(block.data(detail::intent::write), block.size(), from, tag, comm)},
      [block, destination, from](const std::vector<MPI_Status>& done) {
        if (from != MPI_PROC_NULL) {
          detail::check_message<detail::value_t<V>>("receive", done[0], destination.shape());
          block.empty_into(destination);
        }
      });
}

/// The same, but it waits. A message of another size throws, and can still be received.
template <array_or_view V>
LAZULI_PER_COMPILER MPI_Status receive(V&& v, int from, MPI_Comm comm, int tag = 0) {
  detail::check_envelope("receive", from, comm, tag, true);
  if (from != MPI_PROC_NULL) {
    MPI_Status next{};
    detail::check_mpi(MPI_Probe(from, tag, comm, &next), "MPI_Probe");
    detail::check_message<detail::value_t<V>>("receive", next, v.shape());
    from = next.MPI_SOURCE;
    tag = next.MPI_TAG;
  }
  return mpi::ireceive(v, from, comm, tag).wait();
}

} // namespace mpi
} // namespace lazuli
