// Marks the library's work for a profiler, if some file of the program includes nvtx.hpp. Going
// through pointers spares the other files the time to compile NVTX.
#pragma once

#include <atomic>

namespace lazuli::detail {

struct tracer {
  void (*begin)(const char* name);
  void (*end)();
};

// NOLINTNEXTLINE(*-avoid-non-const-global-variables)
inline std::atomic<const tracer*> installed_tracer{nullptr};

class traced {
public:
  explicit traced(const char* name) : tracer_(installed_tracer.load()) {
    if (tracer_ != nullptr) {
      tracer_->begin(name);
    }
  }

  traced(const traced&) = delete;
  traced& operator=(const traced&) = delete;

  ~traced() {
    if (tracer_ != nullptr) {
      tracer_->end();
    }
  }

private:
  const tracer* tracer_;
};

} // namespace lazuli::detail
