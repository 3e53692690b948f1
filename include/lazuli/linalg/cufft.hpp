// Fourier transforms on the device.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/linalg/fft_job.hpp>
#include <lazuli/linalg/recent.hpp>
#include <lazuli/plan/statement.hpp>
#include <lazuli/runtime/capture.hpp>
#include <lazuli/runtime/device_buffer.hpp>

#include <cufftXt.h>

#include <cstddef>

namespace lazuli::detail {

inline void check_cufft(cufftResult status, const char* operation) {
  if (status == CUFFT_ALLOC_FAILED) {
    fail<out_of_memory>({operation, " cannot allocate what it needs on device ", current_device()});
  }
  if (status != CUFFT_SUCCESS) {
    fail<cuda_error>({operation, " failed with cufftResult ", static_cast<int>(status)});
  }
}

struct cufft_key {
  int device_id;
  cufftType type;
  fft_geometry geometry;

  friend bool operator==(const cufft_key&, const cufft_key&) = default;
};

// As a buffer, it outlives the work and the graphs that use it. It has no workspace of its own, so
// it is small, and serves several streams at once.
class cufft_plan final : public device_buffer {
public:
  explicit cufft_plan(int id) : device_buffer(nullptr, id) {
    check_cufft(cufftCreate(&handle), "cufftCreate");
  }

  ~cufft_plan() override {
    clean_up_on(device_id(), [this] { cufftDestroy(handle); });
  }

  static shared<cufft_plan> make(cufft_key key) {
    shared plan(new cufft_plan(key.device_id));
    check_cufft(cufftSetAutoAllocation(plan->handle, 0), "cufftSetAutoAllocation");
    const cufftResult status = outside_capture([&] {
      auto& [rank, lengths, batch, to, from] = key.geometry;
      return cufftMakePlanMany64(plan->handle, rank, lengths.data(), from.embedding.data(),
                                 from.stride, from.distance, to.embedding.data(), to.stride,
                                 to.distance, key.type, batch, &plan->workspace_bytes);
    });
    check_cufft(status, "cufftMakePlanMany64");
    return plan;
  }

  cufftHandle handle = 0;
  std::size_t workspace_bytes = 0;
};

// A plan is not for two threads.
inline recently_used<cufft_key, shared<cufft_plan>>& cufft_plans() {
  constexpr std::size_t most_plans = 32;
  static thread_local recently_used<cufft_key, shared<cufft_plan>> plans(most_plans);
  return plans;
}

template <>
class fft_engine<device> {
public:
  static constexpr const char* name = "cuFFT";

  static bool accepts(const fft_job& job) { return geometry_of(job).has_value(); }

  fft_engine(const fft_job& job, const setting& where) : job_(job) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the job has been accepted
    const cufft_key key{where.device_id, type_of(job), *geometry_of(job)};
    plan_ = cufft_plans().find(key, [&] { return cufft_plan::make(key); });
    if (plan_->workspace_bytes > 0) {
      workspace_ = scratch(where, static_cast<index_t>(plan_->workspace_bytes));
    }
  }

  void run() const {
    const bool inverse = job_.kind == fft_kind::inverse || job_.kind == fft_kind::to_real;
    plan_->use(intent::read);
    check_cufft(cufftSetStream(plan_->handle, current_stream()), "cufftSetStream");
    if (plan_->workspace_bytes > 0) {
      check_cufft(cufftSetWorkArea(plan_->handle, workspace_.data()), "cufftSetWorkArea");
    }
    check_cufft(cufftXtExec(plan_->handle, job_.from.data, job_.to.data,
                            inverse ? CUFFT_INVERSE : CUFFT_FORWARD),
                "cufftXtExec");
  }

private:
  static cufftType type_of(const fft_job& job) {
    switch (job.kind) {
    case fft_kind::from_real: return job.in_double ? CUFFT_D2Z : CUFFT_R2C;
    case fft_kind::to_real: return job.in_double ? CUFFT_Z2D : CUFFT_C2R;
    default: return job.in_double ? CUFFT_Z2Z : CUFFT_C2C;
    }
  }

  fft_job job_;
  shared<cufft_plan> plan_;
  scratch workspace_;
};

} // namespace lazuli::detail
