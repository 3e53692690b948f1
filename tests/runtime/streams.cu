// Each case stalls one stream, so that the other gives a wrong value unless it is made to wait.
#include "support/layouts.hpp"
#include "support/stall.hpp"

#include <future>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

#ifdef __CUDACC__
using lz::_;
using test::on, test::stall;
using ints = lz::device_array<int>;

namespace {

__global__ void store(int* cell, int value) { *cell = value; }
__global__ void load(const int* cell, int* out) { *out = *cell; }

// Runs `first` behind a stall on one stream and `second` at once on another, for each pair of kinds
// of stream. Both get a = {1, 2} and b = {0, 0}.
template <class First, class Second, class Check>
void race(const First& first, const Second& second, const Check& check) {
  const lz::stream one;
  const lz::stream two;
  const std::pair<cudaStream_t, cudaStream_t> pairs[] = {{one, two},
                                                         {one, two},
                                                         {cudaStreamLegacy, two},
                                                         {one, cudaStreamLegacy},
                                                         {cudaStreamPerThread, two}};
  for (const auto& [slow, fast] : pairs) {
    ints a{1, 2};
    ints b{0, 0};
    on(slow, [&] {
      stall();
      first(a, b);
    });
    on(fast, [&] { second(a, b); });
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    check(a, b);
  }
}

template <class Read>
void check_reads_late_write(const Read& read, int first, int second) {
  race([](ints& a, ints& /*b*/) { a = a + 10; }, read,
       [=](ints& /*a*/, ints& b) { LAZULI_CHECK_VALUES(b, int, first, second); });
}

template <class Write>
void check_spares_late_read(const Write& write) {
  race([](ints& a, ints& b) { b = a + 10; }, write,
       [](ints& /*a*/, ints& b) { LAZULI_CHECK_VALUES(b, int, 11, 12); });
}

} // namespace

TEST_CASE("two wraps of one block are not ordered, so a stall tells (device)",
          "[device][waits_on_host]") {
  test::need_gpu();
  const lz::stream one;
  const lz::stream two;
  test::twice([&](bool warm) {
    ints a{1, 2};
    const auto writer = lz::wrap<lz::device>(a.data(), a.shape());
    const auto reader = lz::wrap<lz::device>(a.data(), a.shape());
    on(one, [&] {
      stall();
      writer = writer + 10;
    });
    on(two, [&] { CHECK((reader(0).item() == 1 || !warm)); });
  });
}

TEST_CASE("every kind of read waits for a write on another stream (device)", "[device][ordering]") {
  test::need_gpu();
  check_reads_late_write([](ints& a, ints& b) { b = a + 0; }, 11, 12);
  check_reads_late_write([](ints& a, ints& b) { b = lz::copy(a); }, 11, 12);
  check_reads_late_write([](ints& a, ints& b) { b = ints(a); }, 11, 12);
  check_reads_late_write([](ints& a, ints& b) { b = a(1).item(); }, 12, 12);
  check_reads_late_write([](ints& a, ints& b) { b = lz::copy(lz::to_vector(flip(a))); }, 12, 11);
  check_reads_late_write([](ints& a, ints& b) { b = sum(a); }, 23, 23);
  check_reads_late_write([](ints& a, ints& b) { b = cumsum(a); }, 11, 23);
  check_reads_late_write([](ints& a, ints& b) { b = extract(a, a); }, 11, 12);
  check_reads_late_write([](ints& a, ints& b) { lz::tie(b(0), b(1)) = lz::fuse(a(1), a(0)); }, 12,
                         11);
  check_reads_late_write(
      [](const ints& a, ints& b) { load<<<1, 1, 0, lz::current_stream()>>>(a.data(), b.data()); },
      11, 0);
}

TEST_CASE("every kind of write waits for a read on another stream (device)", "[device][ordering]") {
  test::need_gpu();
  check_spares_late_read([](ints& a, ints& /*b*/) { a = 0; });
  check_spares_late_read([](ints& a, ints& /*b*/) { a = lz::copy(std::vector{0, 0}); });
  check_spares_late_read([](ints& a, ints& /*b*/) { flip(a) = lz::copy(std::vector{0, 0}); });
  check_spares_late_read([](ints& a, ints& /*b*/) { a = sum(a); });
  check_spares_late_read(
      [](ints& a, ints& /*b*/) { store<<<1, 1, 0, lz::current_stream()>>>(a.data(), 0); });
}

TEST_CASE("a write waits for a write on another stream (device)", "[device][ordering]") {
  test::need_gpu();
  race([](ints& a, ints& /*b*/) { a = 5; }, [](ints& a, ints& /*b*/) { a(0) = 6; },
       [](ints& a, ints& /*b*/) { LAZULI_CHECK_VALUES(a, int, 6, 5); });
}

TEST_CASE("memory is not used again before another stream has read it (device)",
          "[device][ordering]") {
  test::need_gpu();
  check_spares_late_read([](ints& a, ints& /*b*/) {
    const void* freed = std::as_const(a).data();
    a = ints();
    std::vector<ints> fresh;
    while (fresh.size() < 100 && (fresh.empty() || std::as_const(fresh.back()).data() != freed)) {
      fresh.emplace_back(lz::zeros<int>(2));
    }
  });
}

TEST_CASE("a user's kernel is ordered through data() (device)", "[device][ordering]") {
  test::need_gpu();
  const lz::stream other;
  test::twice([&](bool /*warm*/) {
    ints a{1, 2};
    int* cell = a.data();
    on(other, [] { CHECK(ints{3}(0).item() == 3); }); // between the asking and the launch
    stall();
    store<<<1, 1, 0, lz::current_stream()>>>(cell, 7);
    on(other, [&] { CHECK(a(0).item() == 7); });
  });
}

TEST_CASE("a user's stream may be destroyed once its scope has ended (device)",
          "[device][ordering]") {
  test::need_gpu();
  test::twice([](bool /*warm*/) {
    ints a{1, 2};
    cudaStream_t own = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) == cudaSuccess);
    on(own, [&] {
      CHECK(lz::current_stream() == own);
      stall();
      a = a + 10;
    });
    REQUIRE(cudaStreamDestroy(own) == cudaSuccess);
    CHECK(lz::current_stream() == cudaStreamLegacy);
    const lz::stream_scope scope(lz::stream{}); // which may well get the same handle
    LAZULI_CHECK_VALUES(a, int, 11, 12);
  });
}

TEST_CASE("a thread waits for the stream that another still has current (device)",
          "[device][ordering]") {
  test::need_gpu();
  const lz::stream own;
  for (cudaStream_t writer : {own.handle(), own.handle(), cudaStreamPerThread, cudaStreamLegacy}) {
    ints a{1, 2};
    const lz::stream_scope scope(writer);
    stall();
    a = a + 10;
    std::vector<int> seen(4);
    {
      std::vector<std::jthread> readers;
      readers.reserve(seen.size());
      for (int& value : seen) {
        readers.emplace_back([&] { on(lz::stream{}, [&] { value = a(1).item(); }); });
      }
    }
    CHECK(seen == std::vector(4, 12));
  }
}

TEST_CASE("threads on random streams see each write in program order (device)",
          "[device][ordering]") {
  test::need_gpu();
  struct cell {
    std::shared_mutex turn;
    int written = 0;
    ints values = lz::zeros<int>(1000);
  };
  std::vector<cell> cells(3);
  const lz::stream own[3];
  const cudaStream_t streams[] = {own[0], own[1], own[2], cudaStreamLegacy, cudaStreamPerThread};
  const auto run_at_random = [&](unsigned seed) {
    test::dice roll(seed);
    ints wrong = lz::zeros<int>(1000);
    for (int step = 0; step < 500; ++step) {
      const lz::stream_scope scope(streams[roll.between(0, 4)]);
      test::stall(roll.one_in(4) ? test::stall_cycles / 200 : 0);
      cell& chosen = cells.at(static_cast<std::size_t>(roll.between(0, 2)));
      if (roll.one_in(4)) {
        const std::unique_lock lock(chosen.turn);
        chosen.values = eval(chosen.values + 1); // which also frees the old storage
        ++chosen.written;
      } else {
        const std::shared_lock lock(chosen.turn);
        wrong += chosen.values != chosen.written;
      }
    }
    return sum(wrong).item();
  };
  std::vector<std::future<std::int64_t>> threads;
  for (unsigned seed = 1; seed <= 4; ++seed) {
    threads.push_back(std::async(std::launch::async, run_at_random, seed));
  }
  for (auto& thread : threads) {
    CHECK(thread.get() == 0);
  }
}

TEST_CASE("host access waits for an asynchronous copy (device)", "[device][ordering]") {
  test::need_gpu();
  const lz::stream other;
  lz::host_array<int> here(lz::shape{2}, lz::pinned);
  test::twice([&](bool /*warm*/) {
    ints there{1, 2};
    const auto start_download = [&] {
      here = 0;
      on(other, [&] {
        stall();
        copy_async(here, there);
      });
    };
    start_download();
    CHECK(here(1) == 2);
    start_download();
    CHECK(sum(here).item() == 3);
    start_download();
    CHECK(*std::as_const(here).data() == 1);
    start_download();
    CHECK(lz::host_array<int>(here)(1) == 2);

    here = 5;
    stall();
    copy_async(there, here);
    here(0) = 6;
    LAZULI_CHECK_VALUES(there, int, 5, 5);
  });
}

TEST_CASE("reads do not wait for each other, nor a stream for later work (device)",
          "[device][waits_on_host]") {
  test::need_gpu();
  const lz::stream one;
  const lz::stream two;
  test::twice([&](bool warm) {
    const ints a{1, 2};
    ints b{0, 0};
    ints early{0, 0};
    const test::gate gate;
    if (!warm) {
      gate.open();
    }
    on(one, [&] { early = a + 1; });
    on(one, [&] {
      gate.block();
      b = a + 1;
    });
    on(two, [&] { CHECK(a(0).item() + early(0).item() == 3); });
    CHECK((!one.ready() || !warm));
  });
}

TEST_CASE("copy_async returns before the copy, and its event tells (device)",
          "[device][waits_on_host]") {
  test::need_gpu();
  const lz::stream other;
  lz::host_array<int, 2> here(lz::shape{2000, 3}, lz::pinned);
  test::twice([&](bool warm) {
    lz::device_array<int, 2> there(2000, 3);
    here = 1;
    const test::gate gate;
    if (!warm) {
      gate.open();
    }
    gate.block();
    copy_async(there, here);
    copy_async(there(_, 0), flip(here(_, 1)));
    const lz::event done = copy_async(here(_, 2), there(_, 0) + 1);
    other.wait(done);
    CHECK((!(done.ready() || other.ready()) || !warm));
    gate.open();
    done.synchronize();
    CHECK(done.ready());
    CHECK(sum(here).item() == 8000);
  });
}

TEST_CASE("an owner is kept until work on any stream is done (device)", "[device][waits_on_host]") {
  test::need_gpu();
  const lz::stream other;
  test::twice([&](bool warm) {
    auto owner = std::make_shared<lz::host_array<int>>(lz::shape{2}, lz::pinned);
    const std::weak_ptr<void> watch = owner;
    *owner = 3;
    ints there(2);
    const test::gate gate;
    if (!warm) {
      gate.open();
    }
    on(other, [&] {
      gate.block();
      const int* first = owner->data();
      copy_async(there, lz::wrap<lz::host>(first, lz::shape{2}, std::move(owner)));
    });
    lz::synchronize();
    CHECK((!watch.expired() || !warm));
    gate.open();
    other.synchronize();
    CHECK(watch.expired());
    LAZULI_CHECK_VALUES(there, int, 3, 3);
  });
}

TEST_CASE("scopes nest, and belong to a thread (device)", "[device]") {
  test::need_gpu();
  const lz::stream outer;
  const lz::stream inner;
  on(outer, [&] {
    on(inner, [&] { CHECK(lz::current_stream() == inner.handle()); });
    on(nullptr, [] { CHECK(lz::current_stream() == cudaStreamLegacy); });
    cudaStream_t elsewhere = nullptr;
    std::jthread([&] { elsewhere = lz::current_stream(); }).join();
    CHECK(elsewhere == cudaStreamLegacy);
    CHECK(lz::current_stream(outer.device()) == outer.handle());
  });
}

TEST_CASE("events time the work between them (device)", "[device]") {
  test::need_gpu();
  lz::event start;
  lz::event stop;
  CHECK(start.ready());
  LAZULI_CHECK_THROWS(stop.seconds_since(start), lz::value_error, "must have been recorded");
  start.record();
  stall();
  CHECK(stop.record().seconds_since(start) > 0);
  CHECK(start.seconds_since(stop) < 0);
}
#endif

TEST_CASE("copy_async between host arrays is complete on return") {
  lz::host_array<int> to;
  CHECK(copy_async(to, std::vector{1, 2}).ready());
  LAZULI_CHECK_VALUES(to, int, 1, 2);
}
