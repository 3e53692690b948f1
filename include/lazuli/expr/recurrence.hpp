// A recurrence as both backends see it: lines along one axis, each with a state that takes one step
// for each of its positions.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/point.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// Makes one value of the elements that a step takes.
struct into_pack {
  template <class... T>
  LAZULI_INLINE pack<T...> operator()(const T&... elements) const {
    return {{elements}...};
  }
};

// The part of a state that is all of it.
inline constexpr std::size_t whole_state = ~std::size_t{0};

LAZULI_EITHER_SPACE
template <std::size_t Part, class State>
LAZULI_INLINE auto part_of_state(const State& state) {
  if constexpr (Part == whole_state) {
    return state;
  } else {
    return get<Part>(state);
  }
}

// Where the operands are at the start of one line: addresses, or else positions. See point.hpp.
template <class Calls>
struct line_start {
  using calls = Calls;

  const index_t* origins;

  template <class T>
  [[nodiscard]] LAZULI_INLINE index_t place(int entry, int /*k*/) const {
    return origins[entry];
  }
};

// Its table has a destination for each of the Parts, and then the operands of the two trees.
template <int Rank, class F, class State, class Initial, class Items, std::size_t... Parts>
struct recurrence_lines {
  using state = State;
  using item = typename Items::value_type;
  static constexpr int outputs = sizeof...(Parts);
  static constexpr int first_item = outputs + Initial::facts.operands;
  static constexpr int operands = first_item + Items::facts.operands;
  static constexpr int across = most(Rank - 1, 1);

  F function;
  Initial initial;
  Items items;

  index_t count = 1;
  index_t length = 0;
  wide_divisor extents[across]{}; // the one on which lines lie closest first
  index_t firsts[operands]{};
  index_t strides[operands][across]{}; // in bytes for an array, as are the steps
  per_axis<1> steps[operands]{};

  LAZULI_INLINE void find_start(index_t line, index_t* origins) const {
    index_t places[across];
    LAZULI_UNROLL
    for (int axis = 0; axis < across; ++axis) {
      places[axis] = extents[axis].take_from(line);
    }
    LAZULI_UNROLL
    for (int entry = 0; entry < operands; ++entry) {
      origins[entry] = firsts[entry];
      LAZULI_UNROLL
      for (int axis = 0; axis < across; ++axis) {
        origins[entry] += places[axis] * strides[entry][axis];
      }
    }
  }

  LAZULI_EITHER_SPACE
  template <class Calls>
  [[nodiscard]] LAZULI_INLINE State first_state(const index_t* origins) const {
    point_tile<line_start<Calls>, 1> point({origins}, outputs, 0, {{0}}, steps + outputs);
    return static_cast<State>(detail::computed(initial.load(point)[0]));
  }

  LAZULI_EITHER_SPACE
  template <class Calls>
  [[nodiscard]] LAZULI_INLINE item item_of(const index_t* origins, index_t k) const {
    point_tile<line_start<Calls>, 1> point({origins}, first_item, 0, {{k}}, steps + first_item);
    return items.load(point)[0];
  }

  LAZULI_EITHER_SPACE
  template <class Calls, std::size_t... I, class... T>
  LAZULI_INLINE void advance(State& now,
                             const indexed_pack<std::index_sequence<I...>, T...>& elements) const {
    ::new (static_cast<void*>(&now))
        State(Calls::invoke(function, State(now), detail::item_at<I>(elements)...));
  }

  LAZULI_EITHER_SPACE
  LAZULI_INLINE void store(const index_t* origins, index_t k, const State& now) const {
    int entry = 0;
    ((store_part(origins[entry] + k * steps[entry].along[0], detail::part_of_state<Parts>(now)),
      ++entry),
     ...);
  }

private:
  template <class T>
  LAZULI_INLINE static void store_part(index_t address, const T& value) {
    ::new (reinterpret_cast<T*>(address)) T(value); // NOLINT(performance-no-int-to-ptr)
  }
};

} // namespace lazuli::detail
