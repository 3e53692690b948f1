// What NVRTC has built in, for the host's compiler. It goes before the source of a kernel.
#pragma once

#define __device__
#define __global__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static thread_local

struct alignas(8) uint2 {
  unsigned x, y;
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

static thread_local struct {
  unsigned x;
} blockIdx, threadIdx;

inline void* operator new(decltype(sizeof(0)), void* place) { return place; }

#define EMULATOR_MATH(name)                                                                        \
  template <class T, class... Rest>                                                                \
  T name(T x, Rest... rest) {                                                                      \
    if constexpr (sizeof(T) == 4) {                                                                \
      return __builtin_##name##f(x, rest...);                                                      \
    } else {                                                                                       \
      return __builtin_##name(x, rest...);                                                         \
    }                                                                                              \
  }

#define EMULATOR_TEST(name)                                                                        \
  template <class T>                                                                               \
  bool name(T x) {                                                                                 \
    return __builtin_##name(x) != 0;                                                               \
  }

// clang-format off
EMULATOR_MATH(acos) EMULATOR_MATH(acosh) EMULATOR_MATH(asin) EMULATOR_MATH(asinh)
EMULATOR_MATH(atan) EMULATOR_MATH(atan2) EMULATOR_MATH(atanh) EMULATOR_MATH(cbrt)
EMULATOR_MATH(ceil) EMULATOR_MATH(copysign) EMULATOR_MATH(cos) EMULATOR_MATH(cosh)
EMULATOR_MATH(erf) EMULATOR_MATH(erfc) EMULATOR_MATH(exp) EMULATOR_MATH(exp2) EMULATOR_MATH(expm1)
EMULATOR_MATH(fabs) EMULATOR_MATH(floor) EMULATOR_MATH(fma) EMULATOR_MATH(fmax) EMULATOR_MATH(fmin)
EMULATOR_MATH(fmod) EMULATOR_MATH(frexp) EMULATOR_MATH(hypot) EMULATOR_MATH(ldexp)
EMULATOR_MATH(lgamma) EMULATOR_MATH(log) EMULATOR_MATH(log10) EMULATOR_MATH(log1p)
EMULATOR_MATH(log2) EMULATOR_MATH(modf) EMULATOR_MATH(nextafter) EMULATOR_MATH(pow)
EMULATOR_MATH(rint) EMULATOR_MATH(sin) EMULATOR_MATH(sinh) EMULATOR_MATH(sqrt) EMULATOR_MATH(tan)
EMULATOR_MATH(tanh) EMULATOR_MATH(trunc)
EMULATOR_TEST(isfinite) EMULATOR_TEST(isinf) EMULATOR_TEST(isnan) EMULATOR_TEST(signbit)

template <class T> T rsqrt(T x) { return 1 / sqrt(x); }
template <class T> void sincos(T x, T* s, T* c) { *s = sin(x), *c = cos(x); }
// clang-format on

inline float __fmul_rn(float a, float b) { return a * b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fsqrt_rn(float x) { return sqrt(x); }

inline unsigned long __umul64hi(unsigned long a, unsigned long b) {
  return static_cast<unsigned long>(__uint128_t{a} * b >> 64);
}

inline float __double2float_rz(double x) {
  const auto nearest = static_cast<float>(x);
  return fabs(double{nearest}) > fabs(x) ? nextafter(nearest, 0.F) : nearest;
}

// The instructions of code for GPUs before sm_80, which their operands tell apart.
inline void ptx(const char*, float& to, unsigned short from) {
  to = __builtin_bit_cast(_Float16, from);
}

template <class Floating>
void ptx(const char*, unsigned short& to, Floating from) {
  to = __builtin_bit_cast(unsigned short, static_cast<_Float16>(from));
}

inline void ptx(const char*, float& product, float factor) { product *= factor; }

// rcp and rsqrt, which take what is subnormal for zero.
inline void ptx(const char* text, float& x) {
  const auto flushed = [](double y) { return float(fabs(y) < 0x1p-126 ? 0 * y : y); };
  x = flushed(1 / (text[1] == 'c' ? flushed(x) : sqrt(double{flushed(x)})));
}

inline void ptx(const char*) {}

inline void ptx(const char*, const void* /*prefetched*/) {}

inline void ptx(const char*, long address, long first, long second) {
  reinterpret_cast<long*>(address)[0] = first;
  reinterpret_cast<long*>(address)[1] = second;
}

// Lets the other threads of the warp, or of the block, get as far.
static thread_local void (*give_way)(bool to_block);

static inline void wait_for_others(bool of_block) {
  const unsigned own = threadIdx.x;
  give_way(of_block);
  threadIdx.x = own;
}

static inline void __syncthreads() { wait_for_others(true); }
static inline void __syncwarp() { wait_for_others(false); }
inline void __threadfence() {}

static inline int __syncthreads_or(bool own) {
  static thread_local bool any;
  any = any || own;
  __syncthreads();
  const bool seen = any;
  __syncthreads();
  any = false;
  return seen;
}

// A lane may be one shuffle ahead of another, so they use two sets of words in turn.
static inline unsigned __shfl_sync(unsigned, unsigned own, unsigned lane) {
  static thread_local unsigned words[2][1024];
  static thread_local unsigned turns[1024];
  unsigned* const set = words[++turns[threadIdx.x] % 2];
  set[threadIdx.x] = own;
  __syncwarp();
  return set[threadIdx.x / 32 * 32 + lane % 32];
}

static inline unsigned __ballot_sync(unsigned, bool own) {
  unsigned votes = own ? 1U << threadIdx.x % 32 : 0;
  for (unsigned apart = 1; apart < 32; apart *= 2) {
    votes |= __shfl_sync(~0U, votes, threadIdx.x ^ apart);
  }
  return votes;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }

inline unsigned atomicInc(unsigned* count, unsigned last) {
  const unsigned before = *count;
  *count = before >= last ? 0 : before + 1;
  return before;
}

#define EMULATOR_ENTRY                                                                             \
  extern "C" void emulate(unsigned block, unsigned thread, const void* given,                      \
                          void (*wait)(bool)) {                                                    \
    blockIdx.x = block, threadIdx.x = thread, give_way = wait;                                     \
    lazuli::detail::lazuli_kernel(*static_cast<const lazuli::detail::parameters*>(given));         \
  }
