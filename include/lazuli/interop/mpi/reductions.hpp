// Reductions over the elements of all ranks. Each rank gives an expression of its own, which may be
// empty, and all get the result, of the type that the local reduction has.
#pragma once

#include <lazuli/interop/mpi/all_reduce.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/map.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/statistics.hpp>

#include <cmath>

namespace lazuli {
namespace detail {

template <bool Greatest, class E>
value_t<E> extreme_of_ranks(const char* operation, const E& e, MPI_Comm comm) {
  using T = value_t<E>;
  const T none = convert<T>(weakest<Greatest, compute_t<T>>());
  const T own = e.size() == 0 ? none : detail::extreme<Greatest>(operation, e).item();
  const T all = mpi::all_reduce(own, Greatest ? mpi::op::max : mpi::op::min, comm);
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
  return mpi::all_reduce(lazuli::sum(e).item(), op::sum, comm);
}

template <array_like E>
[[nodiscard]] detail::total_t<detail::value_t<E>> prod(const E& e, MPI_Comm comm) {
  return mpi::all_reduce(lazuli::prod(e).item(), op::prod, comm);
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
  return mpi::all_reduce(lazuli::any(e).item(), op::max, comm);
}

template <array_like E>
[[nodiscard]] bool all(const E& e, MPI_Comm comm) {
  return mpi::all_reduce(lazuli::all(e).item(), op::min, comm);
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
