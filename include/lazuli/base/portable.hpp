// Portable code is compiled with the program, and is also kept as text for generated kernels. So a
// function's arithmetic is written once for the host, for nvcc and for NVRTC.
//
// It may use earlier portable code, the macros below, and the little of the standard library that
// backend/cuda/generate/prelude.hpp has. It can hold no preprocessor directive.
#pragma once

#include <lazuli/base/config.hpp>

// Declares one namespace of code, and `portable_source::name` as its text.
#define LAZULI_PORTABLE(name, ...)                                                                 \
  __VA_ARGS__                                                                                      \
  namespace lazuli::detail::portable_source {                                                      \
  inline constexpr const char* name = #__VA_ARGS__;                                                \
  }

// Statements that only one space compiles.
#ifdef __CUDA_ARCH__
#define LAZULI_IF_DEVICE(...) __VA_ARGS__
#define LAZULI_IF_HOST(...)
#else
#define LAZULI_IF_DEVICE(...)
#define LAZULI_IF_HOST(...) __VA_ARGS__
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define LAZULI_IF_SM_80(...) __VA_ARGS__
#else
#define LAZULI_IF_SM_80(...)
#endif
