// The states with which one sweep finds a reduction that, as written, waits for another.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/math.hpp>
#include <lazuli/expr/functions/reduction.hpp>

#include <cuda/std/limits>

LAZULI_PORTABLE(
    dependent, namespace lazuli::detail::fn {
      // A product that an array would have held is rounded, and so may not fuse with a sum.
      struct rounded_product {
        LAZULI_INLINE float operator()(float a, float b) const {
          LAZULI_IF_DEVICE(return __fmul_rn(a, b);)
          LAZULI_IF_HOST(return a * b;)
        }

        LAZULI_INLINE double operator()(double a, double b) const {
          LAZULI_IF_DEVICE(return __dmul_rn(a, b);)
          LAZULI_IF_HOST(return a * b;)
        }
      };

      // Milakov and Gimelshein, 2018.
      template <class T>
      struct exponentials {
        T top;
        T sum; // of exp(x - top)
      };

      template <class T>
      struct exponential_of {
        static constexpr bool portable = true;

        template <class From>
        LAZULI_INLINE exponentials<T> operator()(const From& x) const {
          return {convert<T>(x), 1};
        }
      };

      struct pool_exponentials {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE exponentials<T> operator()(const exponentials<T>& a,
                                                 const exponentials<T>& b) const {
          const T top = maximum{}(a.top, b.top);
          const T share = exp{}(minimum{}(a.top, b.top) - base_for(top));
          return {top, a.top < b.top ? a.sum * share + b.sum : b.sum * share + a.sum};
        }

        // Of those single elements that count, with one exponential for each.
        template <class T, int N>
        LAZULI_INLINE static exponentials<T> of_elements(const exponentials<T> (&each)[N],
                                                         const bool (&counts)[N]) {
          exponentials<T> all{-cuda::std::numeric_limits<T>::infinity(), 0};
          LAZULI_UNROLL
          for (int i = 0; i < N; ++i) {
            all.top = counts[i] ? maximum{}(all.top, each[i].top) : all.top;
          }
          LAZULI_UNROLL
          for (int i = 0; i < N; ++i) {
            const T own = exp{}(each[i].top - base_for(all.top));
            all.sum += counts[i] ? own : 0;
          }
          return all;
        }

        // Elements that are masked with minus infinity add 0, even before any other has been seen.
        template <class T>
        LAZULI_INLINE static T base_for(T top) {
          return top == -cuda::std::numeric_limits<T>::infinity() ? 0 : top;
        }
      };

      struct log_of_exponentials {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE T operator()(const exponentials<T>& all) const {
          return std::isinf(all.top) ? all.top : all.top + log{}(all.sum);
        }
      };

      // The sum of exp(x - base).
      struct exponentials_from {
        template <class T, class Base>
        LAZULI_INLINE T operator()(const exponentials<T>& all, const Base& base) const {
          return all.sum * exp{}(all.top - convert<T>(base));
        }
      };

      struct squares_about_mean {
        template <class T>
        LAZULI_INLINE T operator()(const moments<T>& all) const {
          return all.squares;
        }
      };
    })
