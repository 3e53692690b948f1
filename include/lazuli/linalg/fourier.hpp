// Runs a transform. An operand that the library cannot read as it is goes first through an
// element-wise statement, which then also scales it.
#pragma once

#include <lazuli/expr/functions/complex.hpp>
#include <lazuli/expr/position.hpp>
#include <lazuli/linalg/cufft.hpp>
#include <lazuli/linalg/fft_job.hpp>
#include <lazuli/linalg/host_fft.hpp>
#include <lazuli/linalg/operands.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli::detail {

template <fft_kind Kind, class Real, int Rank>
struct fourier {
  using value_type = std::conditional_t<Kind == fft_kind::to_real, Real, complex<Real>>;
  using input_type = std::conditional_t<Kind == fft_kind::from_real, Real, complex<Real>>;

  shape<Rank> results;
  shape<Rank> inputs;   // to which the operand is cut, or filled up with zeros
  unsigned transformed; // a bit for each axis; only one if a side is real
  Real scale;

  template <class Space, class Node>
  void run(const leaf<value_type, Rank, Space>& target, plan* report, const Node& source) const {
    constexpr bool has_engine = requires { fft_engine<Space>::name; };
    static_assert(has_engine, "lazuli: transforms on the host need <kissfft/kissfft.hh>; install "
                              "KISS FFT, or link to lazuli::fftw");
    if constexpr (has_engine) {
      if (target.size() > 0) {
        detail::check_target(target);
        run_checked(target, source, {allocate<Space>, target.device_id(), report});
      }
    }
  }

private:
  static constexpr bool is_complex = std::same_as<value_type, input_type>;

  template <class Space>
  using input = leaf<input_type, Rank, Space>;

  template <class Space, class Node>
  void run_checked(const leaf<value_type, Rank, Space>& target, const Node& source,
                   const setting& where) const {
    const auto accepts = [&, this](const auto& to, const auto& from) {
      return fft_engine<Space>::accepts(this->job_for(to, from));
    };
    const input<Space> spare_input{{}, nullptr, rows_of(inputs)};
    const leaf<value_type, Rank, Space> spare_output{{}, nullptr, rows_of(results)};
    const auto output = [&](bool direct) {
      return direct ? target
                    : stage<value_type, Space>(spare_output.layout, where.device_id, where.report,
                                               cannot_write);
    };

    const auto* own = detail::array_in<input<Space>>(source);
    if ((Kind != fft_kind::to_real || !fft_engine<Space>::overwrites_spectrum) && own != nullptr) {
      const input<Space> from = own->with_layout(cut(own->layout, inputs));
      const bool whole = from.shape() == inputs;
      const bool direct = whole && accepts(target, from) && !is_endangered(from, target);
      if (direct || (whole && accepts(spare_output, from))) {
        const auto to = output(direct);
        fft_job job = job_for(to, from);
        job.scale = scale;
        transform<Space>(job, where, [] {});
        finish(target, to, direct, fft_engine<Space>::scales ? 1 : scale, where.report);
        return;
      }
    }
    const bool direct = is_complex ? accepts(target, target) : accepts(target, spare_input);
    const auto to = output(direct);
    input<Space> from;
    if constexpr (is_complex) {
      from = to;
    } else {
      from =
          stage<input_type, Space>(spare_input.layout, where.device_id, where.report, cannot_read);
    }
    transform<Space>(job_for(to, from), where, [&, this] { fill(from, source, where.report); });
    finish(target, to, direct, 1, where.report);
  }

  static constexpr const char* cannot_read = "the transform cannot read its operand as it is";
  static constexpr const char* cannot_write = "the transform cannot write the destination as it is";

  // A complex transform may write each element where it has read one.
  template <class From, class To>
  static bool is_endangered(const From& from, const To& to) {
    const bool same = is_complex && address_of(from.data()) == address_of(to.data()) &&
                      same_steps(from.layout, to.layout);
    return !same && detail::share_memory(to, from);
  }

  // Dense, with the transformed axes innermost.
  [[nodiscard]] layout<Rank> rows_of(const shape<Rank>& extents) const {
    layout<Rank> result{extents, {}, 0};
    index_t stride = 1;
    for (const bool inner : {true, false}) {
      for (int axis = Rank - 1; axis >= 0; --axis) {
        if (has_axis(transformed, axis) == inner) {
          result.strides[axis] = stride;
          stride *= extents[axis];
        }
      }
    }
    return result;
  }

  static layout<Rank> cut(layout<Rank> whole, const shape<Rank>& extents) {
    for (int axis = 0; axis < Rank; ++axis) {
      whole.shape[axis] = smaller(whole.shape[axis], extents[axis]);
    }
    return whole;
  }

  template <class To, class From>
  [[nodiscard]] fft_job job_for(const To& to, const From& from) const {
    fft_job job{Kind,
                std::same_as<Real, double>,
                Rank,
                {},
                0,
                detail::operand_of(to, role::written),
                detail::operand_of(from)};
    for (int axis = 0; axis < Rank; ++axis) {
      job.extents[Rank - 1 - axis] = (Kind == fft_kind::from_real ? inputs : results)[axis];
      job.transformed |= has_axis(transformed, axis) ? 1U << (Rank - 1 - axis) : 0U;
    }
    return job;
  }

  template <class Space, class Node>
  void fill(const input<Space>& from, const Node& source, plan* report) const {
    const auto head =
        detail::relayout(source, [&, this](const auto& of) { return cut(of, inputs); });
    const auto filled = from.with_layout(cut(from.layout, head.shape()));
    if constexpr (Kind == fft_kind::to_real) {
      position<Rank> frequency{{head.shape(), {}, 0}};
      index_t length = 0;
      for (int axis = 0; axis < Rank; ++axis) {
        frequency.layout.strides[axis] = has_axis(transformed, axis) ? 1 : 0;
        length = has_axis(transformed, axis) ? results[axis] : length;
      }
      const fn::scaled_spectrum<input_type> prepare{scale, length};
      detail::assign(filled, detail::make_map<input_type>(prepare, head, frequency), report);
    } else {
      detail::assign(filled, detail::make_map<input_type>(fn::scaled_as<input_type>{scale}, head),
                     report);
    }
    for (int axis = 0; axis < Rank; ++axis) {
      if (const index_t given = head.shape()[axis]; given < inputs[axis]) {
        layout<Rank> tail = from.layout;
        tail.shape[axis] -= given;
        tail.offset += given * tail.strides[axis];
        detail::assign(from.with_layout(tail), scalar<input_type>{}, report);
      }
    }
  }

  // Plans before `prepare` writes what may be the destination.
  template <class Space, class Prepare>
  void transform(fft_job job, const setting& where, const Prepare& prepare) const {
    if (where.report != nullptr) {
      prepare();
      add_step(*where.report,
               library_step(fft_engine<Space>::name, "the library transforms all rows in one call",
                            size_of(results) * job.to.size + size_of(inputs) * job.from.size));
      return;
    }
    detail::run_in(where, "lazuli: fft", [&] {
      const fft_engine<Space> engine(job, where);
      prepare();
      operand both[] = {job.to, job.from};
      use_operands(where, {both, both + 2});
      engine.run();
    });
  }

  template <class Leaf>
  static void finish(const Leaf& target, const Leaf& written, bool is_target, Real factor,
                     plan* report) {
    if (!is_target || factor != 1) {
      detail::assign(
          target, detail::make_map<value_type>(fn::scaled_as<value_type>{factor}, written), report);
    }
  }
};

} // namespace lazuli::detail
