// The definitions of what record.hpp declares: when a record is full, and how it is queued.
#pragma once

#include <lazuli/backend/cuda/generate/generator.hpp>
#include <lazuli/backend/cuda/generate/reduction_generator.hpp>
#include <lazuli/backend/cuda/record/sequence_plan.hpp>
#include <lazuli/plan/generated/kernel_time.hpp>

#include <deque>
#include <exception>
#include <string>
#include <unordered_map>
#include <utility>

namespace lazuli::detail {

class lazy_record : public tape_record {
public:
  lazy_record()
      : tape_record{{[](statement_record& own, failure how) { of(own).flush_all(how); },
                     [](statement_record& own, int device_id) {
                       return of(own).takes_statements_on(device_id);
                     }},
                    [](tape_record& own, const tape& statement) { of(own).add_step(statement); }} {}

  static lazy_record& of(statement_record& own) { return static_cast<lazy_record&>(own); }

  void begin_scope() {
    ++scope_;
    new_forms_ = new_steps_ = 0;
    if (forms_.size() > max_known_forms) {
      forget_all();
    }
  }

  plan describe_steps() {
    if (steps_.count() == 0) {
      return {};
    }
    const paused pause;
    const device_scope scope(device_id_);
    steps_.find_regions();
    sequence all = steps_.as_sequence();
    const list_of<step_group> groups = groups_of(all, true);
    return describe(groups, all.regions);
  }

  lazy_record* next_unused = nullptr;

private:
  struct known_form {
    step_form form;
    std::int64_t scope = 0; // the latest that has had it
  };

  struct known_plan {
    sequence_plan kernels;
    std::int64_t scope = 0;
  };

  // What it calls must neither flush it nor add to it.
  class paused {
  public:
    paused() = default;
    paused(const paused&) = delete;
    paused& operator=(const paused&) = delete;
    ~paused() { recording = own_; }

  private:
    statement_record* own_ = std::exchange(recording, nullptr);
  };

  // A record is full when it has this many steps and its loop comes round, so that the next has the
  // same plan. The device waits meanwhile, and the last kernel of each writes more than the others.
  static constexpr int usual_steps = 256;
  static constexpr int max_steps = 4096;

  // Planning a statement costs far more than launching it, and pays only in a loop. A scope with
  // more forms than this, or more steps in records unlike all before, runs the rest as they come.
  static constexpr int max_new_forms = 256;
  static constexpr int max_new_steps = 4 * max_steps;

  static constexpr std::size_t max_known_forms = 4096;
  static constexpr std::size_t max_key_bytes = std::size_t{16} << 20;

  bool takes_statements_on(int device_id) {
    if (device_id == no_device || new_forms_ > max_new_forms || new_steps_ > max_new_steps ||
        (capturing != nullptr && capturing->device_id != device_id)) {
      return false;
    }
    if (device_id != device_id_) {
      flush_recorded();
      const device_scope scope(device_id);
      can_generate_ = can_generate(false);
      device_id_ = device_id;
    }
    return can_generate_;
  }

  [[nodiscard]] bool is_full(const step_form& next, const tape& statement) const {
    if (steps_.count() < usual_steps) {
      return false;
    }
    bool comes_round = steps_.is_same_step(0, next, statement);
    for (int step = usual_steps / 2; step < usual_steps / 2 + 4;
         ++step) { // if the loop began later
      comes_round = comes_round || (steps_.count() >= 2 * usual_steps &&
                                    steps_.is_same_step(step, next, statement));
    }
    return comes_round || steps_.count() >= max_steps;
  }

  void add_step(const tape& statement) {
    key_.clear();
    add_form_to_key(key_, statement);
    auto found = form_numbers_.find(key_);
    if (found == form_numbers_.end()) {
      forms_.push_back({step_form(statement)});
      found = form_numbers_.try_emplace(key_, static_cast<int>(forms_.size()) - 1).first;
    }
    known_form& known = forms_[static_cast<std::size_t>(found->second)];
    new_forms_ += std::exchange(known.scope, scope_) != scope_ ? 1 : 0;
    if (is_full(known.form, statement)) {
      flush_all(failure::thrown);
    }
    needs_flush = true;
    steps_.add(known.form, found->second, statement);
    has_borrowed_memory = steps_.has_borrowed_memory;
  }

  static list_of<step_group> groups_of(sequence& all, bool fuses) {
    kernel_timer timer(generator_target::current().multiprocessors,
                       generator_target::current().cache_bytes);
    auto time = [&](const program& whole, bool has_choice) {
      return fuses ? timer(whole, has_choice) : (has_choice ? INFINITY : 1.0);
    };
    return optimised(step_grouper<decltype(time)>::run(all, time));
  }

  sequence_plan& plan_for(std::string key, bool fuses) {
    add_to_key(key, device_id_, fuses);
    auto found = plans_.find(key);
    if (found == plans_.end()) {
      sequence all = steps_.as_sequence();
      const list_of<step_group> groups = groups_of(all, fuses);
      key_bytes_ += key.size();
      if (key_bytes_ > max_key_bytes) {
        plans_.clear();
        key_bytes_ = key.size();
      }
      found = plans_.try_emplace(std::move(key), known_plan{{groups, all.regions, steps_}}).first;
    }
    new_steps_ += std::exchange(found->second.scope, scope_) != scope_ ? steps_.count() : 0;
    return found->second.kernels;
  }

  // Shadows take memory that the statements alone would not, so without room there are none.
  void queue_steps() {
    const device_scope scope(device_id_);
    const traced range("lazuli: lazy_scope");
    const std::string key = steps_.find_regions();
    sequence_plan* chosen = &plan_for(key, true);
    list_of<shared_buffer> slots;
    try {
      slots = chosen->bind(steps_, device_id_);
    } catch (const out_of_memory&) {
      chosen = &plan_for(key, false);
      slots = chosen->bind(steps_, device_id_);
    }
    for (const recorded_steps::holding& each : steps_.holdings) {
      if (steps_.regions[each.region].has_memory) {
        order_on_device(*each.storage.get(), device_id_,
                        each.is_written() ? intent::write : intent::read);
      }
    }
    chosen->queue(device_id_);
  }

  void flush_all(failure how) {
    const paused pause;
    bool have_run = true;
    try {
      if (steps_.count() > 0) {
        queue_steps();
      }
    } catch (...) {
      have_run = false;
      failure_ = failure_ ? failure_ : std::current_exception();
    }
    steps_.clear(have_run);
    has_borrowed_memory = false;
    needs_flush = failure_ && how == failure::kept;
    if (failure_ && how == failure::thrown) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }

  void forget_all() {
    plans_.clear();
    key_bytes_ = 0;
    form_numbers_.clear();
    forms_.clear();
  }

  recorded_steps steps_;
  int device_id_ = no_device;
  bool can_generate_ = false;
  std::exception_ptr failure_;

  std::int64_t scope_ = 0;
  int new_forms_ = 0;
  int new_steps_ = 0;

  std::string key_; // kept for its capacity
  numbering form_numbers_;
  std::deque<known_form> forms_;
  std::unordered_map<std::string, known_plan> plans_;
  std::size_t key_bytes_ = 0;
};

// Records are never destroyed. Their kernels are those of this shared library.
struct LAZULI_PER_LIBRARY unused_records {
  static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline lazy_record* latest = nullptr;
};

// NOLINTBEGIN(misc-definitions-in-headers): with lazuli::compiled, one file includes this
LAZULI_COMPILED_FN tape_record& open_record() {
  const locked lock(unused_records::mutex);
  lazy_record* const found =
      unused_records::latest != nullptr ? unused_records::latest : new lazy_record;
  unused_records::latest = found->next_unused;
  found->begin_scope();
  return *found;
}

LAZULI_COMPILED_FN void close_record(tape_record& record) noexcept {
  const locked lock(unused_records::mutex);
  lazy_record::of(record).next_unused =
      std::exchange(unused_records::latest, &lazy_record::of(record));
}

LAZULI_COMPILED_FN plan describe_record(tape_record& record) {
  return lazy_record::of(record).describe_steps();
}
// NOLINTEND(misc-definitions-in-headers)

} // namespace lazuli::detail
