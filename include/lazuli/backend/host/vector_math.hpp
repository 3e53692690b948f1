// Math functions of a whole chunk at once, from the GNU C library's libmvec, which the linker adds
// with libm. They are within 4 ULP. With g++ they use the widest vectors that the processor has,
// whatever its flags are. Elsewhere no function has such a form.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

namespace lazuli::detail {

// Specialised with `static void apply(T* results, int count, const T*... arguments)`, for a functor
// that has such a form. The arrays have whole vectors of any width.
template <class Functor, class T>
struct vector_form : std::false_type {};

#if defined(__x86_64__) && defined(__GLIBC__)
#define LAZULI_LIBMVEC __GLIBC_MINOR__ // 22 has the first functions, and 35 the rest

template <class T, std::size_t Bytes>
struct simd_of {
  using type [[gnu::vector_size(Bytes), gnu::may_alias, gnu::aligned(alignof(T))]] = T;
};

// The three forms of a function have one signature here, so that declaring them needs no vectors.
using vector_function = void (*)();

// NOLINTBEGIN(bugprone-macro-parentheses): it makes a function
#define LAZULI_VECTOR_LOOP(name, bytes, instructions)                                              \
  template <class T, class... Arguments>                                                           \
  [[gnu::target(instructions)]] void name(vector_function function, T* results, int count,         \
                                          const Arguments*... arguments) {                         \
    using simd = typename simd_of<T, bytes>::type;                                                 \
    const auto typed =                                                                             \
        reinterpret_cast<simd (*)(typename simd_of<Arguments, bytes>::type...)>(function);         \
    for (int i = 0; i < count; i += bytes / int{sizeof(T)}) {                                      \
      *reinterpret_cast<simd*>(results + i) =                                                      \
          typed(*reinterpret_cast<const simd*>(arguments + i)...);                                 \
    }                                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
LAZULI_VECTOR_LOOP(apply_with_sse, 16, "sse2")
LAZULI_VECTOR_LOOP(apply_with_avx2, 32, "avx2")
LAZULI_VECTOR_LOOP(apply_with_avx512, 64, "avx512f")
#undef LAZULI_VECTOR_LOOP

template <class Forms>
struct libmvec_form : std::true_type {
  template <class T, class... Arguments>
  static void apply(T* results, int count, const Arguments*... arguments) {
    // clang puts an argument on the stack, where the function does not look, unless its command
    // line allows vectors of that width.
#if !defined(__clang__) || defined(__AVX512F__)
    if (__builtin_cpu_supports("avx512f")) {
      detail::apply_with_avx512(Forms::avx512, results, count, arguments...);
      return;
    }
#endif
#if !defined(__clang__) || defined(__AVX__)
    if (__builtin_cpu_supports("avx2")) {
      detail::apply_with_avx2(Forms::avx2, results, count, arguments...);
      return;
    }
#endif
    detail::apply_with_sse(Forms::sse, results, count, arguments...);
  }
};

// The compiler would not vectorise std::sqrt, which may have to set errno.
struct vector_root : std::true_type {
  template <class T>
  static void apply(T* results, int count, const T* squares) {
    using simd = typename simd_of<T, 16>::type;
#ifdef __AVX__
#define LAZULI_ENCODING "v"
#else
#define LAZULI_ENCODING
#endif
    for (int i = 0; i < count; i += 16 / int{sizeof(T)}) {
      simd x = *reinterpret_cast<const simd*>(squares + i);
      if constexpr (sizeof(T) == 4) { // NOLINT(bugprone-branch-clone): the instructions differ
        asm(LAZULI_ENCODING "sqrtps %0, %0" : "+x"(x));
      } else {
        asm(LAZULI_ENCODING "sqrtpd %0, %0" : "+x"(x));
      }
      *reinterpret_cast<simd*>(results + i) = x;
    }
#undef LAZULI_ENCODING
  }
};

#else
#define LAZULI_LIBMVEC 0
#endif

} // namespace lazuli::detail
