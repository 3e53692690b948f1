// Sends data through the device in pieces, first on one stream and then on three, so that one piece
// is uploaded while another is computed and a third downloaded. The loop is the same, and has no
// events: the arrays order the streams.
#include <lazuli/lazuli.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>

namespace lz = lazuli;

namespace {

constexpr lz::index_t pieces = 32;
constexpr lz::index_t piece_size = 1 << 22;

// Solves Kepler's equation by iteration, which takes about as long as moving the data does.
struct eccentric_anomaly {
  static constexpr float eccentricity = 0.9F;

  LAZULI_FN float operator()(float mean) const {
    float angle = mean;
    for (int step = 0; step < 100; ++step) {
      angle = mean + eccentricity * sinf(angle);
    }
    return angle;
  }
};

using matrix = lz::host_array<float, 2>;

double seconds_to_process(matrix& results, const matrix& data, const lz::stream& up,
                          const lz::stream& compute, const lz::stream& down) {
  const auto start = std::chrono::steady_clock::now();
  lz::device_array<float> in[2];
  lz::device_array<float> out[2];
  lz::event last;
  for (lz::index_t i = 0; i < pieces; ++i) {
    {
      const lz::stream_scope scope(up);
      copy_async(in[i % 2], data(i));
    }
    {
      const lz::stream_scope scope(compute);
      out[i % 2] = lz::map(eccentric_anomaly{}, in[i % 2]);
    }
    const lz::stream_scope scope(down);
    last = copy_async(results(i), out[i % 2]);
  }
  last.synchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main() {
  if (lz::device_count() == 0) {
    std::cout << "This example needs a GPU.\n";
    return 77;
  }
  matrix data(lz::shape{pieces, piece_size}, lz::pinned);
  matrix results(data.shape(), lz::pinned);
  data = reshape(lz::linspace(0.F, 3.F, data.size()), data.shape());

  const lz::stream streams[3];
  for (const int count : {1, 3}) {
    results = 0;
    double best = HUGE_VAL;
    for (int run = 0; run < 5; ++run) {
      best = std::min(best, seconds_to_process(results, data, streams[0], streams[1 % count],
                                               streams[2 % count]));
    }
    const auto residual = results - eccentric_anomaly::eccentricity * sin(results) - data;
    const float error = max(abs(residual)).item();
    std::cout << count << " stream(s): " << best * 1e3 << " ms, largest residual " << error << '\n';
    if (!(error < 1e-4)) {
      return 1;
    }
  }
}
