// Broadcasts, look-ups, joins and reshapes.
#include "statement.hpp"

#include <cstdint>

namespace bench {
namespace {

auto bias_gelu() {
  const auto x = noise_of<lz::half>(32768, 4096);
  const auto y = x + noise_of<lz::half>(4096);
  return 0.5 * y * (1 + tanh(0.7978845608 * (y + 0.044715 * y * y * y)));
}

auto channel_bias() {
  const auto x = noise_of<lz::half>(128, 256, 56, 56);
  const auto gain = noise_of<lz::half>(256, 1, 1);
  return maximum(x * gain + noise_of<lz::half>(256, 1, 1), 0.5);
}

auto look_up() {
  const auto table = random<std::uint8_t>(shape{256}, 256);
  return take(table, random<std::uint8_t>(shape{4 * many}, 256));
}

auto interpolate() {
  const auto table = noise_of(1025);
  const auto x = noise_of(many) * 1024;
  const auto i = lz::astype<int>(x);
  return take(table, i) + (x - floor(x)) * (take(table, i + 1) - take(table, i));
}

auto embedding() {
  const auto table = noise_of(32768, 256);
  return take(table, random<int>(shape{many / 256}, 32768), 0);
}

auto upsample() {
  const auto x = noise_of(16, 1024, 1024);
  return reshape(broadcast_to(x(_, _, newaxis, _, newaxis), shape{16, 1024, 2, 1024, 2}), 16, 2048,
                 2048);
}

auto cross() {
  const auto a = noise_of(many / 4, 3);
  const auto b = noise_of(many / 4, 3);
  const auto part = [&](int i, int j) { return a(_, i) * b(_, j) - a(_, j) * b(_, i); };
  return stack(1, part(1, 2), part(2, 0), part(0, 1));
}

auto rotary() {
  const auto x = noise_of(128, 4096, 128);
  const auto cosine = noise_of(4096, 128);
  return x * cosine + concat(2, -x(_, _, slice(64, _)), x(_, _, slice(64))) * noise_of(4096, 128);
}

auto joined() {
  const auto a = noise_of(8192, 5001);
  return concat(1, 2 * a, noise_of(8192, 3190));
}

auto symmetric() {
  const auto a = noise_of<double>(5793, 5793);
  return 0.5 * (a + transpose(a));
}

const bool added =
    add_statement("bias_gelu", bias_gelu) && add_statement("channel_bias", channel_bias) &&
    add_statement("look_up", look_up) && add_statement("interpolate", interpolate) &&
    add_statement("embedding", embedding) && add_statement("upsample", upsample) &&
    add_statement("cross", cross) && add_statement("rotary", rotary) &&
    add_statement("joined", joined) && add_statement("symmetric", symmetric) &&
    add_statement("flat_transpose",
                  [] { return 2 * reshape(transpose(noise_of(8192, 8192)), -1); }) &&
    add_statement("to_channels_last", [] {
      return 2 * permute_dims(noise_of<lz::half>(128, 256, 56, 56), lz::axes(0, 2, 3, 1));
    });

} // namespace
} // namespace bench
