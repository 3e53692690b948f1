// The one loop that is compiled for each statement on the host. Every operand is contiguous in it.
#pragma once

#include <lazuli/backend/host/vector_math.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/expr/sharing.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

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

template <class T, class Op, class Values>
[[gnu::always_inline]] inline void merge_each(T* __restrict totals, const Op& op,
                                              const Values& later, int count) {
  for (int k = 0; k < count; ++k) {
    ::new (totals + k) T(detail::merged<host_calls>(op, totals[k], detail::convert<T>(later[k])));
  }
}

// Its `estimate` can be vectorised, and is the answer unless it is `unsure`, which is rare.
template <class F>
concept estimated = requires { F::unsure; };

// The host's tile: up to Chunk neighbours in a row, whose values are read only when asked for.
// Results go through a local array of that length. The compiler then vectorises without having to
// prove that the destination overlaps no source, which in an update in place it does.
template <int Chunk, bool Interior = false>
class host_row : public host_calls {
public:
  template <class T>
  struct values {
    // Not bytes: the compiler need not copy those before they are read as T.
    alignas(max_alignment) uninitialized<T> items[Chunk];

    [[nodiscard]] const T* data() const { return &items[0].value; }
    [[nodiscard]] T* data() { return &items[0].value; }
    const T& operator[](int k) const { return items[k].value; }
  };

  // `rows` holds the start of each operand in the table.
  LAZULI_INLINE host_row(const operand* table, std::byte* const* rows, int first, int count)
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

  // The row of an operand that is windowed holds addresses. See point.hpp.
  struct row_cursor {
    using calls = host_calls;

    std::byte* const* rows;
    int first;

    template <class T>
    [[nodiscard, gnu::always_inline]] index_t place(int ahead, int k) const {
      return reinterpret_cast<const index_t*>(rows[ahead])[first + k];
    }
  };

  [[nodiscard]] row_cursor cursor() const { return {rows_ + next_, first_}; }
  [[nodiscard]] bool owns(int k) const { return k < count_; }

  static constexpr int size = Chunk;
  static constexpr bool reduces = false;
  static constexpr bool eager = false;
  static constexpr bool is_interior = Interior;

  // A function that can be vectorised only by itself is computed at once, and any other when it is
  // asked for.
  template <class Values, class F = std::remove_cvref_t<decltype(Values::function)>>
  static constexpr bool holds =
      Chunk > 1 && (vector_form<F, decltype(std::declval<Values>()[0])>::value || estimated<F>);

  template <class Tile, class F, std::size_t... I, class... Arguments>
  [[nodiscard, gnu::always_inline]] auto
  hold(const map_values<Tile, F, indexed_pack<std::index_sequence<I...>, Arguments...>>& pending)
      const {
    using T = decltype(pending[0]);
    values<T> results;
    clear_if_short(results);
    if constexpr (estimated<F>) {
      int doubts = 0;
      for (int k = 0; k < count_; ++k) {
        results.items[k].value =
            pending.function.estimate(detail::item_at<I>(pending.arguments)[k]...);
        doubts += results[k] == F::unsure ? 1 : 0;
      }
      for (int k = 0; k < count_ && doubts > 0; ++k) {
        results.items[k].value = results[k] == F::unsure ? pending[k] : results[k];
      }
    } else {
      vector_form<F, T>::apply(
          results.data(), count_,
          whole_chunk<T>(detail::item_at<I>(pending.arguments), values<T>{})...);
    }
    return results;
  }

  template <class T, class Values>
  [[nodiscard, gnu::always_inline]] values<T> compute(const Values& pending) const {
    values<T> results;
    clear_if_short(results);
    for (int k = 0; k < count_; ++k) {
      ::new (static_cast<void*>(&results.items[k].value)) T(detail::convert<T>(pending[k]));
    }
    return results;
  }

  template <class T>
  [[gnu::always_inline]] void store(int target, const values<T>& results) const {
    std::memcpy(static_cast<void*>(reinterpret_cast<T*>(rows_[target]) + first_), results.items,
                static_cast<std::size_t>(count_) * sizeof(T));
  }

  // The planner has seen to it that no position writes what another reads. Only g++ can be told
  // that without being made to vectorise, and others have to go through a local array.
  template <class T, class Values>
  [[gnu::always_inline]] void assign(int target, const Values& pending) const {
#if defined(__GNUC__) && !defined(__clang__)
    T* out = reinterpret_cast<T*>(rows_[target]) + first_;
#pragma GCC ivdep
    for (int k = 0; k < count_; ++k) {
      ::new (static_cast<void*>(out + k)) T(detail::convert<T>(pending[k]));
    }
#else
    store(target, compute<T>(pending));
#endif
  }

  // Merges values into those that an operand holds.
  template <class T, class Op, class Values>
  [[gnu::always_inline]] void merge(int target, const Op& op, const Values& later) const {
    detail::merge_each(reinterpret_cast<T*>(rows_[target]) + first_, op, later, count_);
  }

private:
  // A vector function reads beyond the last value. Zeros there would make `log` raise an exception
  // in the processor that the data does not. A whole chunk of an array is read where it lies.
  template <class T, class Values>
  [[nodiscard, gnu::always_inline]] const T* whole_chunk(const Values& pending,
                                                         values<T>&& room) const {
    if constexpr (std::is_same_v<Values, const T*>) {
      if (count_ == Chunk) {
        return pending;
      }
    }
    for (int k = 0; k < count_; ++k) {
      room.items[k].value = detail::convert<T>(pending[k]);
    }
    for (int k = count_; k < Chunk; ++k) {
      room.items[k].value = room[0];
    }
    return room.data();
  }

  // A chunk is copied whole.
  template <class T>
  [[gnu::always_inline]] void clear_if_short(values<T>& room) const {
    if (count_ < Chunk) {
      std::memset(static_cast<void*>(room.items), 0, sizeof(room.items));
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

// Calls `body` with a tile for each chunk of a row. Once that is inlined, the loops for whole
// chunks have a known length, and so vectorise well.
template <class Evaluator, bool Interior = false, class Body>
[[gnu::always_inline]] inline void for_each_chunk(const operand* table, std::byte* const* rows,
                                                  int count, const Body& body) {
  constexpr int chunk = Evaluator::facts.sizes.widest <= 16 ? 32 : 1;
  using tile = tile_for<host_row<chunk, Interior>, Evaluator>;
  int done = 0;
  for (; done + chunk <= count; done += chunk) {
    tile whole(table, rows, done, chunk);
    body(whole);
  }
  if (chunk > 1 && done < count) {
    tile rest(table, rows, done, count % chunk);
    body(rest);
  }
}

// T is void if the evaluator has several outputs, which it then writes itself.
template <class T, class Evaluator, bool Interior = false>
void evaluate_row(const void* evaluator, const operand* table, std::byte* const* rows, int count) {
  const auto& root = *static_cast<const Evaluator*>(evaluator);
  detail::for_each_chunk<Evaluator, Interior>(table, rows, count,
                                              [&](auto& tile) __attribute__((always_inline)) {
                                                if constexpr (std::is_void_v<T>) {
                                                  root.template write<compiled_for::all>(tile);
                                                } else {
                                                  tile.template assign<T>(0, root.load(tile));
                                                }
                                              });
}

} // namespace lazuli::detail
