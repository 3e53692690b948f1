// Adaptive steps of the Bogacki-Shampine method, on many logistic equations at once. A trial step
// and the norm of its error are one pass over the data.
#include "either_space.hpp"

#include <algorithm>

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    using vector = lz::array<double, 1, Space>;
    constexpr double start = 0.1;
    constexpr double end = 2;
    constexpr double tolerance = 1e-8;
    const vector growth = lz::linspace(0.5, 5.0, 10'000);
    const auto slope = [&](const auto& at) { return growth * at * (1 - at); };

    vector y = full_like(growth, start);
    vector k1 = slope(y);
    vector trial;
    vector next_k1;
    lz::array<double, 0, Space> error_squared;
    for (double t = 0, h = 0.1; t < end;) {
      h = std::min(h, end - t);
      const auto k2 = slope(y + h / 2 * k1);
      const auto k3 = slope(y + 3 * h / 4 * k2);
      const auto next = y + h / 9 * (2 * k1 + 3 * k2 + 4 * k3);
      const auto k4 = slope(next);
      const auto error = h / 72 * (-5 * k1 + 6 * k2 + 8 * k3 - 9 * k4);
      const auto scale = tolerance * (1 + maximum(abs(y), abs(next)));
      lz::tie(trial, next_k1, error_squared) = lz::fuse(next, k4, mean(square(error / scale)));

      const double norm = std::sqrt(error_squared.item());
      if (norm <= 1) {
        t += h;
        swap(y, trial);
        swap(k1, next_k1);
      }
      h *= std::clamp(0.9 / std::cbrt(norm), 0.2, 5.0);
    }
    const auto exact = 1 / (1 + (1 / start - 1) * exp(-growth * end));
    return {"largest error", max(abs(y - exact)).item(), 0, 100 * tolerance};
  });
}
