// Layers of neural networks.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cmath>
#include <cstdint>

namespace bench {
namespace {

auto swiglu() {
  const auto x = noise_of<lz::half>(4096, 2 * 11008);
  const auto gate = x(_, slice(11008));
  return gate / (1 + exp(-gate)) * x(_, slice(11008, _));
}

auto cross_entropy() {
  const auto logits = noise_of(2048, 32000);
  const auto labels = random<int>(shape{2048, 1}, 32000);
  return logsumexp(logits, 1) - take_along_axis(logits, labels)(_, 0);
}

// By image, pixel, group and channel.
auto group_norm() {
  const auto x = noise_of(48, 4096, 32, 10);
  const auto gain = noise_of(32, 10);
  const auto centred = x - mean(x, {1, 3}, lz::keepdims);
  return gain * centred / sqrt(mean(square(centred), {1, 3}, lz::keepdims) + 1e-5);
}

auto causal_softmax() {
  const auto scores = noise_of(60, 1024, 1024);
  const auto place = lz::arange(1024);
  return softmax(where(place <= place(_, newaxis), 0.125 * scores, -INFINITY), 2);
}

auto layernorm_backward() {
  const auto normalised = noise_of(50000, 768);
  const auto upstream = noise_of(50000, 768);
  const auto g = upstream * noise_of(768);
  const auto inverse_spread = noise_of(50000, 1);
  return inverse_spread *
         (g - mean(g, 1, lz::keepdims) - normalised * mean(g * normalised, 1, lz::keepdims));
}

auto quantise() {
  const auto x = noise_of(12000, 5120) - 0.5;
  return lz::astype<std::int8_t>(round(127 * x / max(abs(x), 1, lz::keepdims)));
}

auto depthwise() {
  const auto x = noise_of(96, 58, 58, 144);
  const auto weights = noise_of(9, 144);
  return clip(sum_of<9>([&](int k) { return weights(k) * x(_, tap(k / 3, 3), tap(k % 3, 3)); }), 0,
              6);
}

const bool added =
    add_statement("swiglu", swiglu) && add_statement("cross_entropy", cross_entropy) &&
    add_statement("group_norm", group_norm) && add_statement("causal_softmax", causal_softmax) &&
    add_statement("layernorm_backward", layernorm_backward) &&
    add_statement("quantise", quantise) && add_statement("depthwise", depthwise);

} // namespace
} // namespace bench
