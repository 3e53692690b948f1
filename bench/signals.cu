// Convolutions and sliding windows beside the same work written with slices, and recurrences beside
// an element-wise statement that moves the same bytes.
#include "samples.hpp"
#include "timing.hpp"

#include <lazuli/lazuli.hpp>

#include <cuda/std/tuple>

#include <string>
#include <utility>

namespace bench {
namespace {

using lz::index_t, lz::shape, lz::slice;

struct decay {
  LAZULI_FN float operator()(float state, float x) const { return 0.9F * state + x; }
};

struct eliminate {
  using state = cuda::std::tuple<double, double>;

  LAZULI_FN state operator()(const state& before, double below, double middle, double above,
                             double right) const {
    const double inverse = 1 / (middle - below * cuda::std::get<0>(before));
    return {above * inverse, (right - below * cuda::std::get<1>(before)) * inverse};
  }
};

template <class T, int Rank>
lz::device_view<T, Rank> writable(lz::device_array<T, Rank> array) {
  return array;
}

// `make()` allocates the operands and returns the statement.
template <class Make>
void add_signal(const std::string& name, const Make& make) {
  add_on_device(name, 1, [make](benchmark::State& state) { time_batches(state, 10, make()); });
}

template <class Filter>
void add_filter(const std::string& name, const Filter& filter) {
  add_signal(name, [filter] {
    const auto x = random<float>(shape{8192, 8192});
    const auto weights = random<float>(shape{5, 5});
    const auto result = filter(lz::view(x), lz::view(weights));
    return [result, out = writable(empty_like(result))] { out = result; };
  });
}

template <int... K>
auto with_slices(const auto& x, const auto& w, std::integer_sequence<int, K...> /*taps*/) {
  return ((w(K / 5, K % 5) * x(slice(K / 5, 8188 + K / 5), slice(K % 5, 8188 + K % 5))) + ...);
}

template <bool Recurs>
void add_decay(const std::string& name, int axis, const shape<2>& extents) {
  add_signal(name, [=] {
    return [axis, x = random<float>(extents), out = writable(random<float>(extents))] {
      if constexpr (Recurs) {
        out = recurrence(decay{}, 0.F, axis, x);
      } else {
        out = x * axis;
      }
    };
  });
}

template <bool Recurs>
void add_elimination(const std::string& name, int axis, const shape<3>& extents) {
  add_signal(name, [=] {
    const auto noise = [&] { return writable(random<double>(extents)); };
    return [axis, a = noise(), b = eval(noise() + 3), c = noise(), d = noise(), e = noise(),
            f = noise()] {
      if constexpr (Recurs) {
        lz::tie(e, f) = recurrence(eliminate{}, eliminate::state(0, 0), axis, a, b, c, d);
      } else {
        lz::tie(e, f) = lz::fuse(a + b * axis, c + d);
      }
    };
  });
}

bool add_signals() {
  using lz::convolve_mode;
  add_filter("correlate/slices", [](const auto& x, const auto& w) {
    return with_slices(x, w, std::make_integer_sequence<int, 25>{});
  });
  add_filter("correlate/valid",
             [](const auto& x, const auto& w) { return correlate(x, w, convolve_mode::valid); });
  add_filter("convolve/same",
             [](const auto& x, const auto& w) { return convolve(x, w, convolve_mode::same); });
  add_filter("convolve/rows", [](const auto& x, const auto& w) {
    return convolve(x, reshape(w, 1, 25), convolve_mode::same);
  });
  add_filter("sliding_window/mean", [](const auto& x, const auto& /*w*/) {
    return mean(sliding_window_view(x, 16, 1), 2);
  });
  add_decay<true>("recurrence/rows", 1, shape{1 << 17, 512});
  add_decay<true>("recurrence/columns", 0, shape{512, 1 << 17});
  add_decay<false>("recurrence/limit", 1, shape{1 << 17, 512});
  add_elimination<true>("elimination/rows", 2, shape{256, 256, 160});
  add_elimination<true>("elimination/columns", 0, shape{160, 256, 256});
  add_elimination<false>("elimination/limit", 2, shape{256, 256, 160});
  return true;
}

const bool has_signals = add_signals();

} // namespace
} // namespace bench
