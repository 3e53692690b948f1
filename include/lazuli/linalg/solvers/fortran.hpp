// Calls to LAPACK's own symbols. Its C headers would define the macro `I`, and would collide with
// the declarations that a program has written for itself.
#pragma once

#include <lazuli/linalg/routines.hpp>

#include <cstddef>
#include <type_traits>

namespace lazuli::detail::fortran {

// Declares `name<T>()`, which is the routine for T.
#define LAZULI_LAPACK(name, complex_name)                                                          \
  void s##name() asm("s" #name "_");                                                               \
  void d##name() asm("d" #name "_");                                                               \
  void c##name() asm("c" #complex_name "_");                                                       \
  void z##name() asm("z" #complex_name "_");                                                       \
  template <class T>                                                                               \
  auto name() {                                                                                    \
    return detail::for_type<T>(s##name, d##name, c##name, z##name);                                \
  }

LAZULI_LAPACK(geev, geev)
LAZULI_LAPACK(geqrf, geqrf)
LAZULI_LAPACK(gesdd, gesdd)
LAZULI_LAPACK(getrf, getrf)
LAZULI_LAPACK(getrs, getrs)
LAZULI_LAPACK(orgqr, ungqr)
LAZULI_LAPACK(potrf, potrf)
LAZULI_LAPACK(syevd, heevd)
LAZULI_LAPACK(trtrs, trtrs)

#undef LAZULI_LAPACK

// Fortran takes every argument by address.
template <class T>
class argument {
public:
  explicit argument(T given) {
    if constexpr (std::is_same_v<T, index_t>) {
      value_ = narrowed(given);
    } else {
      value_ = given;
    }
  }

  void* address() && {
    if constexpr (std::is_pointer_v<T>) {
      return value_;
    } else {
      return &value_;
    }
  }

private:
  std::conditional_t<std::is_same_v<T, index_t>, int, T> value_;
};

// Adds the last argument, `info`, and returns it. After that come the lengths of up to three
// letters.
template <class... Arguments>
int call(void (*routine)(), Arguments... arguments) {
  using signature = void(std::conditional_t<true, void*, Arguments>..., int*, std::size_t,
                         std::size_t, std::size_t);
  int info = 0;
  reinterpret_cast<signature*>(routine)(argument<Arguments>(arguments).address()..., &info, 1, 1,
                                        1);
  return info;
}

} // namespace lazuli::detail::fortran
