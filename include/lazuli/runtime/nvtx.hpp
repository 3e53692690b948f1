// NVTX ranges, which Nsight Systems and Nsight Compute show. Defining NVTX_DISABLE removes them.
#pragma once

#include <lazuli/runtime/tracing.hpp>

#include <nvtx3/nvToolsExt.h>

#include <string>

namespace lazuli {
namespace detail {

inline constexpr tracer nvtx_tracer{[](const char* name) { nvtxRangePushA(name); },
                                    [] { nvtxRangePop(); }};

inline const bool nvtx_is_installed = (installed_tracer = &nvtx_tracer) != nullptr;

} // namespace detail

/// Names what the calling thread does until the end of the scope.
class nvtx_range {
public:
  explicit nvtx_range(const char* name) { detail::nvtx_tracer.begin(name); }
  explicit nvtx_range(const std::string& name) : nvtx_range(name.c_str()) {}
  nvtx_range(const nvtx_range&) = delete;
  nvtx_range& operator=(const nvtx_range&) = delete;
  ~nvtx_range() { detail::nvtx_tracer.end(); }
};

} // namespace lazuli
