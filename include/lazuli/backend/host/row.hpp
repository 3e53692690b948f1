// The one loop that is compiled for each statement on the host. Every operand is contiguous in it.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/sharing.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

namespace lazuli::detail {

struct host_calls {
  template <class F, class... Arguments>
  [[gnu::always_inline]] static auto invoke(const F& function, const Arguments&... arguments) {
    return function(arguments...);
  }

  template <class F, class... Arguments>
  [[gnu::always_inline]] static auto invoke(const user_function<F>& user,
                                            const Arguments&... arguments) {
    return user.function(arguments...);
  }
};

// The host's tile: up to Chunk neighbours in a row, whose values are read only when asked for.
// Results go through a local array of that length. The compiler then vectorises without having to
// prove that the destination overlaps no source, which in an update in place it does.
template <int Chunk>
class host_row : public host_calls {
public:
  template <class T>
  struct values {
    alignas(T) std::byte bytes[Chunk * sizeof(T)];

    const T& operator[](int k) const { return reinterpret_cast<const T*>(bytes)[k]; }
  };

  // `rows` holds the start of each operand in the table.
  LAZULI_FN host_row(const operand* table, std::byte* const* rows, int first, int count)
      : table_(table), rows_(rows), first_(first), count_(count) {}

  [[nodiscard]] const operand& peek() const { return table_[next_]; }
  int take() { return next_++; }
  void skip(int count) { next_ += count; }
  void seek(int entry) { next_ = entry; }

  template <class T>
  const T* next_elements() {
    return reinterpret_cast<const T*>(rows_[take()]) + first_;
  }

  const index_t* next_positions() { return next_elements<index_t>(); }

  // The row of an operand that roams holds addresses. See point.hpp.
  struct row_mark {
    using calls = host_calls;

    std::byte* const* rows;
    int first;

    template <class T>
    [[nodiscard, gnu::always_inline]] index_t place(int ahead, int k) const {
      return reinterpret_cast<const index_t*>(rows[ahead])[first + k];
    }
  };

  [[nodiscard]] row_mark mark() const { return {rows_ + next_, first_}; }
  [[nodiscard]] bool owns(int k) const { return k < count_; }

  static constexpr int size = Chunk;
  static constexpr bool reduces = false;
  static constexpr bool eager = false;

  template <class Values>
  static Values hold(const Values& pending) {
    return pending;
  }

  template <class T, class Values>
  [[nodiscard, gnu::always_inline]] values<T> compute(const Values& pending) const {
    values<T> results;
    if (count_ == Chunk) { // a loop of known length vectorises better
      fill(results, pending, Chunk);
    } else {
      fill(results, pending, count_);
    }
    return results;
  }

  template <class T>
  [[gnu::always_inline]] void store(int target, const values<T>& results) const {
    void* out = reinterpret_cast<T*>(rows_[target]) + first_;
    if (count_ == Chunk) {
      std::memcpy(out, results.bytes, sizeof(results));
    } else {
      std::memcpy(out, results.bytes, static_cast<std::size_t>(count_) * sizeof(T));
    }
  }

private:
  template <class T, class Values>
  [[gnu::always_inline]] static void fill(values<T>& results, const Values& pending, int count) {
    T* out = reinterpret_cast<T*>(results.bytes);
    for (int k = 0; k < count; ++k) {
      ::new (static_cast<void*>(out + k)) T(detail::convert<T>(pending[k]));
    }
  }

  const operand* table_;
  std::byte* const* rows_;
  int next_ = 1;
  int first_;
  int count_;
};

using row_loop = void (*)(const void* evaluator, const operand* table, std::byte* const* rows,
                          int count);

// Calls `body` with a tile for each chunk of a row.
template <class Evaluator, class Body>
void for_each_chunk(const operand* table, std::byte* const* rows, int count, const Body& body) {
  constexpr int chunk = Evaluator::facts.sizes.widest <= 16 ? 32 : 1;
  for (int done = 0; done < count; done += chunk) {
    tile_for<host_row<chunk>, Evaluator> tile(table, rows, done,
                                              static_cast<int>(smaller(chunk, count - done)));
    body(tile);
  }
}

// T is void if the evaluator has several outputs, which it then writes itself.
template <class T, class Evaluator>
void evaluate_row(const void* evaluator, const operand* table, std::byte* const* rows, int count) {
  const auto& root = *static_cast<const Evaluator*>(evaluator);
  if constexpr (std::is_void_v<T>) {
    detail::for_each_chunk<Evaluator>(
        table, rows, count, [&](auto& tile) { root.template write<compiled_for::all>(tile); });
  } else if constexpr (has_repeats<Evaluator>) {
    detail::for_each_chunk<Evaluator>(table, rows, count, [&](auto& tile) {
      tile.store(0, tile.template compute<T>(root.load(tile)));
    });
  } else { // nothing is kept from a chunk, so one tile serves the whole row
    constexpr int chunk = sizeof(T) <= 16 ? 16 : 1;
    host_row<chunk> tile(table, rows, 0, count);
    const auto values = root.load(tile);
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
}

} // namespace lazuli::detail
