// Copy nodes over rows of many widths that lie twice their width apart, beside one call to
// cudaMemcpy2D and beside packing the rows by hand and copying one block. The counter `of_best` is
// the node's time over the shorter of those. Then pageable memory, beside cudaMemcpy.
#include "row.hpp"

#include <lazuli/lazuli.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

namespace bench {
namespace {

using lz::_, lz::index_t;
using word = unsigned;

constexpr index_t crossing_words = (index_t{128} << 20) / sizeof(word);
constexpr index_t device_words = 4 * crossing_words;
constexpr int calls = 3;

template <class Item>
__global__ void copy_rows(Item* to, unsigned to_pitch, const Item* from, unsigned from_pitch,
                          unsigned width, unsigned count) {
  if (const auto i = static_cast<unsigned>(thread_x()); i < count) {
    to[i / width * to_pitch + i % width] = from[i / width * from_pitch + i % width];
  }
}

// In words.
struct rows {
  word* first;
  index_t pitch;
};

std::size_t bytes_in(index_t words) { return static_cast<std::size_t>(words) * sizeof(word); }

template <class Item>
void launch_copy(rows to, rows from, index_t width, index_t height) {
  const auto items = [](index_t words) {
    return static_cast<unsigned>(bytes_in(words) / sizeof(Item));
  };
  copy_rows<<<blocks_for(static_cast<int>(items(width * height)), block), block>>>(
      reinterpret_cast<Item*>(to.first), items(to.pitch), reinterpret_cast<Item*>(from.first),
      items(from.pitch), items(width), items(width * height));
}

void repack(lz::device /*space*/, rows to, rows from, index_t width, index_t height) {
  (width % 4 == 0   ? launch_copy<uint4>
   : width % 2 == 0 ? launch_copy<uint2>
                    : launch_copy<word>)(to, from, width, height);
}

void repack(lz::host /*space*/, rows to, rows from, index_t width, index_t height) {
  cudaDeviceSynchronize();
#pragma omp parallel for
  for (index_t y = 0; y < height; ++y) {
    if (width == 1) {
      to.first[y * to.pitch] = from.first[y * from.pitch];
    } else {
      std::memcpy(to.first + y * to.pitch, from.first + y * from.pitch, bytes_in(width));
    }
  }
}

// Pinned memory is too slow to allocate for each width.
template <class Space, int Which>
lz::array<word, 1, Space>& memory() {
  static auto kept = [] {
    if constexpr (std::same_as<Space, lz::host>) {
      return lz::host_array<word>(lz::shape{2 * crossing_words}, lz::pinned);
    } else {
      return lz::device_array<word>(2 * device_words);
    }
  }();
  return kept;
}

template <class Space, int Which>
lz::view<word, 2, Space> matrix_in(index_t height, index_t width, bool gaps) {
  const index_t pitch = gaps ? 2 * width : width;
  return reshape(memory<Space, Which>()(lz::slice(height * pitch)), height,
                 pitch)(_, lz::slice(width));
}

template <class To, class From, bool GapsInTo, bool GapsInFrom>
void time_width(benchmark::State& state, index_t width) {
  constexpr bool crosses = !std::same_as<To, From>;
  const index_t height = (crosses ? crossing_words : device_words) / width;
  const auto to = matrix_in<To, 0>(height, width, GapsInTo);
  const auto from = matrix_in<From, 1>(height, width, GapsInFrom);
  const auto values = lz::astype<word>(reshape(lz::arange(height * width), height, width));
  from = values;
  to = 0;
  const double node = seconds_for(calls, [&] { to = lz::copy(from); });
  if (!all(to == values).item()) {
    state.SkipWithError("the copy is wrong");
  }

  // Like the node, these are complete on return if they cross.
  const auto finish = [] { return crosses ? cudaDeviceSynchronize() : cudaSuccess; };
  const rows target{to.data(), to.strides()[0]};
  const rows source{from.data(), from.strides()[0]};
  const double direct = seconds_for(calls, [&] {
    cudaMemcpy2DAsync(target.first, bytes_in(target.pitch), source.first, bytes_in(source.pitch),
                      bytes_in(width), static_cast<std::size_t>(height), cudaMemcpyDefault);
    finish();
  });
  using gapped = std::conditional_t<GapsInTo, To, From>;
  const rows dense{memory<gapped, 2>().data(), width};
  const double packed = seconds_for(calls, [&] {
    if constexpr (!crosses) {
      repack(gapped{}, target, source, width, height);
    } else if constexpr (GapsInFrom) {
      repack(gapped{}, dense, source, width, height);
      cudaMemcpyAsync(target.first, dense.first, bytes_in(width * height), cudaMemcpyDefault);
    } else {
      cudaMemcpyAsync(dense.first, source.first, bytes_in(width * height), cudaMemcpyDefault);
      repack(gapped{}, target, dense, width, height);
    }
    finish();
  });
  for ([[maybe_unused]] auto batch : state) {
    state.SetIterationTime(node);
  }
  state.counters["memcpy2d_us"] = direct * 1e6;
  state.counters["packed_us"] = packed * 1e6;
  state.counters["of_best"] = node / std::min(direct, packed);
}

template <class To, class From, bool GapsInTo, bool GapsInFrom>
void add_widths(const std::string& name) {
  std::vector<index_t> widths{3, 25, 65, 257, 1025};
  for (index_t width = 1; bytes_in(width) <= 1 << 20; width *= 2) {
    widths.push_back(width);
  }
  std::sort(widths.begin(), widths.end());
  for (const index_t width : widths) {
    add_on_device(
        "copy/" + name + "/" + std::to_string(bytes_in(width)), 1,
        [=](benchmark::State& state) { time_width<To, From, GapsInTo, GapsInFrom>(state, width); });
  }
}

template <bool Upload, bool ByHand>
void pageable(benchmark::State& state) {
  std::vector<word> here(crossing_words, 1);
  lz::device_array<word> there = lz::zeros<word>(crossing_words);
  word* first = there.data();
  time_batches(state, calls, [&] {
    if constexpr (ByHand) {
      cudaMemcpy(Upload ? first : here.data(), Upload ? here.data() : first,
                 bytes_in(crossing_words), cudaMemcpyDefault);
    } else if constexpr (Upload) {
      lz::copy(there, here);
    } else {
      lz::copy(here, there);
    }
  });
  if (!all(there == lz::copy(here)).item()) {
    state.SkipWithError("the copy is wrong");
  }
}

const bool added = [] {
  add_widths<lz::device, lz::device, true, true>("within_device");
  add_widths<lz::device, lz::host, true, false>("to_device_rows");
  add_widths<lz::host, lz::device, false, true>("from_device_rows");
  add_widths<lz::host, lz::device, true, false>("to_host_rows");
  add_widths<lz::device, lz::host, false, true>("from_host_rows");
  add_on_device("pageable/upload/node", 1, pageable<true, false>);
  add_on_device("pageable/upload/by_hand", 1, pageable<true, true>);
  add_on_device("pageable/download/node", 1, pageable<false, false>);
  add_on_device("pageable/download/by_hand", 1, pageable<false, true>);
  return true;
}();

} // namespace
} // namespace bench
