// The functors that start, merge and finish the states of reductions.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/expr/functions/complex.hpp>
#include <lazuli/expr/functions/select.hpp>

#include <cmath>

LAZULI_PORTABLE(
    reduction, namespace lazuli::detail::fn {
      struct as_it_is {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE T operator()(const T& total) const {
          return total;
        }
      };

      template <class T>
      struct placed {
        T value;
        index_t place;
      };

      template <class T>
      struct with_place {
        static constexpr bool portable = true;

        LAZULI_INLINE placed<T> operator()(T value, index_t place) const { return {value, place}; }
      };

      template <bool Greatest>
      struct first_extreme {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE placed<T> operator()(const placed<T>& a, const placed<T>& b) const {
          const bool a_holds =
              fn::is_nan(a.value) || (Greatest ? a.value >= b.value : a.value <= b.value);
          const bool b_holds =
              fn::is_nan(b.value) || (Greatest ? b.value >= a.value : b.value <= a.value);
          const bool first = a_holds && (!b_holds || a.place < b.place);
          return {first ? a.value : b.value, first ? a.place : b.place};
        }
      };

      struct place_of {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE index_t operator()(const placed<T>& winner) const {
          return winner.place;
        }
      };

      template <class Real>
      struct divide_by {
        static constexpr bool portable = true;

        Real count;

        template <class T>
        LAZULI_INLINE T operator()(const T& total) const {
          if constexpr (complex_number<T>) {
            return {total.real() / count, total.imag() / count};
          } else {
            return total / count;
          }
        }
      };

      // The mean is kept as a distance from one of the elements, so that it is not rounded to the
      // precision of values that may be far larger than their spread.
      template <class T>
      struct moments {
        T anchor;
        T mean;
        real_t<T> count;
        real_t<T> squares; // of the distances from the mean
      };

      template <class T>
      struct moments_of {
        static constexpr bool portable = true;

        template <class From>
        LAZULI_INLINE moments<T> operator()(const From& element) const {
          const T x = convert<T>(element);
          return {x, T{}, 1, abs2{}(x * real_t<T>{0})}; // NaN, unless x is finite
        }
      };

      // Chan, Golub and LeVeque, 1979.
      struct pool_moments {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE moments<T> operator()(const moments<T>& a, const moments<T>& b) const {
          if (a.count == 0 || b.count == 0) {
            return a.count == 0 ? b : a;
          }
          const real_t<T> count = a.count + b.count;
          const real_t<T> share = b.count / count;
          const T gap = (b.anchor - a.anchor) + (b.mean - a.mean);
          return {a.anchor, a.mean + gap * share, count,
                  a.squares + b.squares + abs2{}(gap) * (a.count * share)};
        }

        // Of those single elements that count, with one division for all.
        template <class T, int N>
        LAZULI_INLINE static moments<T> of_elements(const moments<T> (&each)[N],
                                                    const bool (&counts)[N]) {
          moments<T> all{each[0].anchor, T{}, 0, 0};
          LAZULI_UNROLL
          for (int i = 0; i < N; ++i) {
            all.mean = all.mean + (counts[i] ? each[i].anchor - all.anchor : T{});
            all.count += counts[i] ? real_t<T>{1} : 0;
          }
          all.mean = all.mean * (1 / all.count);
          LAZULI_UNROLL
          for (int i = 0; i < N; ++i) {
            const T gap = each[i].anchor - all.anchor - all.mean;
            all.squares += counts[i] ? abs2{}(gap) : 0;
          }
          return all;
        }
      };

      template <class Real, bool Root>
      struct spread {
        static constexpr bool portable = true;

        Real freedom;

        template <class T>
        LAZULI_INLINE Real operator()(const moments<T>& all) const {
          return Root ? std::sqrt(all.squares / freedom) : all.squares / freedom;
        }
      };

      template <class T>
      struct square_of {
        static constexpr bool portable = true;

        template <class From>
        LAZULI_INLINE real_t<T> operator()(const From& x) const {
          return abs2{}(convert<T>(x));
        }
      };

      struct root_of {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE T operator()(T total) const {
          return std::sqrt(total);
        }
      };
    })
