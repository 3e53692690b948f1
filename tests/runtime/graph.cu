#include "support/stall.hpp"

#include <memory>
#include <stdexcept>
#include <vector>

#ifdef __CUDACC__
using lz::_, lz::graph;
using ints = lz::device_array<int>;

TEST_CASE("a graph runs nothing until it is launched, and then every time (device)", "[device]") {
  test::need_gpu();
  ints a{1, 2, 3};
  int step = 10;
  const graph g = graph::capture([&] {
    a += step;
    a = flip(a); // through a temporary
  });
  step = 0;
  LAZULI_CHECK_VALUES(a, int, 1, 2, 3);
  g.launch();
  LAZULI_CHECK_VALUES(a, int, 13, 12, 11);
  a = ints{0, 1, 2};
  g.launch();
  g.launch();
  LAZULI_CHECK_VALUES(a, int, 20, 21, 22);
  CHECK_NOTHROW(graph().launch());
  CHECK_NOTHROW(graph::capture([] {}).launch());
}

TEST_CASE("a graph gives what its statements give, of whatever kind (device)", "[device]") {
  test::need_gpu();
  struct state {
    lz::device_array<float, 2> m = reshape(lz::linspace(0.F, 1.F, 300000), 300, 1000);
    lz::device_array<float> columns = lz::zeros<float>(1000);
    lz::device_array<lz::index_t> counts = lz::zeros<lz::index_t>(8);
    ints running = lz::ones<int>(100000);

    void step() {
      const auto e = exp(m - max(m, -1, lz::keepdims));
      m = e / sum(e, -1, lz::keepdims) * 900;
      const auto total = eval(sum(m));
      columns = sort(sum(m, 0) / total + columns);
      counts += histogram(m, 8, 0, 2);
      running = cumsum(running) % 7;
      m(0) = lz::copy(columns);
    }
  };
  state direct;
  state replayed;
  const graph g = graph::capture([&] { replayed.step(); });
  for (int round = 0; round < 3; ++round) {
    direct.step();
    g.launch();
  }
  CHECK(all(direct.m == replayed.m).item());
  CHECK(all(direct.running == replayed.running).item());
  CHECK(lz::to_vector(direct.counts) == lz::to_vector(replayed.counts));
  CHECK(sum(replayed.counts).item() > 800000);
}

TEST_CASE("a graph owns what it touches, and uses its temporaries again (device)", "[device]") {
  test::need_gpu();
  constexpr int size = 1 << 20;
  ints out;
  auto dropped = std::make_unique<ints>(size);
  lz::synchronize();
  const std::size_t before = lz::memory_info().used;
  graph g;
  {
    const ints source = lz::arange<int>(size);
    g = graph::capture([&] {
      out = source + 0;
      for (int turn = 0; turn < 21; ++turn) {
        out = flip(out);
      }
      dropped.reset();
    });
  }
  const ints in_its_place = lz::zeros<int>(size);
  g.launch();
  CHECK(out(0).item() == size - 1);
  CHECK(lz::memory_info().used - before == 3 * sizeof(int) * size);
  g = graph();
  lz::synchronize();
  CHECK(lz::memory_info().used - before == size * sizeof(int));
}

TEST_CASE("a graph is ordered as one statement is (device)", "[device][ordering]") {
  test::need_gpu();
  const lz::stream one;
  const lz::stream two;
  ints a{0};
  ints b{0};
  const graph g = graph::capture([&] { b = a + 1; });
  int value = 0;
  test::twice([&](bool /*warm*/) {
    test::on(one, [&] {
      test::stall();
      a = value += 10;
    });
    test::on(two, [&] { g.launch(); });
    CHECK(b(0).item() == value + 1);
  });
  const auto total = sum(b);
  g.launch();
  LAZULI_CHECK_THROWS(total.item(), lz::value_error, "stale");
}

TEST_CASE("a graph copies pinned memory, and host access waits for it (device)", "[device]") {
  test::need_gpu();
  lz::host_array<int, 2> in(lz::shape{2000, 2}, lz::pinned);
  lz::host_array<int, 2> out(lz::shape{2000, 2}, lz::pinned);
  ints there(2000);
  lz::event captured;
  const graph g = graph::capture([&] {
    test::stall();
    captured = copy_async(there, in(_, 1));
    out(_, 0) = lz::copy(there * 2);
    flip(out(_, 1)) = lz::copy(there);
    LAZULI_CHECK_THROWS(out(0, 0), lz::value_error, "host array that the graph copies");
    LAZULI_CHECK_THROWS(in = 0, lz::value_error, "host array that the graph copies");
  });
  for (const int start : {1, 5}) {
    in(_, 1) = lz::arange<int>(2000) + start;
    g.launch();
    LAZULI_CHECK_VALUES(out(0), int, 2 * start, 1999 + start);
  }
  LAZULI_CHECK_THROWS(captured.synchronize(), lz::value_error, "never happens");
}

TEST_CASE("a graph can be a step of another (device)", "[device]") {
  test::need_gpu();
  ints a{1};
  graph inner = graph::capture([&] { a = a * 2; });
  const graph outer = graph::capture([&] {
    const lz::stream_scope same(lz::current_stream());
    a += 1;
    inner.launch();
    inner.launch();
    a += 1;
  });
  inner = graph();
  outer.launch();
  LAZULI_CHECK_VALUES(a, int, 9);
}

TEST_CASE("what a graph cannot hold is refused, and the program goes on (device)", "[device]") {
  test::need_gpu();
  ints a{1, 2};
  const lz::stream other;
  const lz::event outside = lz::event().record();
  lz::host_array<int> pinned(lz::shape{2}, lz::pinned);
  const auto borrowed = lz::wrap<lz::host>(pinned.data(), pinned.shape());
  const auto refuses = [&](const char* cause, const auto& misuse) {
    LAZULI_CHECK_THROWS(graph::capture([&] {
                          a = 0;
                          misuse();
                        }),
                        lz::value_error, cause);
    CHECK(lz::current_stream() == cudaStreamLegacy);
    LAZULI_CHECK_VALUES(a, int, 1, 2);
  };
  refuses("cannot wait for the device", [] { lz::synchronize(); });
  refuses("cannot wait for the device", [&] { outside.synchronize(); });
  refuses("an event from outside", [&] { outside.hold_back(); });
  refuses("wait for a value", [&] { static_cast<void>(sum(a).item()); });
  refuses("wait for a value", [&] { static_cast<void>(extract(a, a)); });
  refuses("pageable", [&] { a = lz::copy(std::vector{3, 4}); });
  refuses("use lz::copy_async", [&] { a = lz::copy(borrowed); });
  refuses("reallocate an array of shape (2,) as (3,)", [&] { a = lz::zeros<int>(3); });
  refuses("reallocate", [&] { a = ints(3); });
  refuses("another stream", [&] { const lz::stream_scope scope(other); });
  refuses("another graph", [] { static_cast<void>(graph::capture([] {})); });
  CHECK_THROWS_AS(graph::capture([] { throw std::logic_error("the user's"); }), std::logic_error);

  REQUIRE(cudaStreamBeginCapture(other, cudaStreamCaptureModeRelaxed) == cudaSuccess);
  LAZULI_CHECK_THROWS(lz::stream_scope(other), lz::value_error, "use lz::graph::capture");
  cudaGraph_t own = nullptr;
  REQUIRE(cudaStreamEndCapture(other, &own) == cudaSuccess);
  CHECK(cudaGraphDestroy(own) == cudaSuccess);
}
#endif
