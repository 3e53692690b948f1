// Sums along both axes, and softmax, of 2^26 floats in matrices of many widths. The counter
// `of_copy` is the bandwidth reached, counting each element read or written once, over that of a
// cudaMemcpy of the same matrix.
#include "row.hpp"

#include <lazuli/lazuli.hpp>

#include <set>
#include <string>

namespace bench {
namespace {

using matrix = lz::device_array<float, 2>;
using lz::index_t;

constexpr int size_bits = 26;
constexpr int calls = 10;

// `run(out, x)` resizes `out` the first time.
template <class Out, class Statement>
void add_width(const std::string& name, index_t width, Statement run) {
  add_on_device("sweep/" + name + "/" + std::to_string(width), 1, [=](benchmark::State& state) {
    const matrix x = random<float>(lz::shape{(index_t{1} << size_bits) / width, width}, 8);
    matrix other(x.shape());
    Out out;
    const double copy = seconds_for(calls, [&] { other = lz::copy(x); });
    for ([[maybe_unused]] auto batch : state) {
      const double seconds = seconds_for(calls, [&] { run(out, x); });
      state.SetIterationTime(seconds);
      state.counters["of_copy"] = static_cast<double>(x.size() + out.size()) / seconds /
                                  (2 * static_cast<double>(x.size()) / copy);
    }
  });
}

// Powers of two, their odd neighbours, and some primes and round numbers between them.
std::set<index_t> widths() {
  std::set<index_t> all{6,    11,   12,    13,    20,    23,     24,      37,     48,   97,
                        100,  132,  191,   384,   769,   1000,   1531,    3001,   6151, 8200,
                        9217, 9973, 10753, 12289, 50021, 100003, 1000003, 9999991};
  for (int bits = 1; bits < size_bits; ++bits) {
    const index_t power = index_t{1} << bits;
    all.insert({power - 1, power, power + 1});
  }
  all.erase(1);
  all.erase((index_t{1} << (size_bits - 1)) + 1);
  return all;
}

const bool sweep = [] {
  using vector = lz::device_array<float>;
  for (const int axis : {0, 1}) {
    for (const index_t width : widths()) {
      add_width<vector>("sum_axis" + std::to_string(axis), width,
                        [axis](vector& out, const matrix& x) { out = sum(x, axis); });
    }
  }
  for (const index_t width : widths()) {
    if (width >= 8 && width <= 16384) {
      add_width<matrix>("softmax", width, [](matrix& out, const matrix& x) {
        const auto e = exp(x - max(x, -1, lz::keepdims));
        out = e / sum(e, -1, lz::keepdims);
      });
    }
  }
  return true;
}();

} // namespace
} // namespace bench
