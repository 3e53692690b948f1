// Reductions over the elements of all ranks. Each rank gives an expression of its own, which may be
// empty, and all get the result, of the type that the local reduction has.
#pragma once

#include <lazuli/interop/mpi/all_reduce.hpp>
#include <lazuli/interop/mpi/collectively.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/map.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/statistics.hpp>

#include <cmath>
#include <exception>

namespace lazuli {
namespace detail {

// Combines what `compute()` gives on each rank. A flag goes along with it, which any failure
// changes.
template <class Compute>
auto reduce_over_ranks(mpi::op how, MPI_Comm comm, const Compute& compute) {
  using T = decltype(compute());
  using computed = compute_t<T>;
  check_comm(comm);
  const int no_failure = how == mpi::op::sum || how == mpi::op::max ? 0 : 1;
  computed both[2]{};
  const auto work = [&] { both[0] = convert<computed>(compute()); };
  const std::exception_ptr failure = detail::failure_of(work);
  both[1] = convert<computed>(failure ? 1 - no_failure : no_failure);
  detail::all_reduce_block(both, 2, how, comm);
  if (both[1] != convert<computed>(no_failure)) {
    share_failure(failure, comm);
  }
  return convert<T>(both[0]);
}

template <bool Greatest, class E>
value_t<E> extreme_of_ranks(const char* operation, const E& e, MPI_Comm comm) {
  using T = value_t<E>;
  const T none = convert<T>(weakest<Greatest, compute_t<T>>());
  const T all = detail::reduce_over_ranks(Greatest ? mpi::op::max : mpi::op::min, comm, [&] {
    return e.size() == 0 ? none : detail::extreme<Greatest>(operation, e).item();
  });
  if (convert<compute_t<T>>(all) == convert<compute_t<T>>(none) &&
      mpi::all_reduce(e.size(), mpi::op::sum, comm) == 0) {
    fail<value_error>({operation, ": no rank has an element to choose from"});
  }
  return all;
}

} // namespace detail

namespace mpi {

template <array_like E>
[[nodiscard]] detail::total_t<detail::value_t<E>> sum(const E& e, MPI_Comm comm) {
  return detail::reduce_over_ranks(op::sum, comm, [&] { return lazuli::sum(e).item(); });
}

template <array_like E>
[[nodiscard]] detail::total_t<detail::value_t<E>> prod(const E& e, MPI_Comm comm) {
  return detail::reduce_over_ranks(op::prod, comm, [&] { return lazuli::prod(e).item(); });
}

template <array_like E>
[[nodiscard]] detail::value_t<E> min(const E& e, MPI_Comm comm) {
  return detail::extreme_of_ranks<false>("min", e, comm);
}

template <array_like E>
[[nodiscard]] detail::value_t<E> max(const E& e, MPI_Comm comm) {
  return detail::extreme_of_ranks<true>("max", e, comm);
}

template <array_like E>
[[nodiscard]] bool any(const E& e, MPI_Comm comm) {
  return detail::reduce_over_ranks(op::max, comm, [&] { return lazuli::any(e).item(); });
}

template <array_like E>
[[nodiscard]] bool all(const E& e, MPI_Comm comm) {
  return detail::reduce_over_ranks(op::min, comm, [&] { return lazuli::all(e).item(); });
}

template <array_like E>
[[nodiscard]] detail::mean_t<detail::value_t<E>> mean(const E& e, MPI_Comm comm) {
  using T = detail::mean_t<detail::value_t<E>>;
  const T total = mpi::sum(lazuli::astype<T>(e), comm);
  const index_t count = mpi::all_reduce(e.size(), op::sum, comm);
  return detail::fn::divide_by<detail::real_t<T>>{static_cast<detail::real_t<T>>(count)}(total);
}

template <array_like E>
[[nodiscard]] detail::real_t<detail::mean_t<detail::value_t<E>>> vector_norm(const E& e,
                                                                             MPI_Comm comm) {
  using square = detail::fn::square_of<detail::mean_t<detail::value_t<E>>>;
  return std::sqrt(mpi::sum(lazuli::map(square{}, e), comm));
}

} // namespace mpi
} // namespace lazuli
