// Runs a million mixed statements on two streams, and then a million steps of a loop in one
// lazy_scope. It fails if memory grows or a value is wrong.
//
//   lazuli_soak [STATEMENTS]
#include <lazuli/lazuli.hpp>

#include <malloc.h>

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace lz = lazuli;

namespace {

using matrix = lz::device_array<int, 2>;

struct usage {
  std::size_t heap = mallinfo2().uordblks;
  std::size_t resident = 0;
  lz::memory_usage device = lz::memory_info();

  usage() {
    std::ifstream("/proc/self/statm") >> resident >> resident;
    resident *= 4096;
  }
};

// Every kind of step leaves the sum of `a` as it was, which a missing wait would hardly do.
class workload {
public:
  static constexpr int side = 96;

  // Returns how many statements it has run.
  int step() {
    const lz::stream_scope scope(streams_[below(2)]);
    const int cut = 1 + below(side - 1);
    switch (below(9)) {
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
    default: graph_.launch(); return 1;
    }
  }

  [[nodiscard]] bool is_right() const {
    constexpr std::int64_t count = std::int64_t{side} * side;
    return sum(a_).item() == count * (count - 1) / 2;
  }

private:
  int below(int limit) { return static_cast<int>(bits_() % static_cast<unsigned>(limit)); }

  std::mt19937 bits_{1}; // NOLINT(bugprone-random-generator-seed): every run is the same
  lz::stream streams_[2];
  matrix a_ = reshape(lz::arange<int>(side * side), side, side);
  matrix b_ = a_;
  lz::host_array<int, 2> staging_{a_.shape(), lz::pinned};
  lz::graph graph_ = lz::graph::capture([this] { a_ = flip(transpose(a_), 1); });
};

// Each cell hands a share to its neighbours on a torus, which leaves the sum as it was.
class time_loop {
public:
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

template <class Work>
bool stays_flat(long statements) {
  Work work;
  const lz::kernel_counts before = lz::kernel_statistics();
  std::vector<usage> marks;
  marks.reserve(10);
  std::printf("statements   heap KiB   resident KiB   pool KiB   in use KiB   device free KiB\n");
  for (long done = 0; marks.size() < 10;) {
    while (done < statements * (std::ssize(marks) + 1) / 10) {
      done += work.step();
    }
    if (!work.is_right()) {
      std::printf("the result is wrong\n");
      return false;
    }
    const usage& now = marks.emplace_back();
    std::printf("%10ld %10zu %14zu %10zu %12zu %17zu\n", done, now.heap >> 10, now.resident >> 10,
                now.device.reserved >> 10, now.device.used >> 10, now.device.free >> 10);
  }
  // The first tenth warms up. After it, a leak of two bytes a statement would show.
  constexpr std::size_t slack = std::size_t{1} << 20;
  const usage& first = marks.front();
  const usage& last = marks.back();
  const bool flat = last.heap <= first.heap + slack && last.resident <= first.resident + slack &&
                    last.device.reserved <= first.device.reserved &&
                    last.device.used <= first.device.used + slack;
  std::printf(flat ? "memory is flat\n" : "memory has grown\n");
  const lz::kernel_counts after = lz::kernel_statistics();
  std::printf("%lld kernels were loaded\n",
              static_cast<long long>(after.compiled + after.from_disk - before.compiled -
                                     before.from_disk));
  return flat;
}

} // namespace

int main(int argc, char** argv) try {
  const long statements = argc > 1 ? std::stol(argv[1]) : 1'000'000;
  return stays_flat<workload>(statements) && stays_flat<time_loop>(statements) ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
