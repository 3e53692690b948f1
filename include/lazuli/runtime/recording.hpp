// What the rest of the library knows of a lazy_scope: that a thread may have recorded statements,
// which must be queued before anything can see that they have not run.
#pragma once

#include <lazuli/base/config.hpp>

#include <cstdint>

namespace lazuli::detail {

// Its functions are not virtual, or g++ would compile them in every file as the likely targets.
struct statement_record {
  // If the error of one that fails is `kept`, the next flush throws it.
  enum class failure : std::uint8_t { thrown, kept };

  void (*flush)(statement_record&, failure);
  bool (*accepts)(statement_record&, int device_id);

  bool needs_flush = false;
  bool has_borrowed_memory = false; // which may be that of any array
  bool in_statement = false;        // whether one is being recorded now
};

// Null outside a lazy_scope, and while its statements are being queued.
LAZULI_ONE_PER_PROCESS inline thread_local statement_record* recording = nullptr;

inline bool is_being_recorded() noexcept { return recording != nullptr && recording->in_statement; }

inline void flush_recorded(statement_record::failure how = statement_record::failure::thrown) {
  if (recording != nullptr && recording->needs_flush) {
    recording->flush(*recording, how);
  }
}

inline void flush_recorded_quietly() noexcept { flush_recorded(statement_record::failure::kept); }

// Says for as long as it lives whether kernels are recorded in place of being launched.
class recorded_statement {
public:
  recorded_statement(bool can_be_recorded, int device_id) : record_(recording) {
    if (record_ != nullptr) {
      outer_ = record_->in_statement;
      record_->in_statement = can_be_recorded && record_->accepts(*record_, device_id);
    }
  }

  recorded_statement(const recorded_statement&) = delete;
  recorded_statement& operator=(const recorded_statement&) = delete;

  ~recorded_statement() {
    if (record_ != nullptr) {
      record_->in_statement = outer_;
    }
  }

private:
  statement_record* record_;
  bool outer_ = false;
};

} // namespace lazuli::detail
