// Checks a statement's result with plain kernels, which know nothing of Lazuli's schedules.
#pragma once

#include "run.hpp"

namespace cliffs {

inline constexpr int largest_element = 99;

template <class T>
__device__ double value_at(const T* array, const operand& part, const per_axis& position) {
  std::int64_t offset = part.offset;
  for (int axis = 0; axis < most_axes; ++axis) {
    offset += position.of[axis] * part.strides.of[axis];
  }
  if constexpr (sizeof(T) == 16) {
    return array[offset].real() + array[offset].imag();
  } else {
    return static_cast<double>(array[offset]);
  }
}

// Adds `sign` times each element of an operand to the balance of the result that it goes into. A
// thread takes up to `run` terms of one result.
template <class T>
__global__ void add_terms(double* balances, std::int64_t count, per_axis results, int axis,
                          std::int64_t length, std::int64_t run, const T* array, operand part,
                          double sign) {
  const std::int64_t thread = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  per_axis position{};
  std::int64_t rest = thread;
  for (int each = most_axes - 1; each >= 0; --each) {
    position.of[each] = rest % results.of[each];
    rest /= results.of[each];
  }
  double total = 0;
  for (std::int64_t term = rest * run; term < min(length, (rest + 1) * run); ++term) {
    per_axis moved = position;
    moved.of[axis] += term;
    total += value_at(array, part, moved);
  }
  atomicAdd(balances + thread % count, sign * total);
}

// The elements are small whole numbers, so only a long sum of floats can round.
inline bool is_right(const statement& work, const memory& arrays) {
  constexpr std::int64_t run = 256;
  const int axis = std::max(work.summed_axis, 0);
  per_axis results = work.extents;
  const std::int64_t length = work.what == form::sum ? std::exchange(results.of[axis], 1) : 1;
  const std::int64_t count =
      std::reduce(results.of, results.of + most_axes, std::int64_t{1}, std::multiplies{});
  lz::device_array<double> balances = lz::zeros<double>(count);

  const auto add = [&](const auto* array, const operand& part, std::int64_t terms, double sign) {
    const std::int64_t threads = count * ((terms + run - 1) / run);
    add_terms<<<static_cast<unsigned>(threads / 256 + 1), 256>>>(
        balances.data(), count, results, axis, terms, run, array, part, sign);
  };
  with_element_type(work.element_size, [&]<class T>(T* /*type*/) {
    for (std::size_t i = 0; i < work.sources.size(); ++i) {
      add(static_cast<T*>(arrays.sources[i]), work.sources[i], length, 1);
    }
    if (work.what == form::sum) {
      add(static_cast<sum_t<T>*>(arrays.out), work.out, 1, -1);
    } else {
      add(static_cast<T*>(arrays.out), work.out, 1, -1);
    }
  });
  const bool floats = work.what == form::sum && (work.element_size == 2 || work.element_size == 4);
  return max(abs(balances)).item() <=
         (floats ? 3e-7 * largest_element * static_cast<double>(length) : 0);
}

} // namespace cliffs
