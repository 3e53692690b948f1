// Lists with one integer an axis: shapes, strides and axes.
#pragma once

#include <lazuli/base/error.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

namespace lazuli {

/// The type of every size, index and stride.
using index_t = std::int64_t;

inline constexpr int max_rank = 8;

/// Any integer type but `bool`.
template <class T>
concept integer = std::integral<T> && !std::same_as<T, bool>;

namespace detail {

// Saturates, so that a huge unsigned value stays out of range instead of counting from the end.
template <integer I>
constexpr index_t to_index(I value) {
  if constexpr (std::is_unsigned_v<I> && sizeof(I) >= sizeof(index_t)) {
    return value > static_cast<I>(INT64_MAX) ? INT64_MAX : static_cast<index_t>(value);
  } else {
    return value;
  }
}

// An integer of any type, as the user gave it.
struct given_integer {
  template <integer I>
  constexpr given_integer(I number)
      : value(detail::to_index(number)),
        // C++ promotes narrower types to int before it negates them.
        wrapped_bits(std::is_unsigned_v<I> && sizeof(I) >= 4 && number > static_cast<I>(~I{0}) / 2
                         ? 8 * int{sizeof(I)}
                         : 0),
        bits(static_cast<std::uint64_t>(number)) {}

  // Throws if it is more likely a negative number in an unsigned type than a place on such an axis.
  constexpr void check_not_wrapped(const char* role, index_t extent) const {
    if (wrapped_bits == 64 || (wrapped_bits == 32 && (index_t{1} << 32) - value < value - extent)) {
      const index_t negative =
          wrapped_bits == 64 ? static_cast<index_t>(bits) : value - (index_t{1} << 32);
      fail<index_error>(
          {role, " ", bits, " is out of range: it has the unsigned type uint", wrapped_bits,
           wrapped_bits == 64 ? " (size_t)" : "", ", in which ", negative,
           " has wrapped around; convert to a signed type before negating or subtracting, and ",
           "write lz::_ for an open end"});
    }
  }

  index_t value;
  int wrapped_bits; // the width of its type, if that is unsigned and the highest bit is set
  std::uint64_t bits;
};

// An `index_t` that may be negative. Converting a wrapped 64-bit value to one undoes the wrap, but
// converting a 32-bit one does not.
class signed_distance {
public:
  template <std::convertible_to<index_t> Number>
  constexpr signed_distance(const Number& number) : given_(static_cast<index_t>(number)) {}
  constexpr signed_distance(std::uint32_t number) : given_(number) {}

  [[nodiscard]] constexpr index_t checked(const char* role, index_t extent) const {
    given_.check_not_wrapped(role, extent);
    return given_.value;
  }

private:
  given_integer given_;
};

// Follows a number that is refused, in a message.
constexpr const char* hint_if_wrapped(index_t value) {
  return value == INT64_MAX ? "; an unsigned value, such as a size_t, may have wrapped around" : "";
}

constexpr index_t magnitude(index_t x) { return x < 0 ? -x : x; }
constexpr index_t smaller(index_t a, index_t b) { return a < b ? a : b; }
constexpr index_t larger(index_t a, index_t b) { return a < b ? b : a; }

template <class... I>
constexpr int most(I... values) {
  index_t result = 0;
  ((result = larger(result, static_cast<index_t>(values))), ...);
  return static_cast<int>(result);
}

// A set of axes has a bit for each.
constexpr bool has_axis(unsigned set, int axis) { return ((set >> axis) & 1U) != 0; }

// The product of the first `rank` extents that are in a set of axes.
template <class Extent>
constexpr Extent product_over(unsigned set, const Extent* extents, int rank = max_rank) {
  Extent product = 1;
  for (int axis = 0; axis < rank; ++axis) {
    product *= has_axis(set, axis) ? extents[axis] : 1;
  }
  return product;
}

// For a >= 0 and b > 0.
constexpr index_t divide_up(index_t a, index_t b) { return a == 0 ? 0 : (a - 1) / b + 1; }

template <int N>
class index_list {
public:
  static constexpr int rank = N;

  constexpr index_list() = default;

  template <integer... I>
    requires(sizeof...(I) == N && N > 0)
  constexpr explicit(N == 1) index_list(I... values) : values_{detail::to_index(values)...} {}

  constexpr index_t& operator[](int axis) { return values_.data()[axis]; }
  constexpr index_t operator[](int axis) const { return values_.data()[axis]; }
  [[nodiscard]] constexpr const index_t* begin() const { return values_.data(); }
  [[nodiscard]] constexpr const index_t* end() const { return values_.data() + N; }

  operator message_part() const { return {begin(), N}; }

  template <std::size_t Axis>
  [[nodiscard]] constexpr index_t get() const {
    return values_[Axis];
  }

  friend constexpr bool operator==(const index_list&, const index_list&) = default;
  friend std::string to_string(const index_list& list) { return text_from({list}); }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const index_list& list) {
    return out << to_string(list);
  }

private:
  std::array<index_t, static_cast<std::size_t>(N)> values_{};
};

} // namespace detail

/// The extent of each axis: `shape{3, 4}`.
template <int Rank>
struct shape : detail::index_list<Rank> {
  using detail::index_list<Rank>::index_list;
};

/// The signed distance between neighbours along each axis, in elements.
template <int Rank>
struct strides : detail::index_list<Rank> {
  using detail::index_list<Rank>::index_list;
};

/// The same in bytes.
template <int Rank>
struct byte_strides : detail::index_list<Rank> {
  using detail::index_list<Rank>::index_list;
};

/// A list of axes: `axes(2, 0, 1)`. Negative ones count from the end.
template <int Count>
struct axes : detail::index_list<Count> {
  using detail::index_list<Count>::index_list;
};

template <integer... I>
shape(I...) -> shape<sizeof...(I)>;
template <integer... I>
strides(I...) -> strides<sizeof...(I)>;
template <integer... I>
byte_strides(I...) -> byte_strides<sizeof...(I)>;
template <integer... I>
axes(I...) -> axes<sizeof...(I)>;

namespace detail {

// What stands for a shape or for axes in a call such as `zeros({3, 4})`.
template <std::size_t N>
using braced = const given_integer (&)[N];

template <template <int> class List, std::size_t N>
constexpr List<static_cast<int>(N)> listed(braced<N> values) {
  List<static_cast<int>(N)> list;
  for (int i = 0; i < list.rank; ++i) {
    list[i] = values[i].value;
  }
  return list;
}

// For shapes that have passed check_shape.
template <int Rank>
constexpr index_t size_of(const shape<Rank>& extents) {
  index_t size = 1;
  for (const index_t extent : extents) {
    size *= extent;
  }
  return size;
}

// Empty axes count as 1 here, so that the strides of an empty array cannot overflow either.
template <int Rank>
[[gnu::noinline]] void check_shape(const shape<Rank>& extents, std::size_t element_size = 1) {
  static_assert(Rank <= max_rank, "lazuli: the highest rank is 8");
  auto bytes = static_cast<index_t>(element_size);
  for (const index_t extent : extents) {
    if (extent < 0) {
      fail<shape_error>({"shape ", extents, " has a negative extent"});
    }
    if (extent > 1 && bytes > INT64_MAX / extent) {
      fail<shape_error>({"shape ", extents, " is too large: its size does not fit in 64 bits",
                         hint_if_wrapped(extent)});
    }
    bytes *= larger(extent, 1);
  }
}

// Returns the axis counted from the front.
inline int check_axis(const char* operation, index_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    fail<index_error>(
        {operation, ": axis ", axis, " is out of range for rank ", rank, hint_if_wrapped(axis)});
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

template <int Rank>
shape<Rank> broadcast_shapes(const shape<Rank>& only) {
  return only;
}

template <int A, int B>
[[gnu::noinline]] auto broadcast_shapes(const shape<A>& a, const shape<B>& b) {
  constexpr int rank = A < B ? B : A;
  shape<rank> result;
  bool stretched = false;
  for (int back = 1; back <= rank; ++back) {
    const index_t x = back <= A ? a[A - back] : 1;
    const index_t y = back <= B ? b[B - back] : 1;
    if (x != y && x != 1 && y != 1) {
      fail<shape_error>({"cannot broadcast shapes ", a, " and ", b});
    }
    stretched = stretched || x != y;
    result[rank - back] = x == 1 ? y : x;
  }
  if (rank > 1 && stretched) {
    check_shape(result);
  }
  return result;
}

template <int A, int B, int C, int... Rest>
auto broadcast_shapes(const shape<A>& a, const shape<B>& b, const shape<C>& c,
                      const shape<Rest>&... rest) {
  return detail::broadcast_shapes(detail::broadcast_shapes(a, b), c, rest...);
}

template <int From, int To>
[[gnu::noinline]] void check_broadcast(const shape<From>& from, const shape<To>& to) {
  for (int back = 1; back <= From; ++back) {
    if (from[From - back] != 1 && from[From - back] != to[To - back]) {
      fail<shape_error>({"cannot broadcast shape ", from, " to ", to});
    }
  }
}

} // namespace detail
} // namespace lazuli

// For `auto [rows, columns] = a.shape();`.
// NOLINTBEGIN(bugprone-std-namespace-modification): the standard invites these two
template <int Rank>
struct std::tuple_size<lazuli::shape<Rank>>
    : std::integral_constant<std::size_t, static_cast<std::size_t>(Rank)> {};

template <std::size_t Axis, int Rank>
struct std::tuple_element<Axis, lazuli::shape<Rank>> {
  using type = lazuli::index_t;
};
// NOLINTEND(bugprone-std-namespace-modification)
