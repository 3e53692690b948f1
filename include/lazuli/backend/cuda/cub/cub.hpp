// What calls to CUB's device-wide algorithms have in common.
#pragma once

#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/plan/statement.hpp>
#include <lazuli/runtime/queue.hpp>

#include <cub/version.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <climits>
#include <cstddef>

namespace lazuli::detail {

// Room for the arguments that CUB adds to ours.
inline constexpr std::size_t cub_argument_bytes = 512;

// The types are those of ours that one of CUB's kernels takes by value.
template <class... Parts>
constexpr bool check_cub_parameters() {
  return check_parameter_size<(cub_argument_bytes + ... + sizeof(Parts))>();
}

// A count for an algorithm that takes 64 bits only from this version of CUB on.
template <int Version>
auto count_for_cub(const char* name, index_t count) {
  if constexpr (CUB_VERSION >= Version) {
    return count;
  } else {
    if (count > INT_MAX) {
      fail<value_error>(
          {name, " of this CUDA Toolkit counts in 32 bits, and cannot take ", count, " items"});
    }
    return static_cast<int>(count);
  }
}

// Calls `algorithm(workspace, bytes)` first for the size of its workspace, and then to run.
template <class Algorithm>
LAZULI_PER_LIBRARY void call_cub(const char* name, const setting& where,
                                 const Algorithm& algorithm) {
  // CUB would take an error that the user has dealt with for its own. One that has broken the
  // context cannot be cleared, and is still reported.
  cudaGetLastError();
  std::size_t bytes = 0;
  check_cuda(algorithm(nullptr, bytes), name);
  const scratch workspace(where, larger(static_cast<index_t>(bytes), 1));
  check_cuda(algorithm(workspace.data(), bytes), name);
}

// Every function of CUB's that is instantiated with it is hidden too, and so keeps to its own
// runtime.
template <class Function>
struct LAZULI_PER_LIBRARY in_this_library : Function {};

// An iterator whose item i is `read(i)`.
template <class Value, class Read>
auto reading(const Read& read) {
  check_cub_parameters<Read>();
  return thrust::transform_iterator<in_this_library<Read>, thrust::counting_iterator<index_t>,
                                    Value, Value>(thrust::counting_iterator<index_t>(0),
                                                  in_this_library<Read>{read});
}

template <class Value, class Write>
struct writer {
  struct place {
    Write write;
    index_t i;

    __device__ __forceinline__ void operator=(const Value& value) const { write(i, value); }
  };

  Write write;

  __device__ __forceinline__ place operator()(index_t i) const { return {write, i}; }
};

// An iterator that calls `write(i, value)` when item i is assigned to. Thrust's own has no value
// type, whose size CUB's tuning asks for.
template <class Value, class Write>
auto writing(const Write& write) {
  using at = writer<Value, Write>;
  return thrust::transform_iterator<at, thrust::counting_iterator<index_t>, typename at::place,
                                    Value>(thrust::counting_iterator<index_t>(0), at{write});
}

} // namespace lazuli::detail
