// Messages of a collective call, which go on to the end whatever fails on either side.
#pragma once

#include <lazuli/interop/mpi/collectively.hpp>
#include <lazuli/interop/mpi/messages.hpp>

#include <exception>

namespace lazuli::detail {

// The receiver says whether it is ready for a block. A sender that fails sends no elements instead.
class collective_messages {
public:
  collective_messages(MPI_Comm comm, int tag) : comm_(comm), tag_(tag) {}

  template <class Work>
  void attempt(const Work& work) {
    failure_ = failure_ ? failure_ : detail::failure_of(work);
  }

  // `source()` and `destination()` are called only if nothing has failed.
  template <class Source>
  LAZULI_PER_COMPILER void send(const Source& source, int to) {
    int is_ready = 0;
    check_mpi(MPI_Recv(&is_ready, 1, MPI_INT, to, tag_, comm_, MPI_STATUS_IGNORE), "MPI_Recv");
    if (is_ready != 0) {
      attempt([&, this] { mpi::send(source(), to, comm_, tag_); });
      if (failure_) {
        check_mpi(MPI_Send(nullptr, 0, MPI_BYTE, to, tag_, comm_), "MPI_Send");
      }
    }
  }

  template <class Destination>
  LAZULI_PER_COMPILER void receive(const Destination& destination, int from) {
    mpi::request arriving;
    attempt([&, this] { arriving = mpi::ireceive(destination(), from, comm_, tag_); });
    const int is_ready = failure_ ? 0 : 1;
    check_mpi(MPI_Send(&is_ready, 1, MPI_INT, from, tag_, comm_), "MPI_Send");
    attempt([&] {
      try {
        arriving.wait();
      } catch (const shape_error&) { // NOLINT(bugprone-empty-catch): the sender has failed, and
                                     // will say why
      }
    });
  }

  // Every rank calls it last.
  void finish() const { share_failure(failure_, comm_); }

private:
  MPI_Comm comm_;
  int tag_;
  std::exception_ptr failure_;
};

} // namespace lazuli::detail
