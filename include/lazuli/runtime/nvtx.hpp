// NVTX ranges, which Nsight Systems and Nsight Compute show. Defining NVTX_DISABLE removes them.
#pragma once

#include <lazuli/runtime/tracing.hpp>

#include <nvtx3/nvToolsExt.h>

#include <string>
#include <utility>

namespace lazuli {

/// Names what the calling thread does until the end of the scope. Within it, each statement on the
/// device has a range too.
class nvtx_range {
public:
  explicit nvtx_range(const char* name) : range_(name) {}
  explicit nvtx_range(const std::string& name) : nvtx_range(name.c_str()) {}
  nvtx_range(const nvtx_range&) = delete;
  nvtx_range& operator=(const nvtx_range&) = delete;
  ~nvtx_range() { detail::tracing = outer_; }

private:
  static constexpr detail::tracer nvtx{[](const char* name) { nvtxRangePushA(name); },
                                       [] { nvtxRangePop(); }};

  const detail::tracer* outer_ = std::exchange(detail::tracing, &nvtx);
  detail::traced range_;
};

} // namespace lazuli
