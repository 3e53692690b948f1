// The node that scans a tree. Like a reduction it is a terminal, placed in the dense array of its
// results. It runs before the tree around it, unless one generated kernel can do both.
#pragma once

#include <lazuli/base/layout.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/operand.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <class T, class Op, bool Exclusive>
struct scanner {
  using value_type = T;
  using op = Op;
  static constexpr bool exclusive = Exclusive;

  // A complex 1 is no identity for an infinite factor.
  static constexpr bool portable =
      is_portable<Op> && (!complex_number<T> || requires { Op::is_addition; });

  Op merge;
  std::conditional_t<Exclusive, T, std::nullptr_t> initial;
};

// A scan as the functor of a map, which only a generated kernel can evaluate.
template <class Scanner>
struct scanned {
  static constexpr bool portable = Scanner::portable;
  static constexpr int cost = costly;

  Scanner scan;
  typename Scanner::value_type identity;
};

template <class F>
inline constexpr bool is_scanned = false;

template <class Scanner>
inline constexpr bool is_scanned<scanned<Scanner>> = true;

// The scanner is portable, and so adds or multiplies. Adding -0 leaves even a -0 as it is.
template <class Scanner, class Source>
auto as_map(const Scanner& scan, Source source) {
  using T = typename Scanner::value_type;
  constexpr bool adds = requires { Scanner::op::is_addition; };
  return detail::make_map<T>(scanned<Scanner>{scan, adds ? T(-T{}) : convert<T>(1)},
                             std::move(source));
}

// A flat scan runs over all elements in C order, and any other along `axis`.
template <class Scanner, class Source, bool Flat, int Rank>
struct scan_node {
  using value_type = typename Scanner::value_type;
  using space = typename Source::space;
  static constexpr int rank = Rank;
  static constexpr bool flat = Flat;

  struct evaluator {
    static constexpr tree_facts facts{.staged = 1,
                                      .copies = Source::evaluator::facts.copies,
                                      .reshapes = Source::evaluator::facts.reshapes,
                                      .unportable = Source::evaluator::facts.unportable +
                                                    (Scanner::portable ? 0 : 1)};
  };

  Scanner function;
  Source source;
  int axis;
  std::uint64_t origin; // the same for all copies of the node
  detail::layout<Rank> layout;

  [[nodiscard]] const lazuli::shape<Rank>& shape() const { return layout.shape; }

  template <int To>
  [[nodiscard]] scan_node<Scanner, Source, Flat, To>
  with_layout(const detail::layout<To>& other) const {
    return {function, source, axis, origin, other};
  }

  template <class Other>
  [[nodiscard]] scan_node<Scanner, Other, Flat, Rank> with_source(Other other) const {
    return {function, std::move(other), axis, origin, layout};
  }

  // The dense array of results.
  [[nodiscard]] auto results() const {
    if constexpr (Flat) {
      return dense_layout(lazuli::shape<1>(size_of(source.shape())));
    } else {
      return dense_layout(source.shape());
    }
  }
};

template <class Node>
inline constexpr bool is_scan = false;

template <class Scanner, class Source, bool Flat, int Rank>
inline constexpr bool is_scan<scan_node<Scanner, Source, Flat, Rank>> = true;

} // namespace lazuli::detail
