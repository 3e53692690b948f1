// What a call to cuSOLVER needs around it: a handle, a stream, workspaces, and pointers of its
// types.
#pragma once

#include <lazuli/linalg/cublas.hpp>
#include <lazuli/linalg/lease.hpp>
#include <lazuli/linalg/solvers/matrices.hpp>
#include <lazuli/ops/range.hpp>

#include <cusolverDn.h>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace lazuli::detail {

inline void check_cusolver(cusolverStatus_t status, const char* operation) {
  if (status == CUSOLVER_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>({operation, " cannot allocate what it needs on device ", current_device()});
  }
  if (status != CUSOLVER_STATUS_SUCCESS) {
    fail<cuda_error>(
        {"cuSOLVER's ", operation, " failed with cusolverStatus_t ", static_cast<int>(status),
         status == CUSOLVER_STATUS_INVALID_VALUE ? "; the matrices may be beyond its size limits"
                                                 : ""});
  }
}

struct cusolver_handles {
  static constexpr const char* name = "cuSOLVER";

  cusolverStatus_t create() {
    constexpr auto done = CUSOLVER_STATUS_SUCCESS;
    cusolverStatus_t status = cusolverDnCreate(&library);
    status = status == done ? cusolverDnCreateParams(&defaults) : status;
    status = status == done ? cusolverDnCreateSyevjInfo(&syevj) : status;
    return status == done ? cusolverDnCreateGesvdjInfo(&gesvdj) : status;
  }

  static void check(cusolverStatus_t status) { check_cusolver(status, "cusolverDnCreate"); }

  cusolverDnHandle_t library = nullptr;
  cusolverDnParams_t defaults = nullptr;
  syevjInfo_t syevj = nullptr;
  gesvdjInfo_t gesvdj = nullptr;
};

// What CUDA's libraries call a T.
template <class T>
using cuda_t =
    std::conditional_t<std::is_same_v<T, complex<float>>, cuComplex,
                       std::conditional_t<std::is_same_v<T, complex<double>>, cuDoubleComplex, T>>;

// The device is current, and the handles are this thread's, for as long as it lives.
class cusolver_session {
protected:
  explicit cusolver_session(int device_id)
      : where{allocate<device>, device_id == no_device ? current_device() : device_id, nullptr},
        scope_(where.device_id) {
    check_cusolver(cusolverDnSetStream(handles_->library, current_stream()), "cusolverDnSetStream");
  }

  [[nodiscard]] const cusolver_handles& handles() const { return *handles_.operator->(); }

  // Where item i of a batch starts.
  template <array_or_view E>
  static cuda_t<value_t<E>>* at(const E& all, index_t i = 0) {
    return reinterpret_cast<cuda_t<value_t<E>>*>(detail::address_for_library(all)) +
           i * all.strides()[0];
  }

  template <class T>
  static cuda_t<T>* at(const matrices<T, device>& all, index_t i = 0) {
    return at(all.transposes, i);
  }

  // The same for every item of one or two batches, in device memory.
  template <class T>
  class pointers {
  public:
    template <class First, class Second>
    pointers(const First& first, const Second& second) : lists_(2, first.shape(0)) {
      const auto item = lazuli::arange(first.shape(0));
      const auto of = [&](const auto& all) {
        return item * (all.strides()[0] * index_t{sizeof(T)}) + address_of(at(all));
      };
      lists_ = lazuli::where(lazuli::indices(lists_.shape(), 0) == 0, of(first), of(second));
    }

    template <class Only>
    explicit pointers(const Only& only) : pointers(only, only) {}

    cuda_t<T>** operator[](index_t list) const {
      return reinterpret_cast<cuda_t<T>**>(at(lists_, list));
    }

  private:
    device_array<index_t, 2> lists_;
  };

  // For the routines that have a form for each type. `ask(&size)` gives the number of T's that
  // `run(i, work, size)` needs, which is called for each i below `count`.
  template <class T, class Ask, class Run>
  void with_workspace(const char* name, index_t count, const Ask& ask, const Run& run) const {
    int size = 0;
    check_cusolver(ask(&size), name);
    const device_array<T> work(larger(size, 1));
    for (index_t i = 0; i < count; ++i) {
      check_cusolver(run(i, at(work), size), name);
    }
  }

  struct workspaces {
    void* on_device;
    std::size_t device_bytes;
    void* on_host;
    std::size_t host_bytes;
  };

  // The same for those that take the type as an argument, and also work on the host.
  template <class Ask, class Run>
  void with_workspaces(const char* name, index_t count, const Ask& ask, const Run& run) const {
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    check_cusolver(ask(&device_bytes, &host_bytes), name);
    const device_array<char> on_device(device_bytes + 1);
    std::vector<char> on_host(host_bytes);
    for (index_t i = 0; i < count; ++i) {
      check_cusolver(run(i, workspaces{at(on_device), device_bytes, on_host.data(), host_bytes}),
                     name);
    }
    if (host_bytes > 0 && capturing == nullptr) { // queued copies may still use `on_host`
      check_cuda(cudaStreamSynchronize(current_stream()), name);
    }
  }

  setting where;

private:
  device_scope scope_;
  relaxed_capture_mode relaxed_; // cuSOLVER may allocate
  lease<cusolver_handles> handles_;
};

} // namespace lazuli::detail
