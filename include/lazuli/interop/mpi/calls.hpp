// MPI's errors, ranks, types and counts.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/runtime/buffer.hpp>

#include <mpi.h>

#include <bit>
#include <climits>
#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>

namespace lazuli {

/// A failure on another rank, or a failed call to MPI if the communicator's error handler lets it
/// return.
class mpi_error : public error {
public:
  using error::error;
};

namespace detail {

inline void check_mpi(int status, const char* operation) {
  if (status != MPI_SUCCESS) {
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(status, text, &length);
    fail<mpi_error>(
        {operation, " failed: ", std::string_view(text, static_cast<std::size_t>(length))});
  }
}

inline bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

// MPI itself would end the program for these.
inline void check_comm(MPI_Comm comm) {
  if (!mpi_is_running()) {
    fail<value_error>({"MPI is not running; make an lz::mpi::environment first"});
  }
  if (comm == MPI_COMM_NULL) {
    fail<value_error>({"the communicator is MPI_COMM_NULL"});
  }
  if (capturing != nullptr) {
    refuse_in_capture("use MPI");
  }
}

inline void check_peer(const char* operation, int peer, MPI_Comm comm) {
  check_comm(comm);
  int between_groups = 0;
  int count = 0;
  check_mpi(MPI_Comm_test_inter(comm, &between_groups), operation);
  check_mpi((between_groups != 0 ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &count), operation);
  if (peer < 0 || peer >= count) {
    fail<value_error>({operation, ": there is no rank ", peer, " in a communicator of ", count});
  }
}

// Bytes stand in for the types that MPI does not have.
template <class T>
MPI_Datatype datatype_of() {
  if constexpr (std::same_as<T, bool>) {
    return MPI_C_BOOL;
  } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
    const MPI_Datatype integers[2][4] = {{MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T},
                                         {MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T}};
    return integers[std::is_signed_v<T> ? 1 : 0][std::countr_zero(sizeof(T))];
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == 4 ? MPI_FLOAT : MPI_DOUBLE;
  } else if constexpr (complex_number<T>) {
    return sizeof(T) == 8 ? MPI_C_FLOAT_COMPLEX : MPI_C_DOUBLE_COMPLEX;
  } else {
    return MPI_BYTE;
  }
}

// MPI counts in `int`, so more elements than that go as one item of a type made for them.
class items {
public:
  template <class T>
  items(const T* /*first*/, index_t elements) : type_(datatype_of<T>()) {
    const index_t unit = type_ == MPI_BYTE ? 1 : sizeof(T);
    const index_t units = elements * (index_t{sizeof(T)} / unit);
    if (units <= INT_MAX) {
      count_ = static_cast<int>(units);
      return;
    }
    const int lengths[] = {static_cast<int>(units / INT_MAX), static_cast<int>(units % INT_MAX)};
    const MPI_Aint starts[] = {0, (units - lengths[1]) * unit};
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, type_};
    check_mpi(MPI_Type_contiguous(INT_MAX, type_, parts), "MPI_Type_contiguous");
    check_mpi(MPI_Type_create_struct(2, lengths, starts, parts, &type_), "MPI_Type_create_struct");
    MPI_Type_free(parts);
    check_mpi(MPI_Type_commit(&type_), "MPI_Type_commit");
    made_ = true;
  }

  items(const items&) = delete;
  items& operator=(const items&) = delete;

  // MPI keeps it for the messages that are under way.
  ~items() {
    if (made_) {
      MPI_Type_free(&type_);
    }
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] MPI_Datatype type() const { return type_; }

private:
  MPI_Datatype type_;
  int count_ = 1;
  bool made_ = false;
};

template <class T>
MPI_Request start_send(const T* first, index_t count, int to, int tag, MPI_Comm comm) {
  const items all(first, count);
  MPI_Request started{};
  check_mpi(MPI_Isend(first, all.count(), all.type(), to, tag, comm, &started), "MPI_Isend");
  return started;
}

template <class T>
MPI_Request start_receive(T* first, index_t count, int from, int tag, MPI_Comm comm) {
  const items all(first, count);
  MPI_Request started{};
  check_mpi(MPI_Irecv(first, all.count(), all.type(), from, tag, comm, &started), "MPI_Irecv");
  return started;
}

template <class T, int Rank>
void check_message(const char* operation, const MPI_Status& status, const shape<Rank>& extents) {
  MPI_Count bytes = 0;
  check_mpi(MPI_Get_elements_x(&status, MPI_BYTE, &bytes), "MPI_Get_elements_x");
  if (const index_t wanted = size_of(extents) * index_t{sizeof(T)}; bytes != wanted) {
    fail<shape_error>({operation, ": the message from rank ", status.MPI_SOURCE, " has ", bytes,
                       " bytes, but shape ", extents, " of ", type_name<T>(), " takes ", wanted});
  }
}

} // namespace detail

namespace mpi {

/// The calling process's rank in a communicator or a grid.
[[nodiscard]] inline int rank(MPI_Comm comm) {
  detail::check_comm(comm);
  int own = 0;
  detail::check_mpi(MPI_Comm_rank(comm, &own), "MPI_Comm_rank");
  return own;
}

/// The number of ranks there.
[[nodiscard]] inline int size(MPI_Comm comm) {
  detail::check_comm(comm);
  int count = 0;
  detail::check_mpi(MPI_Comm_size(comm, &count), "MPI_Comm_size");
  return count;
}

} // namespace mpi
} // namespace lazuli
