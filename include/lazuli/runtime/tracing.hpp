// Marks the library's work for a profiler, while the thread is within an `nvtx_range`. Going
// through pointers spares all other files the time to compile NVTX.
#pragma once

#include <lazuli/base/config.hpp>

namespace lazuli::detail {

struct tracer {
  void (*begin)(const char* name);
  void (*end)();
};

LAZULI_ONE_PER_PROCESS inline thread_local const tracer* tracing = nullptr;

class traced {
public:
  explicit traced(const char* name) {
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
  const tracer* tracer_ = tracing;
};

} // namespace lazuli::detail
