// The exceptions, and how their messages are put together.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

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

/// A matrix that is singular or indefinite, or on which a solver does not converge.
class linalg_error : public error {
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

// One part of a message. It only refers to its value, so that all the work of building a message
// is compiled once and not at every check.
class message_part {
public:
  message_part(const char* text) : message_part(std::string_view(text)) {}
  message_part(const std::string& text) : message_part(std::string_view(text)) {}
  message_part(std::string_view text) : items_(text.data()), count_(text.size()) {}

  template <std::integral I>
  message_part(I number)
      : form_(std::is_signed_v<I> ? form::signed_number : form::unsigned_number),
        count_(static_cast<std::uint64_t>(number)) {}

  // With the fewest digits that read back as the same number.
  template <std::floating_point F>
  message_part(F number)
      : form_(sizeof(F) == sizeof(float) ? form::single : form::real),
        count_(__builtin_bit_cast(std::uint64_t, static_cast<double>(number))) {}

  // Written as Python writes a tuple: (), (5,), (3, 4).
  message_part(const std::int64_t* values, int count)
      : form_(form::tuple), items_(values), count_(static_cast<std::uint64_t>(count)) {}

  [[gnu::cold]] void add_to(std::string& text) const {
    if (form_ == form::text) {
      text.append(static_cast<const char*>(items_), count_);
    } else if (form_ == form::signed_number) {
      add_number(text, static_cast<std::int64_t>(count_));
    } else if (form_ == form::unsigned_number) {
      add_number(text, count_);
    } else if (form_ == form::single) {
      add_number(text, static_cast<float>(__builtin_bit_cast(double, count_)));
    } else if (form_ == form::real) {
      add_number(text, __builtin_bit_cast(double, count_));
    } else {
      text.append("(");
      for (std::uint64_t i = 0; i < count_; ++i) {
        add_number(text.append(i == 0 ? "" : ", "), static_cast<const std::int64_t*>(items_)[i]);
      }
      text.append(count_ == 1 ? ",)" : ")");
    }
  }

private:
  enum class form : std::uint8_t { text, signed_number, unsigned_number, single, real, tuple };

  template <class Number>
  [[gnu::cold]] static void add_number(std::string& text, Number number) {
    char digits[32];
    text.append(digits, static_cast<std::size_t>(
                            std::to_chars(digits, digits + sizeof(digits), number).ptr - digits));
  }

  form form_ = form::text;
  const void* items_ = nullptr;
  std::uint64_t count_;
};

using message = std::initializer_list<message_part>;

[[gnu::cold, gnu::noinline]] inline std::string text_from(message parts) {
  std::string text;
  for (const message_part& part : parts) {
    part.add_to(text);
  }
  return text;
}

template <class Error>
[[noreturn, gnu::cold, gnu::noinline]] void fail(message parts) {
  throw Error(text_from(parts));
}

} // namespace detail
} // namespace lazuli
