// Computes c = a*b + sin(x) as one kernel and as three, and checks and saves the result.
#include <lazuli/lazuli.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

namespace lz = lazuli;

namespace {

// The best of several runs, in seconds for one call.
template <class Statement>
double seconds_for(const Statement& statement) {
  constexpr int runs = 4;
  constexpr int calls = 5;
  double best = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    lz::synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) {
      statement();
    }
    lz::synchronize();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed.count() / calls);
  }
  return best;
}

// An error that is NaN counts as infinite, unless the exact result is NaN too.
double largest_error(const std::vector<float>& a, const std::vector<float>& b,
                     const std::vector<float>& x, const std::vector<float>& c) {
  double largest = 0;
  for (std::size_t i = 0; i < c.size(); ++i) {
    const double exact = double{a[i]} * b[i] + std::sin(double{x[i]});
    if (c[i] != exact && !(std::isnan(exact) && std::isnan(c[i]))) {
      const double error = std::abs(c[i] - exact);
      largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
    }
  }
  return largest;
}

template <class Space>
void demonstrate(const std::vector<std::string>& paths, lz::index_t generated_size) {
  using vector = lz::array<float, 1, Space>;
  const auto input = [&](std::size_t number, float from, float to) -> vector {
    if (paths.empty()) {
      return lz::linspace(from, to, generated_size);
    }
    return lz::load<float, 1, Space>(paths[number]);
  };
  const vector a = input(0, 0, 1);
  const vector b = input(1, 2, -2);
  const vector x = input(2, -10, 10);

  vector c;
  std::cout << "plan: " << explain(c, a * b + sin(x)) << '\n';

  vector product;
  vector sine;
  const double unfused = seconds_for([&] {
    product = a * b;
    sine = sin(x);
    c = product + sine;
  });
  const double fused = seconds_for([&] { c = a * b + sin(x); });
  const auto bytes = static_cast<double>(explain(c, a * b + sin(x)).bytes);

  const auto values = [&](const vector& v) { return to_vector(broadcast_to(v, c.shape())); };
  std::cout << "c = " << c << '\n'
            << "fused:   " << fused * 1e6 << " us, " << bytes / fused * 1e-9 << " GB/s\n"
            << "unfused: " << unfused * 1e6 << " us, " << unfused / fused << " times as long\n"
            << "largest error against a loop in double: "
            << largest_error(values(a), values(b), values(x), values(c)) << '\n';

  const std::string output = paths.size() > 3 ? paths[3] : "c.npy";
  lz::save(output, c);
  std::cout << "saved " << std::filesystem::absolute(output).string() << '\n';
}

} // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> paths(argv + 1, argv + argc);
  if (!paths.empty() && paths.size() != 3 && paths.size() != 4) {
    std::cerr << "usage: " << argv[0] << " [a.npy b.npy x.npy [c.npy]]\n"
              << "The inputs are one-dimensional float32 arrays.\n";
    return 2;
  }
  if (lz::device_count() > 0) {
    std::cout << "c = a*b + sin(x) on the GPU\n";
    demonstrate<lz::device>(paths, 1 << 25);
  } else {
    std::cout << "c = a*b + sin(x) on the CPU, as there is no GPU\n";
    demonstrate<lz::host>(paths, 1 << 22);
  }
} catch (const std::exception& failure) {
  std::cerr << "error: " << failure.what() << '\n';
  return 1;
}
