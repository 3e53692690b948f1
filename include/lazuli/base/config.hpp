// The few things that depend on the compiler.
#pragma once

#ifdef __CUDACC__

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700 // as it is by default before CUDA 13
#error "lazuli: this GPU is too old; name yours with -arch=native or CMAKE_CUDA_ARCHITECTURES"
#endif

/// Marks a function that runs on the host and on the device, such as one given to `map`.
#define LAZULI_FN __host__ __device__

#define LAZULI_INLINE __host__ __device__ __forceinline__

// Goes on each function whose body differs between CUDA and plain C++ files, and on its callers,
// so that the linker never takes one kind for the other.
#define LAZULI_PER_COMPILER [[gnu::abi_tag("cuda")]]

#else

#define LAZULI_FN
#define LAZULI_INLINE [[gnu::always_inline]] inline
#define LAZULI_PER_COMPILER

#endif

// For planning code that every statement shares. Copying it into each caller would add seconds to a
// build to save nanoseconds.
#ifdef __clang__
#define LAZULI_ONE_COPY gnu::noinline
#define LAZULI_NO_COPY gnu::gnu_inline, gnu::noinline
#else
#define LAZULI_ONE_COPY gnu::noinline, gnu::noclone
#define LAZULI_NO_COPY gnu::gnu_inline, gnu::optimize(0) // g++ refuses noinline here
#endif

// The same for a free function that no compiler option changes. With lazuli::compiled, other files
// read its definition but leave its code to cmake/compiled.cpp, which must include its header.
#ifdef LAZULI_BUILDING_COMPILED
#define LAZULI_OUT_OF_LINE [[LAZULI_ONE_COPY, gnu::used]] inline
#elif defined(LAZULI_COMPILED)
#define LAZULI_OUT_OF_LINE [[LAZULI_NO_COPY]] extern inline
#else
#define LAZULI_OUT_OF_LINE [[LAZULI_ONE_COPY]] inline
#endif

// Goes on a function whose definition is not even read with lazuli::compiled, nor by nvcc's passes
// for the device.
#if defined(LAZULI_COMPILED) || defined(__CUDA_ARCH__)
#define LAZULI_COMPILED_FN [[gnu::visibility("hidden")]]
#else
#define LAZULI_COMPILED_FN [[gnu::visibility("hidden")]] inline
#endif

// Goes on the state that orders work, which a program and its shared libraries must have in common
// even if they hide their symbols. Users' version scripts look for the first tag. The second
// changes whenever the layout of that state does, so that unrelated libraries in one process may
// use different releases.
#define LAZULI_ONE_PER_PROCESS [[gnu::visibility("default"), gnu::abi_tag("v1", "v2")]]

// Goes on code that must use the CUDA runtime of its caller. Each shared library may link a runtime
// of its own, which alone knows that library's kernels and its last error.
#define LAZULI_PER_LIBRARY [[gnu::visibility("hidden")]]

// Goes before a template that serves both spaces by calling into a tile, which serves only one.
#ifdef __NVCC__
#define LAZULI_EITHER_SPACE _Pragma("nv_exec_check_disable")
#pragma nv_diag_suppress 2648 // nvcc takes a member template's one abi_tag for two
#else
#define LAZULI_EITHER_SPACE
#endif

// For loops of such templates. In a kernel, only an unrolled loop keeps an array in registers.
#ifdef __CUDA_ARCH__
#define LAZULI_UNROLL _Pragma("unroll")
#define LAZULI_NO_UNROLL _Pragma("unroll 1")
#else
#define LAZULI_UNROLL
#define LAZULI_NO_UNROLL
#endif

namespace lazuli::detail {

#ifdef __CUDACC__
constexpr bool compiles_kernels = true;
#else
constexpr bool compiles_kernels = false;
#endif

// False, but only once a template is instantiated.
template <class...>
inline constexpr bool never = false;

} // namespace lazuli::detail
