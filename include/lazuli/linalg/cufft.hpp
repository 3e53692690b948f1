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
#include <string>
#include <vector>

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
  context made_in;
  cufftType type;
  fft_geometry geometry;

  friend bool operator==(const cufft_key&, const cufft_key&) = default;
};

// As a buffer, it outlives the work and the graphs that use it. It has no workspace of its own, so
// it is small, and serves several streams at once.
class cufft_plan final : public device_buffer {
public:
  explicit cufft_plan(const cufft_key& key)
      : device_buffer(nullptr, key.device_id), made_in_(key.made_in) {
    check_cufft(cufftCreate(&handle), "cufftCreate");
  }

  ~cufft_plan() override {
    made_in_.if_alive([this] { cufftDestroy(handle); });
  }

  static shared<cufft_plan> make(cufft_key key) {
    shared plan(new cufft_plan(key));
    check_cufft(cufftSetAutoAllocation(plan->handle, 0), "cufftSetAutoAllocation");
    const cufftResult status = outside_capture([&] {
      auto& [rank, lengths, batch, to, from] = key.geometry;
      return cufftMakePlanMany64(plan->handle, rank, lengths.data(), from.embedding.data(),
                                 from.stride, from.distance, to.embedding.data(), to.stride,
                                 to.distance, key.type, batch, &plan->workspace_bytes);
    });
    if (status != CUFFT_SUCCESS) {
      refuse(status, key.geometry);
    }
    return plan;
  }

  cufftHandle handle = 0;
  std::size_t workspace_bytes = 0;

private:
  // cuFFT has no code of its own for a length beyond its limits, and may even say that it lacks
  // memory.
  [[noreturn, gnu::cold]] static void refuse(cufftResult status, const fft_geometry& geometry) {
    const std::vector<index_t> lengths(geometry.lengths.begin(),
                                       geometry.lengths.begin() + geometry.rank);
    const std::string why =
        text_from({"cuFFT cannot plan ",
                   geometry.batch,
                   " transforms of lengths ",
                   {lengths.data(), geometry.rank},
                   " on device ",
                   current_device(),
                   " (cufftResult ",
                   static_cast<int>(status),
                   "). They may be beyond its size limits or the device's memory; ",
                   "lengths with no prime factor above 127 go furthest"});
    if (status == CUFFT_ALLOC_FAILED) {
      fail<out_of_memory>({why});
    }
    fail<cuda_error>({why});
  }

  context made_in_;
};

// A plan is not for two threads, so each has a cache of its own.
using cufft_plans = recently_used<cufft_key, shared<cufft_plan>>;
inline constexpr std::size_t most_cufft_plans = 32;

template <>
class fft_engine<device> {
public:
  static constexpr const char* name = "cuFFT";
  static constexpr bool scales = false;
  static constexpr bool overwrites_spectrum = true; // of a transform to real numbers

  static bool accepts(const fft_job& job) { return geometry_of(job).has_value(); }

  fft_engine(const fft_job& job, const setting& where) : job_(job) {
    check_cuda(cudaFree(nullptr), "starting the device"); // the thread may have no context yet
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the job has been accepted
    const cufft_key key{where.device_id, context::current(), type_of(job), *geometry_of(job)};
    cufft_plans spare(most_cufft_plans);
    plan_ = thread_cache_or(spare).find(key, [&] { return cufft_plan::make(key); });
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

  relaxed_capture_mode relaxed_; // cuFFT may allocate
  fft_job job_;
  shared<cufft_plan> plan_;
  scratch workspace_;
};

} // namespace lazuli::detail
