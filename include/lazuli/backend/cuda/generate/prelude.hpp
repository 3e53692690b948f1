// What portable code takes from the standard library, from libcu++ and from CUDA's headers, written
// for NVRTC. With these a generated kernel includes nothing: a header would take over a second to
// compile, and need the toolkit's headers wherever the program runs.
#pragma once

namespace lazuli::detail::prelude {

inline constexpr const char* macros = R"(#define LAZULI_FN __device__
#define LAZULI_INLINE __device__ __forceinline__
#define LAZULI_UNROLL _Pragma("unroll")
#define LAZULI_EITHER_SPACE
#define LAZULI_IF_DEVICE(...) __VA_ARGS__
#define LAZULI_IF_HOST(...)
#if __CUDA_ARCH__ >= 800
#define LAZULI_IF_SM_80(...) __VA_ARGS__
#else
#define LAZULI_IF_SM_80(...)
#endif
)";

inline constexpr const char* standard = R"(namespace lazuli::std {
  using size_t = decltype(sizeof(0));
  using uint8_t = unsigned char;
  using uint16_t = unsigned short;
  using int32_t = int;
  using uint32_t = unsigned;
  using int64_t = long;
  using uint64_t = unsigned long;

  template <class A, class B> inline constexpr bool is_same_v = false;
  template <class A> inline constexpr bool is_same_v<A, A> = true;
  template <class A, class B> concept same_as = is_same_v<A, B>;
  template <class T, class... Any> concept one_of = (same_as<T, Any> || ...);
  template <class T> concept floating_point = one_of<T, float, double>;
  template <class T> concept integral = one_of<T, bool, char, signed char, unsigned char, short,
    unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long, wchar_t,
    char8_t, char16_t, char32_t>;
  template <class T> inline constexpr bool is_signed_v = floating_point<T>;
  template <integral T> inline constexpr bool is_signed_v<T> = T(-1) < T(1);
  template <class T> inline constexpr bool is_unsigned_v = integral<T> && !is_signed_v<T>;

  template <bool First, class A, class B> struct conditional { using type = A; };
  template <class A, class B> struct conditional<false, A, B> { using type = B; };
  template <bool First, class A, class B> using conditional_t = typename conditional<First, A, B>::type;
  template <class T> using make_unsigned_t = conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  template <class T> using make_signed_t = conditional_t<sizeof(T) == 8, int64_t, int32_t>;

  template <class T> struct complex { using value_type = T; T parts[2]; };

  using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atan2, ::atanh, ::cbrt, ::ceil, ::copysign,
    ::cos, ::cosh, ::erf, ::erfc, ::exp, ::exp2, ::expm1, ::fabs, ::floor, ::fma, ::fmax, ::fmin,
    ::fmod, ::frexp, ::hypot, ::isfinite, ::isinf, ::isnan, ::ldexp, ::lgamma, ::log, ::log10,
    ::log1p, ::log2, ::modf, ::nextafter, ::pow, ::rint, ::signbit, ::sin, ::sinh, ::sqrt, ::tan,
    ::tanh, ::trunc;
})";

inline constexpr const char* numbers = R"(namespace lazuli {
  using index_t = std::int64_t;
  inline constexpr int max_rank = 8;

  struct half { std::uint16_t bits; };
  struct bfloat16 { std::uint16_t bits; };

  LAZULI_INLINE float __half2float(half x) {
    float y;
    asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x.bits));
    return y;
  }

  LAZULI_INLINE half __float2half(float x) {
    half y;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y.bits) : "f"(x));
    return y;
  }

  LAZULI_INLINE half __double2half(double x) {
    half y;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(y.bits) : "d"(x));
    return y;
  }

  LAZULI_INLINE float __bfloat162float(bfloat16 x) {
    return __builtin_bit_cast(float, std::uint32_t{x.bits} << 16);
  }

  LAZULI_INLINE bfloat16 __float2bfloat16(float x) {
    const auto bits = __builtin_bit_cast(std::uint32_t, x);
    bfloat16 y{std::uint16_t(x != x ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16)};
    LAZULI_IF_SM_80({ asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(y.bits) : "f"(x)); })
    return y;
  }

  LAZULI_INLINE bfloat16 __double2bfloat16(double x) {
    const float cut = __double2float_rz(x);
    const std::uint32_t inexact = double(cut) != x ? 1 : 0;
    return __float2bfloat16(__builtin_bit_cast(float, __builtin_bit_cast(std::uint32_t, cut) | inexact));
  }

  template <class T>
  struct alignas(2 * sizeof(T)) complex {
    using value_type = T;
    T x;
    T y;
    LAZULI_INLINE constexpr complex(T re = 0, T im = 0) : x(re), y(im) {}
    LAZULI_INLINE T real() const { return x; }
    LAZULI_INLINE T imag() const { return y; }
    LAZULI_INLINE bool operator==(const complex& z) const { return x == z.x && y == z.y; }
    LAZULI_INLINE complex operator-() const { return {-x, -y}; }
    LAZULI_INLINE complex operator+(const complex& z) const { return {x + z.x, y + z.y}; }
    LAZULI_INLINE complex operator-(const complex& z) const { return {x - z.x, y - z.y}; }
    LAZULI_INLINE complex operator-(T a) const { return {x - a, y}; }
    LAZULI_INLINE complex operator*(T a) const { return {x * a, y * a}; }
  };
})";

inline constexpr const char* limits = R"(namespace lazuli::cuda::std {
  template <class T>
  struct numeric_limits {
    static constexpr int digits = lazuli::std::same_as<T, half> ? 11 : 8;
  };

  template <lazuli::std::integral T>
  struct numeric_limits<T> {
    static constexpr int digits = 8 * int(sizeof(T)) - lazuli::std::is_signed_v<T>;
    LAZULI_INLINE static constexpr T max() { return T(~0ULL >> (64 - digits)); }
    LAZULI_INLINE static constexpr T min() { return T(~max()); }
    LAZULI_INLINE static constexpr T quiet_NaN() { return T(); }
  };

  template <lazuli::std::floating_point T>
  struct numeric_limits<T> {
    static constexpr int digits = sizeof(T) == 4 ? 24 : 53;
    LAZULI_INLINE static T max() { return T(digits == 24 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023); }
    LAZULI_INLINE static T min() { return T(digits == 24 ? 0x1p-126 : 0x1p-1022); }
    LAZULI_INLINE static T infinity() { return __builtin_bit_cast(float, 0x7F800000); }
    LAZULI_INLINE static T quiet_NaN() { return __builtin_bit_cast(float, 0x7FC00000); }
  };
})";

} // namespace lazuli::detail::prelude
