// Combines each element with those at its position on the other ranks.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/interop/mpi/calls.hpp>
#include <lazuli/interop/mpi/message_buffer.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/logic.hpp>
#include <lazuli/ops/select.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace lazuli {
namespace mpi {

/// For `bool`, `sum` and `max` are "or", and the others "and". A NaN beats every number.
enum class op : std::uint8_t { sum, prod, min, max };

} // namespace mpi

namespace detail {

// MPI's own minimum and maximum may drop a NaN, and its sums of narrow integers may saturate.
template <class T>
bool is_left_to_mpi(mpi::op how) {
  return sizeof(T) >= 4 && (how == mpi::op::sum || how == mpi::op::prod);
}

template <class T, class Op>
// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's
void merge_into(void* given, void* totals, int* count, MPI_Datatype* /*type*/) {
  const auto* from = static_cast<const T*>(given);
  auto* to = static_cast<T*>(totals);
  std::transform(from, from + *count, to, to, [](T a, T b) { return static_cast<T>(Op{}(a, b)); });
}

template <class T>
MPI_User_function* merger(mpi::op how) {
  const bool grows = how == mpi::op::sum || how == mpi::op::max;
  if constexpr (complex_number<T>) {
    fail<value_error>({"all_reduce: complex numbers have no minimum or maximum"});
  } else if constexpr (std::same_as<T, bool>) {
    return grows ? merge_into<T, fn::logical_or> : merge_into<T, fn::logical_and>;
  } else if (how == mpi::op::sum || how == mpi::op::prod) {
    return grows ? merge_into<T, fn::add> : merge_into<T, fn::multiply>;
  } else {
    return grows ? merge_into<T, fn::maximum> : merge_into<T, fn::minimum>;
  }
}

template <class T>
void all_reduce_block(T* first, index_t count, mpi::op how, MPI_Comm comm) {
  constexpr index_t most_at_once = index_t{1} << 26; // MPI takes scratch of a chunk's size
  const bool own = !is_left_to_mpi<T>(how);
  MPI_Op merge = how == mpi::op::sum ? MPI_SUM : MPI_PROD;
  if (own) {
    check_mpi(MPI_Op_create(merger<T>(how), /*commutes*/ 1, &merge), "MPI_Op_create");
  }
  int status = MPI_SUCCESS;
  for (index_t done = 0; done < count && status == MPI_SUCCESS; done += most_at_once) {
    const auto chunk = static_cast<int>(smaller(count - done, most_at_once));
    status = MPI_Allreduce(MPI_IN_PLACE, first + done, chunk, datatype_of<T>(), merge, comm);
  }
  if (own) {
    MPI_Op_free(&merge);
  }
  check_mpi(status, "MPI_Allreduce");
}

} // namespace detail

namespace mpi {

/// In place. Every rank must call it, with one shape and type. 16-bit floats are rounded once.
template <array_or_view V>
  requires number<detail::value_t<V>>
LAZULI_PER_COMPILER void all_reduce(V&& v, op how, MPI_Comm comm) {
  using T = detail::compute_t<detail::value_t<V>>;
  detail::check_comm(comm);
  const auto elements = detail::destination_view(v);
  const detail::message_buffer_for<V, T> block(elements, detail::is_left_to_mpi<T>(how));
  block.fill_from(elements);
  detail::all_reduce_block(block.data(detail::intent::write), block.size(), how, comm);
  block.empty_into(elements);
}

/// The same for one number, which is returned.
template <number T>
[[nodiscard]] T all_reduce(T value, op how, MPI_Comm comm) {
  detail::check_comm(comm);
  auto total = detail::convert<detail::compute_t<T>>(value);
  detail::all_reduce_block(&total, 1, how, comm);
  return detail::convert<T>(total);
}

} // namespace mpi
} // namespace lazuli
