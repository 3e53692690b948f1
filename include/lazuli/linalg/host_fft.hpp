// Fourier transforms on the host: a line at a time, along one axis after another.
#pragma once

#if __has_include(<kissfft/kissfft.hh>)

#include <lazuli/backend/host/threads.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/linalg/fft_job.hpp>
#include <lazuli/linalg/line_fft.hpp>
#include <lazuli/linalg/recent.hpp>
#include <lazuli/plan/statement.hpp>

#include <complex>
#include <cstddef>

namespace lazuli::detail {

template <>
class fft_engine<host> {
public:
  static constexpr const char* name = "KISS FFT";

  static bool accepts(const fft_job& /*job*/) { return true; }

  fft_engine(const fft_job& job, const setting& /*where*/) : job_(job) {}

  void run() const {
    const operand* from = &job_.from;
    for (int axis = 0; axis < job_.rank; ++axis) {
      if (has_axis(job_.transformed, axis)) {
        job_.in_double ? run_along<double>(axis, *from) : run_along<float>(axis, *from);
        from = &job_.to;
      }
    }
  }

private:
  static constexpr std::size_t most_plans = 4;

  template <class Real>
  void run_along(int axis, const operand& from) const {
    index_t lines = 1;
    for (int other = 0; other < job_.rank; ++other) {
      lines *= other == axis ? 1 : job_.extents[other];
    }
    const index_t length = job_.extents[axis];
    const auto threads = static_cast<int>(smaller(threads_for(lines * length), lines));
    run_on_threads(lines, threads, [&, this](index_t first, index_t last) {
      recently_used<index_t, line_fft> spare(most_plans);
      line_fft& plan = thread_cache_or(spare).find(
          length, [&] { return line_fft(static_cast<std::size_t>(length)); });
      for (; first < last; ++first) {
        read<Real>(start_of(first, axis, from), from.strides[axis], length, plan.input());
        write<Real>(plan.transform(), length, start_of(first, axis, job_.to),
                    job_.to.strides[axis]);
      }
    });
  }

  [[nodiscard]] std::byte* start_of(index_t line, int axis, operand of) const {
    for (int other = 0; other < job_.rank; ++other) {
      const index_t extent = other == axis ? 1 : job_.extents[other];
      of.advance(line % extent * of.strides[other]);
      line /= extent;
    }
    return of.data;
  }

  // An inverse transform is a forward one between two conjugations.
  template <class Real>
  void read(const std::byte* first, index_t stride, index_t length, line_fft::value* line) const {
    const auto at = [&](index_t i) {
      return convert<line_fft::value>(reinterpret_cast<const complex<Real>*>(first)[i * stride]);
    };
    for (index_t i = 0; i < length; ++i) {
      switch (job_.kind) {
      case fft_kind::forward: line[i] = at(i); break;
      case fft_kind::inverse: line[i] = std::conj(at(i)); break;
      case fft_kind::from_real: line[i] = reinterpret_cast<const Real*>(first)[i * stride]; break;
      case fft_kind::to_real: line[i] = i <= length / 2 ? std::conj(at(i)) : at(length - i); break;
      }
    }
  }

  template <class Real>
  void write(const line_fft::value* line, index_t length, std::byte* first, index_t stride) const {
    const index_t count = job_.kind == fft_kind::from_real ? length / 2 + 1 : length;
    for (index_t i = 0; i < count; ++i) {
      if (job_.kind == fft_kind::to_real) {
        reinterpret_cast<Real*>(first)[i * stride] = static_cast<Real>(line[i].real());
      } else {
        reinterpret_cast<complex<Real>*>(first)[i * stride] =
            convert<complex<Real>>(job_.kind == fft_kind::inverse ? std::conj(line[i]) : line[i]);
      }
    }
  }

  fft_job job_;
};

} // namespace lazuli::detail

#endif
