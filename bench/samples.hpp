// The operands of a row and a sample of its result, by which it is compared with the Python peers.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/io/npy.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace lz = lazuli;

namespace bench {

// Uniform on [0, limit). A device draws less power on constant data, and can then run faster.
struct noise {
  std::uint64_t seed;
  float limit;

  LAZULI_FN float operator()(lz::index_t i) const {
    std::uint64_t bits = static_cast<std::uint64_t>(i) + (seed << 40);
    for (int round = 0; round < 3; ++round) {
      bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15;
    }
    return static_cast<float>(bits >> 40) * 0x1p-24F * limit;
  }
};

// A row's operands have the seeds 1, 2, ..., as they have in ladder/rows.py.
inline std::uint64_t last_seed = 0;

template <class T, int Rank>
lz::device_array<T, Rank> random(const lz::shape<Rank>& extents, float limit = 1) {
  lz::device_array<T, Rank> result(extents);
  lz::view(reshape(result, -1)) =
      lz::astype<T>(lz::map(noise{++last_seed, limit}, lz::arange(result.size())));
  return result;
}

// Leaves every so many elements of a result in the folder that the environment names, if it does.
template <class Result>
void save_sample(const std::string& name, const Result& result) {
  if (const char* folder = std::getenv("LAZULI_SAMPLES")) { // NOLINT(concurrency-mt-unsafe)
    const auto all = lz::eval(result);
    const lz::view flat = reshape(all, -1);
    lz::save(std::string(folder) + "/" + name + ".npy",
             flat(lz::slice(lz::_, lz::_, flat.size() / 4099 | 1)));
  }
}

} // namespace bench
