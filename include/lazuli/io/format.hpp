// `std::format("{}", e)`, where the standard library has it. The text is that of `<<`.
#pragma once

#include <lazuli/io/print.hpp>

#include <version>

#ifdef __cpp_lib_format

#include <algorithm>
#include <format>
#include <string>

namespace lazuli::detail {

// From C++23 on, the standard formats a host array itself, as a range.
template <class E>
concept formatted_by_the_standard =
#ifdef __cpp_lib_format_ranges
    std::ranges::input_range<E>;
#else
    never<E>;
#endif

struct formatter_without_options {
  static constexpr auto parse(std::format_parse_context& options) {
    if (options.begin() != options.end() && *options.begin() != '}') {
      throw std::format_error("lazuli: an array or a shape is formatted with {} alone");
    }
    return options.begin();
  }
};

} // namespace lazuli::detail

template <lazuli::detail::printable E>
  requires(!lazuli::detail::formatted_by_the_standard<E>)
struct std::formatter<E> : lazuli::detail::formatter_without_options {
  template <class Context>
  LAZULI_PER_COMPILER auto format(const E& e, Context& to) const {
    return std::ranges::copy(lazuli::detail::printed(e), to.out()).out;
  }
};

template <class Shape>
  requires(std::same_as<Shape, lazuli::shape<Shape::rank>> &&
           !lazuli::detail::formatted_by_the_standard<Shape>)
struct std::formatter<Shape> : lazuli::detail::formatter_without_options {
  template <class Context>
  auto format(const Shape& extents, Context& to) const {
    return std::ranges::copy(to_string(extents), to.out()).out;
  }
};

#endif
