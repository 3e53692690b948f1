// What every tile on the device has, however it finds its positions.
#pragma once

#include <lazuli/backend/cuda/packet.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/running.hpp>

#include <cstddef>
#include <type_traits>

namespace lazuli::detail {

// On the host, nvcc stands a wrapper that is not trivially copyable in for a LAZULI_FN lambda.
template <class F>
inline constexpr bool travels_to_device =
#ifdef __NVCC__
    __nv_is_extended_host_device_lambda_closure_type(F) ||
#endif
    std::is_trivially_copyable_v<F>;

// Being for the device alone, these make a function that the device cannot call an error.
struct device_calls {
  template <class F, class... Arguments>
  __device__ __forceinline__ static auto invoke(const F& function, const Arguments&... arguments) {
    static_assert(!std::is_pointer_v<F>, "lazuli: the device cannot call a host function pointer; "
                                         "write lz::map<function>(...), or pass a lambda");
    static_assert(travels_to_device<F>, "lazuli: a function object for the device must be "
                                        "trivially copyable; capture pointers or mdspans");
    return function(arguments...);
  }

  template <auto Function, class... Arguments>
  __device__ __forceinline__ static auto invoke(const named_function<Function>& /*type*/,
                                                const Arguments&... arguments) {
    return Function(arguments...);
  }

  template <class F, class... Arguments>
  __device__ __forceinline__ static auto invoke(const user_function<F>& user,
                                                const Arguments&... arguments) {
    return invoke(user.function, arguments...);
  }
};

template <class T, int Lanes, int Runs>
struct tile_values {
  packet<T, Lanes> runs[Runs];

  __device__ __forceinline__ T operator[](int k) const { return runs[k / Lanes][k % Lanes]; }

  // Values are set in order.
  __device__ __forceinline__ void set(int k, const T& value) {
    runs[k / Lanes].set(k % Lanes, value);
  }
};

// A tile's place in the table. See point.hpp.
template <class Tile, class Operand>
struct table_cursor {
  using calls = device_calls;

  const Tile* tile;
  const Operand* entry;

  template <class T>
  [[nodiscard]] __device__ __forceinline__ index_t place(int ahead, int k) const {
    return tile->template place<T>(entry[ahead], k);
  }
};

// Once all is inlined, the place in the table is a constant.
template <class Operand, int Lanes, int Runs>
class device_tile : public device_calls {
public:
  template <class T>
  using values = tile_values<T, Lanes, Runs>;

  static constexpr int lanes = Lanes;
  static constexpr int size = Lanes * Runs;
  static constexpr bool eager = true; // it has room for the values of a whole subtree

  __device__ __forceinline__ explicit device_tile(const Operand* table) : table_(table) {}

  [[nodiscard]] __device__ __forceinline__ const Operand& at(int entry) const {
    return table_[entry];
  }
  [[nodiscard]] __device__ __forceinline__ const Operand& peek() const { return at(next_); }
  __device__ __forceinline__ int take() { return next_++; }
  __device__ __forceinline__ void skip(int count) { next_ += count; }
  __device__ __forceinline__ void seek(int entry) { next_ = entry; }

  template <class T, class Values>
  __device__ __forceinline__ static values<T> compute(const Values& pending) {
    values<T> results;
#pragma unroll
    for (int k = 0; k < Lanes * Runs; ++k) {
      results.set(k, detail::convert<T>(pending[k]));
    }
    return results;
  }

  template <class Values>
  static constexpr bool holds = true;

  // Computes a subtree at once if its pending loads would take too many registers.
  template <class Values>
  __device__ __forceinline__ static auto hold(const Values& pending) {
    if constexpr (sizeof(Values) <= max_pending_bytes) {
      return pending;
    } else {
      return compute<decltype(pending[0])>(pending);
    }
  }

protected:
  // Merges the value at `first` with those of the next Count - 1 that `has`.
  template <class State, int Count, class Op, class Values, class Has>
  __device__ __forceinline__ static State merge_where(const Op& op, const Values& values, int first,
                                                      const Has& has) {
    // So few narrow integers cannot overflow a sum of 32 bits, which takes half the instructions. A
    // comparison gives a float at no cost, and floats are added by a unit that is less busy.
    using element = decltype(values[0]);
    constexpr bool small = requires { Op::is_addition; } && std::integral<State> &&
                           sizeof(State) == 8 && std::integral<element> && sizeof(element) <= 2;
    using partial =
        std::conditional_t<small, std::conditional_t<std::same_as<element, bool>, float, int>,
                           State>;
    uninitialized<partial> total;
    ::new (&total.value) partial(convert<partial>(values[first]));
#pragma unroll
    for (int i = 1; i < Count; ++i) {
      const partial next =
          merged<device_calls>(op, total.value, convert<partial>(values[first + i]));
      ::new (&total.value) partial(has(i) ? next : total.value);
    }
    if constexpr (small) {
      return static_cast<State>(static_cast<int>(total.value));
    } else {
      return total.value;
    }
  }

private:
  // About 48 registers of values, and the references to functions that lie among them.
  static constexpr std::size_t max_pending_bytes = 320;

  const Operand* table_;
  int next_ = 1;
};

} // namespace lazuli::detail
