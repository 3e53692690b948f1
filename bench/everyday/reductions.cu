// Reductions over all pairs, reductions that wait for others, and those of other shapes than rows.
#include "statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cstdint>

namespace bench {
namespace {

using lz::keepdims;

auto n_body() {
  const auto x = noise_of(16384, 3);
  const auto d = x - x(_, newaxis);
  const auto inverse = rsqrt(sum(d * d, 2, keepdims) + 0.01F);
  return sum(d * (noise_of(16384, 1) * inverse * inverse * inverse), 1);
}

auto nearest_centre(index_t points, index_t width) {
  const auto x = noise_of(points, width);
  return argmin(sum(square(x(_, newaxis) - noise_of(256, width)), 2), 1);
}

auto kernel_sum() {
  const auto x = noise_of<double>(16384, 1);
  const auto y = noise_of<double>(16384);
  return sum(exp(-square(x - y)) * noise_of<double>(16384), 1);
}

auto hausdorff() {
  const auto a = noise_of(32768, 2);
  return min(sum(square(a(_, newaxis) - noise_of(32768, 2)), 2), 1);
}

auto softmax(const auto& x, int axis) {
  const auto e = exp(x - max(x, axis, keepdims));
  return e / sum(e, axis, keepdims);
}

auto log_sum_exp() {
  const auto x = noise_of(16, many / 16);
  return log(sum(exp(x - max(x, 1, keepdims)), 1)) + max(x, 1);
}

auto standardised(const auto& x, const auto& axes) {
  const auto d = x - mean(x, axes, keepdims);
  return d / sqrt(mean(d * d, axes, keepdims) + 1e-5F);
}

auto rms_norm() {
  const auto x = lz::astype<float>(noise_of<lz::half>(32768, 5120));
  return lz::astype<lz::half>(x * rsqrt(mean(x * x, 1, keepdims) + 1e-5F) *
                              noise_of<lz::half>(5120));
}

auto residual() {
  const auto u = noise_of(8192, 8192);
  const auto at = [&](int y, int x) { return u(tap(y, 3), tap(x, 3)); };
  return vector_norm(at(0, 1) + at(2, 1) + at(1, 0) + at(1, 2) - 4 * at(1, 1));
}

auto sum_of_gather() {
  const auto table = noise_of(1 << 20);
  const auto columns = random<int>(shape{many / 128, index_t{32}}, 1 << 20);
  return sum(noise_of(many / 128, 32) * take(table, columns), 1);
}

auto matvec(int axis) {
  const auto a = noise_of<double>(5792, 5792);
  return sum(a * noise_of<double>(axis == 0 ? 5792 : 1, axis == 0 ? 1 : 5792), axis);
}

const bool added =
    add_statement("n_body", n_body) &&
    add_statement("nearest_centre", [] { return nearest_centre(1 << 18, 32); }) &&
    add_statement("nearest_centre_100", [] { return nearest_centre(1 << 16, 100); }) &&
    add_statement("kernel_sum", kernel_sum) && add_statement("hausdorff", hausdorff) &&
    add_statement("softmax_columns", [] { return softmax(noise_of(4096, 16384), 0); }) &&
    add_statement("softmax_50257", [] { return softmax(noise_of(1024, 50257), 1); }) &&
    add_statement("softmax_131072", [] { return softmax(noise_of(512, 131072), 1); }) &&
    add_statement("log_sum_exp", log_sum_exp) &&
    add_statement("standardise_columns", [] { return standardised(noise_of(many / 64, 64), 0); }) &&
    add_statement("batch_norm",
                  [] { return standardised(noise_of(64, 256, 56, 56), lz::axes(0, 2, 3)); }) &&
    add_statement("rms_norm", rms_norm) &&
    add_statement("var_rows", [] { return var(noise_of(many / 1000, 1000), 1); }) &&
    add_statement("var_columns", [] { return var(noise_of(many / 1000, 1000), 0); }) &&
    add_statement("argmax_100", [] { return argmax(noise_of(many / 100, 100), 1); }) &&
    add_statement("centre_of_points", [] { return mean(noise_of(many / 4, 3), 0); }) &&
    add_statement("byte_rows",
                  [] { return sum(random<std::uint8_t>(shape{16383, 16383}, 256), 1); }) &&
    add_statement("byte_columns",
                  [] { return sum(random<std::uint8_t>(shape{16384, 16384}, 256), 0); }) &&
    add_statement("residual", residual) && add_statement("sum_of_gather", sum_of_gather) &&
    add_statement("matvec", [] { return matvec(1); }) &&
    add_statement("vecmat", [] { return matvec(0); });

} // namespace
} // namespace bench
