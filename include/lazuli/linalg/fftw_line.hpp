// The transform of one line on the host by FFTW, for a program that has chosen it.
#pragma once

#ifdef LAZULI_FFTW

#include <lazuli/linalg/complex_line.hpp>
#include <lazuli/runtime/shared.hpp>

#include <fftw3.h>

#include <complex>
#include <concepts>
#include <memory>
#include <type_traits>
#include <variant>

namespace lazuli::detail {

// Only running a plan is safe on several threads.
LAZULI_ONE_PER_PROCESS inline pthread_mutex_t fftw_planner = PTHREAD_MUTEX_INITIALIZER;

// A function's form for Real.
#define LAZULI_FFTW_CALL(name) for_real(fftwf_##name, fftw_##name)

template <class Real>
class fftw_direct {
public:
  // An estimated plan is the same in every run, and does not touch the arrays that it is made for.
  fftw_direct(fft_kind kind, index_t length) : kind_(kind) {
    const fftw_iodim64 line{length, 1, 1};
    alignas(line_alignment) pair sides[2][line_alignment];
    const locked lock(fftw_planner);
    plan made = nullptr;
    if (kind == fft_kind::from_real) {
      made = LAZULI_FFTW_CALL(plan_guru64_dft_r2c)(1, &line, 0, nullptr, *sides[0], sides[1],
                                                   FFTW_ESTIMATE);
    } else if (kind == fft_kind::to_real) {
      made = LAZULI_FFTW_CALL(plan_guru64_dft_c2r)(1, &line, 0, nullptr, sides[0], *sides[1],
                                                   FFTW_ESTIMATE);
    } else {
      made = LAZULI_FFTW_CALL(plan_guru64_dft)(
          1, &line, 0, nullptr, sides[0], sides[1],
          kind == fft_kind::forward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    }
    if (made == nullptr) {
      fail<error>({"FFTW cannot plan a transform of length ", length});
    }
    plan_.reset(made, [](plan unused) {
      const locked destroying(fftw_planner);
      LAZULI_FFTW_CALL(destroy_plan)(unused);
    });
  }

  void run(void* from, void* to) const {
    if (kind_ == fft_kind::from_real) {
      LAZULI_FFTW_CALL(execute_dft_r2c)(plan_.get(), static_cast<Real*>(from),
                                        static_cast<pair*>(to));
    } else if (kind_ == fft_kind::to_real) {
      LAZULI_FFTW_CALL(execute_dft_c2r)(plan_.get(), static_cast<pair*>(from),
                                        static_cast<Real*>(to));
    } else {
      LAZULI_FFTW_CALL(execute_dft)(plan_.get(), static_cast<pair*>(from), static_cast<pair*>(to));
    }
  }

private:
  using pair = Real[2];
  using plan = std::conditional_t<std::same_as<Real, float>, fftwf_plan, fftw_plan>;

  static auto for_real(auto single, auto twice) {
    if constexpr (std::same_as<Real, float>) {
      return single;
    } else {
      return twice;
    }
  }

  fft_kind kind_;
  std::shared_ptr<std::remove_pointer_t<plan>> plan_;
};

#undef LAZULI_FFTW_CALL

template <class Real>
struct fftw_forward : fftw_direct<Real> {
  using value = std::complex<Real>;
  static constexpr const char* name = "FFTW";

  explicit fftw_forward(index_t length) : fftw_direct<Real>(fft_kind::forward, length) {}

  void transform(value* from, value* to) const { this->run(from, to); }
};

template <class Real>
class fftw_line {
  using padded = complex_line<Real, fftw_forward<Real>>;
  using either = std::variant<fftw_direct<Real>, padded>;

public:
  static constexpr const char* name = padded::name;

  fftw_line(fft_kind kind, index_t length)
      : way_(has_large_factor(length) ? either(padded(kind, length))
                                      : either(fftw_direct<Real>(kind, length))) {}

  void run(void* from, void* to) {
    std::visit([&](auto& chosen) { chosen.run(from, to); }, way_);
  }

private:
  either way_;
};

} // namespace lazuli::detail

#endif
