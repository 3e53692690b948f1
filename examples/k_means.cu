// Lloyd's algorithm, on points that are scattered around known centres.
#include "either_space.hpp"

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    using lz::_, lz::newaxis;
    using matrix = lz::array<float, 2, Space>;
    constexpr int n = 100'000;
    constexpr int k = 4;
    const matrix truth{{0, 0, 0}, {9, 0, 1}, {0, 9, 2}, {3, 3, 9}};
    const matrix points =
        take(truth, lz::arange(n) % k, 0) + lz::random::normal<float>(lz::random::key{1}, n, 3);

    matrix centres = points(lz::slice(k));
    lz::array<float, 1, Space> counts(k);
    lz::array<lz::index_t, 1, Space> labels;
    for (int round = 0; round < 10; ++round) {
      // The distances stay in registers.
      labels = argmin(sum(square(points(_, newaxis) - centres), 2), 1);
      centres = 0;
      counts = 0;
      scatter_add(centres, labels, points, 0);
      scatter_add(counts, labels, 1);
      centres /= maximum(counts(_, newaxis), 1);
    }
    const double standard_error = 1 / std::sqrt(n / k);
    return {"largest error of a centre", max(abs(centres - truth)).item(), 0, 4 * standard_error};
  });
}
