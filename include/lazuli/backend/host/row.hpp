// The one loop that is compiled for each statement on the host. Every operand is contiguous in it.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/shape.hpp>

#include <cstddef>
#include <cstring>
#include <new>

namespace lazuli::detail {

// The host's tile: a row of positions, whose values are read only when asked for.
class host_row {
public:
  explicit host_row(std::byte* const* sources) : next_(sources) {}

  template <class T>
  const T* next_elements() {
    return reinterpret_cast<const T*>(*next_++);
  }

  const index_t* next_positions() { return next_elements<index_t>(); }

  template <class F, class... Arguments>
  [[gnu::always_inline]] static auto invoke(const F& function, const Arguments&... arguments) {
    return function(arguments...);
  }

  template <class Values>
  static Values hold(const Values& values) {
    return values;
  }

private:
  std::byte* const* next_;
};

// `rows` holds the start of the destination and then of each source.
using row_loop = void (*)(const void* evaluator, std::byte* const* rows, int count);

// Results go through a local chunk of fixed length. The compiler then vectorises without having to
// prove that the destination overlaps no source, which in an update in place it does.
template <class T, class Evaluator>
void evaluate_row(const void* evaluator, std::byte* const* rows, int count) {
  constexpr int chunk = sizeof(T) <= 16 ? 16 : 1;
  host_row tile(rows + 1);
  const auto values = static_cast<const Evaluator*>(evaluator)->load(tile);
  T* out = reinterpret_cast<T*>(rows[0]);
  int done = 0;
  for (; done + chunk <= count; done += chunk) {
    alignas(T) std::byte results[chunk * sizeof(T)];
    for (int k = 0; k < chunk; ++k) {
      ::new (results + k * sizeof(T)) T(detail::convert<T>(values[done + k]));
    }
    std::memcpy(static_cast<void*>(out + done), results, sizeof(results));
  }
  for (; done < count; ++done) {
    ::new (out + done) T(detail::convert<T>(values[done]));
  }
}

} // namespace lazuli::detail
