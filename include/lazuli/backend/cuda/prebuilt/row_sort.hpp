// Sorts many short rows, each within a block: a thread sorts a few keys in registers, and the
// threads of a row then merge their runs through shared memory. It is stable, and takes the same
// kernel for every length.
#pragma once

#include <lazuli/expr/functions/search.hpp>
#include <lazuli/plan/hardware.hpp>

namespace lazuli::detail {

// It is odd, so that the threads of a warp reach their own keys in different banks.
inline constexpr int keys_per_thread = 17;
inline constexpr int max_sorted_row = keys_per_thread * block_threads;

} // namespace lazuli::detail

#ifdef __CUDACC__

#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/base/divisor.hpp>
#include <lazuli/expr/functions/select.hpp>

#include <cuda/std/limits>

#include <cstdint>

namespace lazuli::detail {

// All are dense. The result goes to `places` if there are any, and else to `sorted`, which may be
// `keys`.
template <class T>
struct row_sort_parameters {
  const T* keys;
  T* sorted;
  index_t* places;
  index_t rows;
  divisor length;
  int lanes; // threads for each row
};

template <class T, bool WithPlaces>
class row_sorter {
public:
  __device__ __forceinline__ row_sorter(T* keys, std::uint16_t* places, int lanes)
      : keys_(keys), places_(places), lane_(static_cast<int>(threadIdx.x) & (lanes - 1)) {}

  // By odd-even transposition. Beyond the row's end come keys that sort after every other.
  __device__ __forceinline__ void sort_own(int length) {
    using limits = cuda::std::numeric_limits<compute_t<T>>;
    const T last = convert<T>(limits::has_quiet_NaN ? limits::quiet_NaN() : limits::max());
#pragma unroll
    for (int i = 0; i < keys_per_thread; ++i) {
      const int place = lane_ * keys_per_thread + i;
      own_[i] = {place < length ? keys_[first() + i] : last, static_cast<std::uint16_t>(place)};
    }
#pragma unroll
    for (int round = 0; round < keys_per_thread; ++round) {
#pragma unroll
      for (int i = round % 2; i + 1 < keys_per_thread; i += 2) {
        const item a = own_[i];
        const item b = own_[i + 1];
        const bool swaps = fn::sorts_before(b.key, a.key);
        own_[i] = swaps ? b : a;
        own_[i + 1] = swaps ? a : b;
      }
    }
  }

  __device__ __forceinline__ void publish() const {
    __syncthreads();
#pragma unroll
    for (int i = 0; i < keys_per_thread; ++i) {
      keys_[first() + i] = own_[i].key;
      if constexpr (WithPlaces) {
        places_[first() + i] = own_[i].place;
      }
    }
    __syncthreads();
  }

  // Takes its share of two neighbouring runs of `lanes` threads each, which a binary search finds.
  __device__ __forceinline__ void merge(int lanes) {
    const int run = lanes * keys_per_thread;
    const int before = (lane_ & (2 * lanes - 1)) * keys_per_thread;
    const int left = first() - before;
    const int right = left + run;
    int taken = ::max(before - run, 0);
    for (int most = ::min(before, run); taken < most;) {
      const int middle = (taken + most) / 2;
      const bool fewer = fn::sorts_before(keys_[right + before - 1 - middle], keys_[left + middle]);
      most = fewer ? middle : most;
      taken = fewer ? taken : middle + 1;
    }
    int a = left + taken;
    int b = right + before - taken;
    T next_a = keys_[a];
    T next_b = keys_[b];
#pragma unroll
    for (item& each : own_) {
      const bool from_b = a == right || (b < right + run && fn::sorts_before(next_b, next_a));
      each = {from_b ? next_b : next_a, WithPlaces ? places_[from_b ? b : a] : std::uint16_t{}};
      const T next = keys_[from_b ? ++b : ++a];
      next_a = from_b ? next_a : next;
      next_b = from_b ? next : next_b;
    }
  }

private:
  struct item {
    T key;
    std::uint16_t place;
  };

  __device__ __forceinline__ static int first() {
    return static_cast<int>(threadIdx.x) * keys_per_thread;
  }

  T* keys_;
  std::uint16_t* places_;
  int lane_;
  item own_[keys_per_thread];
};

template <class T, bool WithPlaces>
__global__ void __launch_bounds__(block_threads)
    row_sort_kernel(const __grid_constant__ row_sort_parameters<T> with) {
  __shared__ alignas(T)
      std::byte memory[(max_sorted_row + 1) * sizeof(T)]; // a merge reads one ahead
  __shared__ std::uint16_t places[WithPlaces ? max_sorted_row : 1];
  T* const keys = reinterpret_cast<T*>(memory);
  const int rows = block_threads / with.lanes;
  const index_t first_row = index_t{blockIdx.x} * rows;
  const auto count =
      static_cast<std::uint32_t>(::min(with.rows - first_row, index_t{rows})) * with.length.value;
  const index_t start = first_row * with.length.value;
  const auto for_each_own = [&](const auto& visit) {
#pragma unroll
    for (int i = 0; i < keys_per_thread; ++i) {
      const std::uint32_t element = i * block_threads + threadIdx.x;
      std::uint32_t row = element;
      const std::uint32_t place = with.length.take_from(row);
      visit(i, element < count, start + element, row * with.lanes * keys_per_thread + place);
    }
  };
  wait_for_earlier_kernels();
  T read[keys_per_thread];
  for_each_own([&](int i, bool is_own, index_t there, std::uint32_t /*here*/) {
    read[i] = with.keys[is_own ? there : start];
  });
  for_each_own([&](int i, bool is_own, index_t /*there*/, std::uint32_t here) {
    if (is_own) {
      keys[here] = convert<T>(fn::with_one_nan{}(computed(read[i])));
    }
  });
  __syncthreads();
  row_sorter<T, WithPlaces> sorter(keys, places, with.lanes);
  sorter.sort_own(threadIdx.x / with.lanes * with.length.value < count
                      ? static_cast<int>(with.length.value)
                      : 0);
  sorter.publish();
  for (int lanes = 1; lanes < with.lanes; lanes *= 2) {
    sorter.merge(lanes);
    sorter.publish();
  }
  for_each_own([&](int /*i*/, bool is_own, index_t there, std::uint32_t here) {
    if (is_own && WithPlaces) {
      with.places[there] = places[here];
    } else if (is_own) {
      with.sorted[there] = keys[here];
    }
  });
}

// The rows are not empty, and at most `max_sorted_row` long.
template <bool WithPlaces, class T>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes the places
void sort_short_rows(const T* keys, T* sorted, index_t* places, index_t rows, index_t length) {
  const int lanes = 1 << bits_for(divide_up(length, keys_per_thread));
  row_sort_parameters<T> with{keys, sorted, places, rows, make_divisor(length), lanes};
  detail::launch<row_sort_kernel<T, WithPlaces>>(
      static_cast<unsigned>(divide_up(rows, block_threads / lanes)), {}, with);
}

} // namespace lazuli::detail

#endif
