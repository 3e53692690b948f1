// Members that NumPy's arrays have and Lazuli's do not. Each is an error that says what to write.
#pragma once

#include <lazuli/base/config.hpp>

#include <initializer_list>

// The result is deduced, so that the advice comes before any error in the code around the call.
#define LAZULI_NO_MEMBER(name, instead)                                                            \
  template <class Result = void, class... Arguments>                                               \
  auto name(const Arguments&... /*arguments*/) const {                                             \
    static_assert(never<Result>, "lazuli: " #name " is not a member; write " instead);             \
  }                                                                                                \
  template <class Item>                                                                            \
  auto name(std::initializer_list<Item> /*list*/) const {                                          \
    name<Item>(); /* NOLINT(bugprone-macro-parentheses): it names a template */                    \
  }

namespace lazuli::detail {

template <class Derived>
struct numpy_members {
  LAZULI_NO_MEMBER(T, "lz::transpose(a)")
  LAZULI_NO_MEMBER(transpose, "lz::transpose(a) or lz::permute_dims(a, axes)")
  LAZULI_NO_MEMBER(reshape, "lz::reshape(a, extents...)")
  LAZULI_NO_MEMBER(flatten, "lz::eval(lz::reshape(a, -1))")
  LAZULI_NO_MEMBER(ravel, "lz::reshape(a, -1)")
  LAZULI_NO_MEMBER(squeeze, "lz::squeeze(a, axis)")
  LAZULI_NO_MEMBER(fill, "a = value")
  LAZULI_NO_MEMBER(copy, "lz::eval(a)")
  LAZULI_NO_MEMBER(astype, "lz::astype<T>(a)")
  LAZULI_NO_MEMBER(clip, "lz::clip(a, low, high)")
  LAZULI_NO_MEMBER(conj, "lz::conj(a)")
  LAZULI_NO_MEMBER(real, "lz::real(a)")
  LAZULI_NO_MEMBER(imag, "lz::imag(a)")
  LAZULI_NO_MEMBER(dot, "lz::dot(a, b) or lz::matmul(a, b)")
  LAZULI_NO_MEMBER(sum, "lz::sum(a)")
  LAZULI_NO_MEMBER(prod, "lz::prod(a)")
  LAZULI_NO_MEMBER(mean, "lz::mean(a)")
  LAZULI_NO_MEMBER(var, "lz::var(a)")
  LAZULI_NO_MEMBER(min, "lz::min(a)")
  LAZULI_NO_MEMBER(max, "lz::max(a)")
  LAZULI_NO_MEMBER(argmin, "lz::argmin(a)")
  LAZULI_NO_MEMBER(argmax, "lz::argmax(a)")
  LAZULI_NO_MEMBER(any, "lz::any(a)")
  LAZULI_NO_MEMBER(all, "lz::all(a)")
  LAZULI_NO_MEMBER(cumsum, "lz::cumsum(a)")
  LAZULI_NO_MEMBER(sort, "a = lz::sort(a)")
  LAZULI_NO_MEMBER(argsort, "lz::argsort(a)")
};

} // namespace lazuli::detail

#undef LAZULI_NO_MEMBER
