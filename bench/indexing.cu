// Statements that read or write at computed positions.
#include "row.hpp"

#include <thrust/gather.h>

namespace bench {
namespace {

constexpr int picks = elements / 4;

template <class Body>
__global__ void for_each_thread(Body body) {
  body(thread_x());
}

// `count` is a multiple of the block.
template <class Body>
void launch(int count, const Body& body) {
  for_each_thread<<<blocks_for(count, block), block>>>(body);
}

lz::device_array<int> random_indices(int length, int high) {
  return lz::random::integers<int>(lz::random::key{1}, 0, high, length);
}

struct gather {
  lz::device_array<float> a = random<float>(lz::shape{elements});
  // The noise has 24 bits, and the position gives the other four.
  lz::device_array<int> idx =
      random<int>(lz::shape{picks}, static_cast<float>(elements)) + lz::arange<int>(picks) % 16;
  lz::device_array<float> out{lz::shape{picks}};

  void fused() { out = take(a, idx); }

  void with_thrust() {
    thrust::gather(thrust_policy(), idx.data(), idx.data() + picks, a.data(), out.data());
  }

  void by_hand() {
    launch(picks, [c = out.data(), in = a.data(), at = idx.data()] __device__(int i) {
      c[i] = in[at[i]];
    });
  }
};

struct take_rows {
  static constexpr int width = 256;
  static constexpr int rows = elements / width;

  lz::device_array<float, 2> a = random<float>(lz::shape{rows, width});
  lz::device_array<int> idx = random_indices(rows, rows);
  lz::device_array<float, 2> out{a.shape()};

  void fused() { out = take(a, idx, 0); }

  void by_hand() {
    constexpr int packets = width / 4;
    launch(elements / 4,
           [c = reinterpret_cast<float4*>(out.data()),
            in = reinterpret_cast<const float4*>(a.data()), at = idx.data()] __device__(int i) {
             c[i] = in[at[i / packets] * packets + i % packets];
           });
  }
};

// Integers, whose sums do not depend on their order.
struct scatter_add {
  lz::device_array<int> values = random_indices(picks, 100);
  lz::device_array<int> idx = random_indices(picks, elements);
  lz::device_array<int> out{lz::shape{elements}};

  void fused() {
    out = 0;
    lz::scatter_add(out, idx, values);
  }

  void by_hand() {
    out = 0;
    launch(picks, [c = out.data(), in = values.data(), at = idx.data()] __device__(int i) {
      atomicAdd(c + at[i], in[i]);
    });
  }
};

struct concat {
  static constexpr int half = side / 2;

  lz::device_array<float, 2> a = random<float>(lz::shape{side, half}), b = random<float>(a.shape());
  lz::device_array<float, 2> out{lz::shape{side, side}};

  void fused() { out = lz::concat(1, a, b); }

  void by_hand() {
    out(lz::_, lz::slice(half)) = a;
    out(lz::_, lz::slice(half, lz::_)) = b;
  }
};

struct stack {
  lz::device_array<float> a = random<float>(lz::shape{elements / 2}), b = random<float>(a.shape());
  lz::device_array<float, 2> out{lz::shape{elements / 2, 2}};

  void fused() { out = lz::stack(-1, a, b); }

  void by_hand() {
    launch(elements / 4, [c = reinterpret_cast<float4*>(out.data()),
                          x = reinterpret_cast<const float2*>(a.data()),
                          y = reinterpret_cast<const float2*>(b.data())] __device__(int i) {
      c[i] = {x[i].x, y[i].x, x[i].y, y[i].y};
    });
  }
};

struct pad {
  lz::device_array<float, 2> a = random<float>(lz::shape{side - 2, side - 2});
  lz::device_array<float, 2> out{lz::shape{side, side}};

  void fused() { out = lz::pad(a, {{1, 1}, {1, 1}}, lz::pad_mode::edge); }

  void by_hand() {
    launch(
        elements / 4, [c = reinterpret_cast<float4*>(out.data()), in = a.data()] __device__(int i) {
          const auto clamped = [](int at) { return min(max(at - 1, 0), side - 3); };
          const int start = clamped(i / (side / 4)) * (side - 2);
          const float* row = in + start;
          const int x = i % (side / 4) * 4;
          c[i] = {row[clamped(x)], row[clamped(x + 1)], row[clamped(x + 2)], row[clamped(x + 3)]};
        });
  }
};

// A reshape that strides cannot express, within an expression.
struct ravel {
  lz::device_array<float, 2> a = random<float>(lz::shape{side, side});
  lz::device_array<float> out{lz::shape{elements}};

  void fused() { out = 2 * reshape(transpose(a), -1); }
  void by_hand() { reshape(out, side, side) = 2 * transpose(a); }
};

const bool added = add_row<gather>("gather") && add_row<take_rows>("take_rows") &&
                   add_row<scatter_add>("scatter_add") && add_row<concat>("concat") &&
                   add_row<stack>("stack") && add_row<pad>("pad") && add_row<ravel>("ravel");

} // namespace
} // namespace bench
