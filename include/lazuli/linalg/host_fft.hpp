// Fourier transforms on the host: a line at a time, along one axis after another.
#pragma once

#include <lazuli/backend/host/threads.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/linalg/fft_job.hpp>
#include <lazuli/linalg/fftw_line.hpp>
#include <lazuli/linalg/kiss_line.hpp>
#include <lazuli/linalg/recent.hpp>
#include <lazuli/plan/statement.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace lazuli::detail {

// `Line<Real>` is made from a kind and a length. Its `run(from, to)` takes two different dense
// lines that start at multiples of `line_alignment`, and overwrites the first if the second is
// real.
template <template <class> class Line>
class line_engine {
public:
  static constexpr const char* name = Line<double>::name;
  static constexpr bool scales = true;
  static constexpr bool overwrites_spectrum = false;

  static bool accepts(const fft_job& /*job*/) { return true; }

  line_engine(const fft_job& job, const setting& /*where*/) : job_(job) {
    for (int axis = 0; axis < job_.rank; ++axis) { // one point is its own transform
      const unsigned others = job_.transformed & ~(1U << axis);
      job_.transformed = job_.extents[axis] == 1 && others != 0 ? others : job_.transformed;
    }
  }

  void run() const { job_.in_double ? run_in_precision<double>() : run_in_precision<float>(); }

private:
  static constexpr std::size_t most_plans = 8;

  // Strided lines are copied in groups, which use whole cache lines and pages, and stay in the
  // cache.
  static constexpr index_t most_lines = 16;
  static constexpr index_t group_bytes = 1 << 19;

  // Neighbouring lines of an operand, and their dense copies.
  template <class T>
  struct group {
    T* firsts[most_lines];
    index_t stride;
    index_t length;

    [[nodiscard]] bool is_usable(index_t count) const {
      bool usable = stride == 1;
      for (index_t line = 0; line < count; ++line) {
        usable = usable && address_of(firsts[line]) % line_alignment == 0;
      }
      return usable;
    }

    template <bool Out>
    void copy(std::byte* copies, index_t pitch, index_t count) const {
      for (index_t line = 0; line < count && stride == 1; ++line) {
        T* const dense = reinterpret_cast<T*>(copies + line * pitch);
        std::copy_n(Out ? dense : firsts[line], length, Out ? firsts[line] : dense);
      }
      for (index_t i = 0; i < length && stride != 1; ++i) {
        for (index_t line = 0; line < count; ++line) {
          T& dense = reinterpret_cast<T*>(copies + line * pitch)[i];
          (Out ? firsts[line][i * stride] : dense) = Out ? dense : firsts[line][i * stride];
        }
      }
    }
  };

  template <class Real>
  void run_in_precision() const {
    const operand* from = &job_.from;
    for (int axis = 0; axis < job_.rank; ++axis) {
      if (!has_axis(job_.transformed, axis)) {
        continue;
      }
      if (job_.kind == fft_kind::from_real) {
        run_along<Real, complex<Real>>(axis, *from);
      } else if (job_.kind == fft_kind::to_real) {
        run_along<complex<Real>, Real>(axis, *from);
      } else {
        run_along<complex<Real>, complex<Real>>(axis, *from);
      }
      from = &job_.to;
    }
  }

  template <class From, class To>
  void run_along(int axis, const operand& from) const {
    index_t lines = 1;
    for (int other = 0; other < job_.rank; ++other) {
      lines *= other == axis ? 1 : job_.extents[other];
    }
    const auto threads = static_cast<int>(smaller(threads_for(lines * job_.extents[axis]), lines));
    run_on_threads(lines, threads, [&, this](index_t first, index_t last) {
      run_lines<From, To>(axis, from, first, last);
    });
  }

  template <class From, class To>
  void run_lines(int axis, const operand& from, index_t first, index_t last) const {
    using line_type = Line<real_t<To>>;
    const index_t length = job_.extents[axis];
    const index_t frequencies = job_.is_complex() ? length : length / 2 + 1;
    recently_used<std::pair<fft_kind, index_t>, line_type> spare(most_plans);
    line_type& plan = thread_cache_or(spare).find(
        {job_.kind, length}, [&, this] { return line_type(job_.kind, length); });

    const bool is_last = job_.transformed >> axis == 1;
    const auto scale = static_cast<real_t<To>>(is_last ? job_.scale : 1);
    group<From> in{{}, from.strides[axis], complex_number<From> ? frequencies : length};
    group<To> out{{}, job_.to.strides[axis], complex_number<To> ? frequencies : length};
    // An odd number of cache lines, so that the copies fall into different sets of the cache.
    const index_t pitch =
        (divide_up(frequencies * index_t{sizeof(complex<real_t<To>>)}, 64) | 1) * 64;
    const index_t at_once =
        in.stride == 1 && out.stride == 1 ? 1 : smaller(divide_up(group_bytes, pitch), most_lines);
    const shared_buffer memory =
        allocate<host>(static_cast<std::size_t>((at_once + 1) * pitch), no_device);
    auto* const copies = static_cast<std::byte*>(memory->memory());
    for (; first < last; first += at_once) {
      const index_t count = smaller(at_once, last - first);
      for (index_t line = 0; line < count; ++line) {
        in.firsts[line] = reinterpret_cast<From*>(start_of(first + line, axis, from));
        out.firsts[line] = reinterpret_cast<To*>(start_of(first + line, axis, job_.to));
      }
      const bool reads_copies =
          !in.is_usable(count) || from.data == job_.to.data || job_.kind == fft_kind::to_real;
      const bool writes_copies = !out.is_usable(count);
      if (reads_copies) {
        in.template copy<false>(copies + pitch, pitch, count);
      }
      for (index_t line = 0; line < count; ++line) { // a result takes the place of the line before
        To* const result =
            writes_copies ? reinterpret_cast<To*>(copies + line * pitch) : out.firsts[line];
        plan.run(reads_copies ? static_cast<void*>(copies + (line + 1) * pitch) : in.firsts[line],
                 result);
        if (scale != 1) {
          std::transform(result, result + out.length, result,
                         [scale](const To& x) { return x * scale; });
        }
      }
      if (writes_copies) {
        out.template copy<true>(copies, pitch, count);
      }
    }
  }

  [[nodiscard]] std::byte* start_of(index_t line, int axis, operand of) const {
    for (int other = 0; other < job_.rank; ++other) {
      const index_t extent = other == axis ? 1 : job_.extents[other];
      of.advance(line % extent * of.strides[other]);
      line /= extent;
    }
    return of.data;
  }

  fft_job job_;
};

#ifdef LAZULI_FFTW
template <>
class fft_engine<host> : public line_engine<fftw_line> {
  using line_engine::line_engine;
};
#elif __has_include(<kissfft/kissfft.hh>)
template <>
class fft_engine<host> : public line_engine<kiss_line> {
  using line_engine::line_engine;
};
#endif

} // namespace lazuli::detail
