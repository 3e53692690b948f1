// Scans, bins, sorts and selections.
#include "statement.hpp"

#include <lazuli/lazuli.hpp>

#include <cstdint>

namespace bench {
namespace {

auto sums_by_key(index_t bins) {
  return
      [keys = random<int>(shape{many}, static_cast<float>(bins)), values = noise_of(many), bins] {
        lz::device_array<float> sums = lz::zeros<float>(bins);
        scatter_add(sums, keys, values);
        return sums;
      };
}

auto sums_of_clusters() {
  return [labels = random<int>(shape{many / 32}, 100), points = noise_of(many / 32, 32)] {
    lz::device_array<float, 2> sums = lz::zeros<float>(100, 32);
    scatter_add(sums, labels, points, 0);
    return sums;
  };
}

auto counts(index_t bins) {
  return [x = noise_of(many), bins] { return histogram(x, bins, 0, 1); };
}

auto sorted_rows(index_t length) {
  return [x = noise_of(many / length, length)] { return sort(x, 1); };
}

auto running_mean() { return cumsum(noise_of(8192, 8192), 1) / lz::arange<float>(1, 8193); }

const bool added =
    add_statement("scan_whole", [] { return cumsum(noise_of(many)); }) &&
    add_statement("scan_few_rows", [] { return cumsum(noise_of(16, many / 16), 1); }) &&
    add_statement("scan_short_rows", [] { return cumsum(noise_of(many / 100, 100), 1); }) &&
    add_statement("scan_columns", [] { return cumsum(noise_of(8192, 8192), 0); }) &&
    add_statement("scan_few_columns", [] { return cumsum(noise_of<double>(many / 64, 32), 0); }) &&
    add_statement("running_mean", running_mean) &&
    add_call("sums_by_64_keys", [] { return sums_by_key(64); }) &&
    add_call("sums_by_4096_keys", [] { return sums_by_key(4096); }) &&
    add_call("sums_of_clusters", sums_of_clusters) &&
    add_call("histogram_256", [] { return counts(256); }) &&
    add_call("histogram_4096", [] { return counts(4096); }) &&
    add_call("sort_256", [] { return sorted_rows(256); }) &&
    add_call("sort_2000", [] { return sorted_rows(2000); }) &&
    add_call("argsort_50",
             [] { return [x = noise_of(many / 50, 50)] { return argsort(x, 1); }; }) &&
    add_call("extract_half",
             [] { return [x = noise_of(many)] { return extract(x > 0.5F, x); }; }) &&
    add_call("nonzero_sparse",
             [] { return [x = noise_of(many)] { return std::move(nonzero(x > 0.99F)[0]); }; });

} // namespace
} // namespace bench
