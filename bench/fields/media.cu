// Statements from signal and image processing.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cstdint>

namespace bench {
namespace {

auto video() { return random<std::uint8_t>(shape{60, 1080, 1920}, 256); }

auto decimate() {
  const auto x = noise_of(60000000);
  const auto taps = noise_of(24);
  return sum(sliding_window_view(x, 24, 0, 4) * taps, 1);
}

auto demodulate() {
  const auto samples = noise_of(40000000, 2);
  const auto i = samples(_, 0);
  const auto q = samples(_, 1);
  const slice now(1, _);
  const slice last(-1);
  return atan2(q(now) * i(last) - i(now) * q(last), i(now) * i(last) + q(now) * q(last));
}

auto speech_frames() {
  const auto x = noise_of(160 * 120000 + 241);
  const auto window = noise_of(400);
  const auto emphasised = x(slice(1, _)) - 0.97 * x(slice(-1));
  return sliding_window_view(emphasised, 400, 0, 160) * window;
}

auto bilateral() {
  const auto image = noise_of(4320, 7680);
  const auto at = [&](int k) { return image(tap(k / 3, 3), tap(k % 3, 3)); };
  const auto weight = [&](int k) { return exp(-8 * square(at(k) - at(4))); };
  return sum_of<9>([&](int k) { return weight(k) * at(k); }) / sum_of<9>(weight);
}

auto dilate() {
  const auto frames = video();
  const auto rows =
      maximum(maximum(frames(_, tap(0, 3)), frames(_, tap(1, 3))), frames(_, tap(2, 3)));
  return maximum(maximum(rows(_, _, tap(0, 3)), rows(_, _, tap(1, 3))), rows(_, _, tap(2, 3)));
}

auto demosaic() {
  const auto raw = lz::astype<float>(video());
  const slice even(0, _, 2);
  const slice odd(1, _, 2);
  return stack(3, raw(_, even, even), 0.5 * (raw(_, even, odd) + raw(_, odd, even)),
               raw(_, odd, odd));
}

auto red_from_yuv() {
  const auto luma = lz::astype<float>(video());
  const auto chroma = lz::astype<float>(random<std::uint8_t>(shape{60, 540, 960}, 256));
  const auto spread = repeat(repeat(chroma, 2, 1), 2, 2);
  return lz::astype<std::uint8_t>(clip(luma + 1.402 * (spread - 128), 0, 255));
}

auto integral_image() { return cumsum(cumsum(noise_of(20, 1080, 1920), 1), 2); }

auto block_differences() {
  const auto frames = lz::astype<int>(video());
  return sum(reshape(abs(diff(frames, 0)), 59, 135, 8, 240, 8), {2, 4});
}

const bool added = add_statement("decimate", decimate) && add_statement("demodulate", demodulate) &&
                   add_statement("speech_frames", speech_frames) &&
                   add_statement("bilateral", bilateral) && add_statement("dilate", dilate) &&
                   add_statement("demosaic", demosaic) &&
                   add_statement("red_from_yuv", red_from_yuv) &&
                   add_statement("integral_image", integral_image) &&
                   add_statement("block_differences", block_differences);

} // namespace
} // namespace bench
