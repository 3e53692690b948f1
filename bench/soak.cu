// Runs a million mixed statements on four threads, each with two streams, and then a million steps
// of a loop in one lazy_scope. It fails if a value is wrong, or if memory or the kernels keep
// growing.
//
//   lazuli_soak [STATEMENTS]
#include <lazuli/lazuli.hpp>

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace lz = lazuli;

namespace {

using matrix = lz::device_array<int, 2>;

struct usage {
  std::size_t heap = mallinfo2().uordblks;
  std::size_t resident = 0;
  lz::memory_usage device = lz::memory_info();
  std::int64_t kernels = lz::kernel_statistics().compiled + lz::kernel_statistics().from_disk;

  usage() {
    std::ifstream("/proc/self/statm") >> resident >> resident;
    resident *= 4096;
  }
};

// Every kind of step leaves the sum of `a` as it was, which a missing wait would hardly do.
class workload {
public:
  static constexpr int side = 400; // large enough for generated kernels

  explicit workload(unsigned seed) : bits_(seed) {}

  // Returns how many statements it has run.
  int step() {
    const lz::stream_scope scope(streams_[below(2)]);
    const int cut = 1 + below(side - 1);
    switch (below(11)) {
    case 0: a_ = transpose(a_); return 1;
    case 1: a_ = roll(a_, cut, below(2)); return 1;
    case 2: lz::tie(a_, b_) = lz::fuse(flip(a_, 0), a_ + b_); return 1;
    case 3: { // an array of a new size
      const matrix top = cumsum(a_(lz::slice(cut)), 1);
      a_(lz::slice(cut), lz::slice(1, lz::_)) = diff(top);
      return 2;
    }
    case 4: a_ += sum(b_, 1, lz::keepdims) - sum(b_, 1)(lz::_, lz::newaxis); return 1;
    case 5:
      lz::copy_async(staging_, a_);
      lz::copy_async(a_, flip(staging_, 1));
      return 2;
    case 6: a_ = take(a_, argsort(b_(cut)), 0); return 2;
    case 7: { // a wrap whose owner must outlast the work on it
      const auto owner = std::make_shared<matrix>(a_);
      a_ = flip(lz::wrap<lz::device>(owner->data(), owner->shape(), owner));
      return 2;
    }
    case 8: { // each cell hands a share to a neighbour
      const lz::lazy_scope lazy;
      const auto share = eval(a_ >> 3);
      const auto most = eval(max(share, 1, lz::keepdims));
      a_ += roll(share + most, 1, 0) - share - most;
      return 3;
    }
    case 9: {
      const auto share = (a_(lz::slice(cut)) * 3 + b_(lz::slice(side - cut, lz::_))) & 7;
      a_(lz::slice(cut)) += flip(share, 1) - share;
      return 1;
    }
    default: graph_.launch(); return 1;
    }
  }

  [[nodiscard]] bool is_right() const {
    constexpr std::int64_t count = std::int64_t{side} * side;
    return sum(a_).item() == count * (count - 1) / 2;
  }

private:
  int below(int limit) { return static_cast<int>(bits_() % static_cast<unsigned>(limit)); }

  std::mt19937 bits_;
  lz::stream streams_[2];
  matrix a_ = reshape(lz::arange<int>(side * side), side, side);
  matrix b_ = a_;
  lz::host_array<int, 2> staging_{a_.shape(), lz::pinned};
  lz::graph graph_ = lz::graph::capture([this] { a_ = flip(transpose(a_), 1); });
};

// Each cell hands a share to its neighbours on a torus, which leaves the sum as it was.
class time_loop {
public:
  explicit time_loop(unsigned /*seed*/) {}

  int step() {
    const auto share = eval(a_ >> (3 + turn_++ % 2));
    a_ += roll(share, 1, 0) + roll(share, -1, 1) - 2 * share;
    return 1;
  }

  [[nodiscard]] bool is_right() const { return sum(a_).item() == total_; }

private:
  matrix a_ = lz::random::integers<int>(lz::random::key{1}, 0, 1000, lz::shape{96, 96});
  std::int64_t total_ = sum(a_).item();
  int turn_ = 0;
  lz::lazy_scope lazy_;
};

// A cache is emptied when it is full, so each tenth of the run counts with the least that it used.
std::vector<usage> least_of_each_tenth(const std::vector<usage>& samples) {
  std::vector<usage> tenths;
  std::printf("tenth   heap KiB   resident KiB   pool KiB   in use KiB   kernels\n");
  for (auto first = samples.begin(); first != samples.end(); first += std::ssize(samples) / 10) {
    const usage& least = tenths.emplace_back(
        *std::ranges::min_element(first, first + std::ssize(samples) / 10, {}, &usage::heap));
    std::printf("%5zu %10zu %14zu %10zu %12zu %9lld\n", tenths.size(), least.heap >> 10,
                least.resident >> 10, least.device.reserved >> 10, least.device.used >> 10,
                static_cast<long long>(least.kernels));
  }
  return tenths;
}

template <class Work>
bool stays_flat(long statements, int threads) {
  constexpr int rounds = 200;
  std::vector<usage> samples;
  samples.reserve(rounds);
  std::barrier all_threads(threads);
  std::atomic<bool> is_right = true;
  {
    std::vector<std::jthread> all;
    all.reserve(static_cast<std::size_t>(threads));
    for (int thread = 0; thread < threads; ++thread) {
      all.emplace_back([&, thread] {
        Work work(static_cast<unsigned>(thread));
        for (long round = 1, done = 0; round <= rounds; ++round) {
          while (done < statements / threads * round / rounds) {
            done += work.step();
          }
          if (!work.is_right()) {
            is_right = false;
          }
          all_threads.arrive_and_wait();
          if (thread == 0) {
            samples.emplace_back();
          }
          all_threads.arrive_and_wait();
        }
      });
    }
  }
  // The first fifth warms up. After it, a leak of two bytes a statement would show.
  constexpr std::size_t slack = std::size_t{1} << 20;
  const std::vector<usage> tenths = least_of_each_tenth(samples);
  const usage& first = tenths[2];
  const usage& last = tenths.back();
  const bool flat = last.heap <= first.heap + slack && last.resident <= first.resident + slack &&
                    last.device.reserved <= first.device.reserved &&
                    last.device.used <= first.device.used + slack && last.kernels == first.kernels;
  std::printf("%s, and memory and kernels %s\n", is_right ? "values are right" : "a value is wrong",
              flat ? "are flat" : "have grown");
  return is_right && flat;
}

} // namespace

int main(int argc, char** argv) try {
  const long statements = argc > 1 ? std::stol(argv[1]) : 1'000'000;
  return stays_flat<workload>(statements, 4) && stays_flat<time_loop>(statements, 1) ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
