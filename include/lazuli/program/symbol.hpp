// A C++ type as plain data: all that code which is no template knows of an element or a functor.
#pragma once

#include <lazuli/base/types.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <concepts>
#include <limits>
#include <type_traits>

namespace lazuli::detail {

struct symbol {
  const char* (*signature)(); // the text of a function's signature, which ends in the type's name
  int size;                   // 0 for a functor without state
  int alignment;
  int cost; // in instructions
  bool has_fast_path;
  int count;              // of its values, if it is a narrow unsigned integer, and otherwise 0
  const symbol* computed; // the type in which arithmetic on it is done, if that is another
};

template <class T>
const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

template <class T>
struct described {
  static constexpr const symbol* computed() {
    if constexpr (std::same_as<T, compute_t<T>>) {
      return nullptr;
    } else {
      return &described<compute_t<T>>::value;
    }
  }

  static constexpr int count() {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) <= 2) {
      return std::numeric_limits<T>::max() + 1;
    } else {
      return 0;
    }
  }

  static constexpr symbol value{
      signature_with<T>,  std::is_empty_v<T> ? 0 : int{sizeof(T)}, alignof(T),
      instructions_of<T>, requires { requires T::has_fast_path; }, count(),
      computed()};
};

// For a type that portable code can name.
template <class T>
inline constexpr const symbol* symbol_of = &described<T>::value;

template <class T>
inline constexpr const symbol* element_symbol =
    symbol_of<std::conditional_t<number<T>, T, raw_bytes<sizeof(T), alignof(T)>>>;

} // namespace lazuli::detail
