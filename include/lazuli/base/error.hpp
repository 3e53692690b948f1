// The exceptions, and how their messages are put together.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lazuli {

/// The base of every exception that Lazuli throws.
class error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Shapes that do not fit together, or one that cannot exist.
class shape_error : public error {
public:
  using error::error;
};

/// An index or an axis out of range.
class index_error : public error {
public:
  using error::error;
};

/// An argument of the right type with a value that cannot be used.
class value_error : public error {
public:
  using error::error;
};

/// A file that does not hold what was asked for.
class format_error : public error {
public:
  using error::error;
};

/// A file that cannot be opened, read or written.
class file_error : public error {
public:
  using error::error;
};

/// A failed call to the CUDA runtime.
class cuda_error : public error {
public:
  using error::error;
};

/// A failed allocation, in either space.
class out_of_memory : public error {
public:
  using error::error;
};

namespace detail {

template <class Part>
void add_to_message(std::string& text, const Part& part) {
  if constexpr (std::integral<Part>) {
    text += std::to_string(part);
  } else if constexpr (std::convertible_to<const Part&, std::string_view>) {
    text += std::string_view(part);
  } else {
    text += to_string(part);
  }
}

template <class... Parts>
std::string message_of(const Parts&... parts) {
  std::string text;
  (detail::add_to_message(text, parts), ...);
  return text;
}

// Out of line, so that a check costs its caller one comparison.
template <class Error, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw Error(detail::message_of(parts...));
}

} // namespace detail
} // namespace lazuli
