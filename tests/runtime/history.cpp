// The ordering rules, on streams that are threads of the host. The memory is a plain integer, so
// ThreadSanitizer reports any wait that is missing.
#include <lazuli/runtime/history.hpp>

#include <catch2/catch_test_macros.hpp>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <random>
#include <shared_mutex>
#include <thread>
#include <vector>

using lazuli::detail::batch, lazuli::detail::history, lazuli::detail::intent,
    lazuli::detail::shared;

namespace {

// Runs its tasks in order.
class host_stream {
public:
  host_stream() : worker_([this] { run(); }) {}
  host_stream(const host_stream&) = delete;
  host_stream& operator=(const host_stream&) = delete;
  ~host_stream() { push(nullptr); }

  void push(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    ++queued;
    changed_.notify_all();
  }

  void wait_until(long count) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return finished >= count; });
  }

  std::atomic<long> queued{0};
  std::atomic<long> finished{0};
  std::atomic<int> waits{0}; // how often it was made to wait for another

private:
  void run() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return !tasks_.empty(); });
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      if (!task) {
        return;
      }
      lock.unlock();
      task();
      lock.lock();
      ++finished;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::jthread worker_;
};

class host_batch final : public batch {
public:
  explicit host_batch(host_stream& on) : batch(reinterpret_cast<std::uintptr_t>(&on)), stream(on) {}

  void close() { end_ = stream.queued.load(); }

  [[nodiscard]] bool is_closed() const override { return end_ >= 0; }
  bool is_done() override { return stream.finished >= (is_closed() ? end_ : stream.queued); }

  shared<batch> so_far() override {
    auto* part = is_closed() ? this : new host_batch(stream);
    if (part != this) {
      part->close();
      ++snapshots;
    }
    return shared<batch>(part);
  }

  void hold_back(const batch* later) override {
    const auto wait = [&earlier = stream, end = end_.load()] { earlier.wait_until(end); };
    if (later == nullptr) {
      wait();
    } else {
      host_stream& waiting = static_cast<const host_batch*>(later)->stream;
      ++waiting.waits;
      waiting.push(wait);
    }
  }

  host_stream& stream;
  std::atomic<int> snapshots{0};

private:
  std::atomic<long> end_{-1};
};

void use(history& of, batch* now, intent to) {
  if (!of.allows(now, to)) {
    of.order(now, to);
  }
}

struct cell {
  std::shared_mutex turn; // the program's own order, in which work is queued but not run
  long written = 0;       // how many writes have been queued
  history uses;
  long value = 0;
};

// Queues reads and writes of random cells on random streams, and counts the reads that go wrong.
void run_at_random(unsigned seed, std::vector<cell>& cells, std::vector<host_stream>& streams,
                   std::atomic<int>& wrong) {
  std::mt19937 roll(seed);
  for (int scope = 0; scope < 300; ++scope) {
    const shared now(new host_batch(streams[roll() % streams.size()]));
    for (auto statements = roll() % 8; statements > 0; --statements) {
      cell& chosen = cells[roll() % cells.size()];
      const auto kind = roll() % 16;
      if (kind < 3) {
        const std::unique_lock lock(chosen.turn);
        use(chosen.uses, now.get(), intent::write);
        now->stream.push([&chosen, next = ++chosen.written] { chosen.value = next; });
      } else if (const std::shared_lock lock(chosen.turn); kind == 3) {
        use(chosen.uses, nullptr, intent::read);
        wrong += chosen.value == chosen.written ? 0 : 1;
      } else {
        use(chosen.uses, now.get(), intent::read);
        std::this_thread::yield();
        now->stream.push([&, due = chosen.written] { wrong += chosen.value == due ? 0 : 1; });
      }
    }
    now->close();
  }
}

} // namespace

TEST_CASE("threads on shared streams see each write in program order", "[threads]") {
  std::atomic<int> wrong{0};
  std::vector<cell> cells(3);
  std::vector<host_stream> streams(12);
  {
    std::vector<std::jthread> threads;
    for (unsigned seed = 1; seed <= 4; ++seed) {
      threads.emplace_back([&, seed] { run_at_random(seed, cells, streams, wrong); });
    }
  }
  for (cell& each : cells) {
    use(each.uses, nullptr, intent::write);
    CHECK(each.written > 100);
    CHECK(each.value == each.written);
  }
  for (host_stream& each : streams) {
    each.wait_until(each.queued);
  }
  CHECK(wrong == 0);
}

TEST_CASE("one stream needs no event, and a reader waits once and only for the writer",
          "[threads]") {
  std::vector<host_stream> streams(3);
  const shared writer(new host_batch(streams[0]));
  const shared first(new host_batch(streams[1]));
  const shared second(new host_batch(streams[2]));
  history uses;
  for (const intent to : {intent::write, intent::read, intent::write}) {
    use(uses, writer.get(), to);
  }
  CHECK(writer->snapshots == 0);

  for (host_batch* reader : {first.get(), second.get(), first.get(), second.get()}) {
    use(uses, reader, intent::read);
  }
  CHECK(writer->snapshots == 1);
  CHECK(first->snapshots + second->snapshots == 0);
  CHECK(streams[1].waits == 1);
  CHECK(streams[2].waits == 1);

  use(uses, writer.get(), intent::write);
  CHECK(streams[0].waits == 2);
  use(uses, nullptr, intent::write);
  CHECK(uses.is_over());
}
