// Which queued work has used a block of memory, and so what its next use must wait for. There is no
// CUDA here, so the rules are tested without a GPU.
#pragma once

#include <lazuli/runtime/shared.hpp>

#include <atomic>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

enum class intent : std::uint8_t { read, write };

// Work that one thread queues on one stream. The thread adds to a batch until it closes it.
class batch : public counted {
public:
  explicit batch(std::uint64_t stream) : stream_id(stream) {}

  const std::uint64_t stream_id;

  [[nodiscard]] virtual bool is_closed() const = 0;

  // Whether all that has been queued so far has finished.
  [[nodiscard]] virtual bool is_done() = 0;

  // A closed batch with all that has been queued so far.
  [[nodiscard]] virtual shared<batch> so_far() = 0;

  // Makes the stream of `later` wait for this closed batch; or the host, if that is null.
  virtual void hold_back(const batch* later) = 0;
};

// A read waits for the last write, and a write for every use. A null batch stands for the host.
class history {
public:
  history() = default;
  history(const history&) = delete;
  history& operator=(const history&) = delete;
  ~history() { forget_readers(); }

  // Whether `now` has been ordered for this already, and nothing has come between.
  [[nodiscard]] bool allows(const batch* now, intent to) const {
    return (to == intent::write ? may_write_ : may_read_).load(std::memory_order_acquire) == now;
  }

  // Makes `now` wait for what it must, and remembers it.
  [[gnu::cold, gnu::noinline]] void order(batch* now, intent to) {
    const locked lock(mutex_);
    allow_none();
    if (!has_reader_beside(now)) { // which has waited for the writer
      const shared<batch> writer = writer_;
      wait_for(writer_, now);
      if (to == intent::read &&
          writer_.get() != writer.get()) { // it is open, and may be about to queue a read
        add_reader(writer.get());
      }
    }
    if (to == intent::write) {
      for (reader* each = readers_; each != nullptr; each = each->next) {
        wait_for(each->work, now);
      }
      forget_readers();
      writer_ = shared(now);
      may_write_.store(now, std::memory_order_release);
    } else if (now != nullptr) {
      add_reader(now);
    }
    may_read_.store(now, std::memory_order_release);
  }

  // Makes the next use go through `order`.
  void allow_none() {
    may_read_.store(this, std::memory_order_release);
    may_write_.store(this, std::memory_order_release);
  }

  // For memory that nothing else refers to any more: adds a last use, which waits for none.
  void append(batch* now) { readers_ = new reader{shared(now), readers_}; }

  // For the same: whether every use has finished. What is queued from now on does not count.
  [[gnu::cold, gnu::noinline]] bool is_over() {
    bool over = settle(writer_);
    for (reader* each = readers_; each != nullptr; each = each->next) {
      over = settle(each->work) && over;
    }
    return over;
  }

private:
  struct reader {
    shared<batch> work;
    reader* next;
  };

  // From this many readers on, those that have finished are looked for and dropped.
  static constexpr int many_readers = 8;

  static bool on_one_stream(const batch* a, const batch* b) {
    return b != nullptr && a->stream_id == b->stream_id;
  }

  static void wait_for(shared<batch>& earlier, const batch* now) {
    if (earlier && !on_one_stream(earlier.get(), now)) {
      earlier = earlier->so_far();
      earlier->hold_back(now);
    }
  }

  static bool settle(shared<batch>& work) {
    work = !work || work->is_done() ? shared<batch>() : work->so_far();
    return !work;
  }

  [[nodiscard]] bool has_reader_beside(const batch* now) const {
    const reader* each = readers_;
    while (each != nullptr && !on_one_stream(each->work.get(), now)) {
      each = each->next;
    }
    return each != nullptr;
  }

  // An open batch is never dropped: its thread may not have queued the read yet.
  void add_reader(batch* now) {
    int count = 0;
    bool known = writer_.get() == now;
    for (reader** link = &readers_; *link != nullptr; ++count) {
      batch* other = (*link)->work.get();
      known = known || other == now;
      if (other->is_closed() &&
          (on_one_stream(other, now) || (count >= many_readers && other->is_done()))) {
        delete std::exchange(*link, (*link)->next);
      } else {
        link = &(*link)->next;
      }
    }
    if (!known) {
      append(now);
    }
  }

  void forget_readers() {
    while (readers_ != nullptr) {
      delete std::exchange(readers_, readers_->next);
    }
  }

  // Each is a batch below, null for the host, or `this` for none.
  std::atomic<const void*> may_read_{nullptr};
  std::atomic<const void*> may_write_{nullptr};
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  shared<batch> writer_;
  reader* readers_ = nullptr; // since the last write
};

} // namespace lazuli::detail
