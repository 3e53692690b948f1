// The kernels that this process has loaded, by their class. None is ever unloaded, since a graph
// may hold it.
#pragma once

#include <lazuli/backend/cuda/generate/disk_cache.hpp>
#include <lazuli/backend/cuda/generate/emit.hpp>
#include <lazuli/backend/cuda/generate/nvrtc.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/kernels.hpp>
#include <lazuli/runtime/log.hpp>

#include <ctime>
#include <string>
#include <utility>

namespace lazuli::detail {

struct loaded_kernel {
  cudaKernel_t entry;
  tile_schedule schedule;
};

class kernel_cache {
public:
  // The result lasts until the next call.
  const loaded_kernel& kernel_for(const kernel_class& kernel, int architecture) {
    std::string key = key_of(kernel);
    add_to_key(key, architecture);
    if (const auto found = numbers_.find(key); found != numbers_.end()) {
      return kernels_[found->second];
    }
    const index_t start = microseconds();
    tile_schedule schedule = choose_schedule(kernel);
    // Classes that differ in what their schedule does not use have one source.
    const std::string source = emit(kernel, schedule);
    const std::string disk_key = nvrtc::opened().key_for(source, architecture);
    const auto twin = numbers_.find(disk_key);
    kernels_.push_back({twin != numbers_.end() ? kernels_[twin->second].entry
                                               : load(source, disk_key, architecture, start),
                        std::move(schedule)});
    numbers_.try_emplace(disk_key, kernels_.count() - 1);
    numbers_.try_emplace(std::move(key), kernels_.count() - 1);
    return kernels_.back();
  }

private:
  static index_t microseconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
  }

  [[nodiscard]] cudaKernel_t load(const std::string& source, const std::string& key,
                                  int architecture, index_t start) const {
    std::string cubin = disk_.find(key);
    const bool from_disk = !cubin.empty();
    if (!from_disk) {
      cubin = nvrtc::opened().compile(source, architecture);
      disk_.keep(key, cubin);
    }
    const relaxed_capture_mode relaxed;
    cudaLibrary_t library = nullptr;
    cudaKernel_t entry = nullptr;
    check_cuda(
        cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading a generated kernel");
    check_cuda(cudaLibraryGetKernel(&entry, library, kernel_name), "loading a generated kernel");
    ++(from_disk ? kernels_from_disk : kernels_compiled);
    if (logged().kernels) {
      const index_t tenths = (microseconds() - start) / 100;
      log_line({"kernel ", kernels_from_disk + kernels_compiled,
                from_disk ? " read from disk" : " compiled", " for sm_", architecture, " in ",
                tenths / 10, ".", tenths % 10, " ms"});
    }
    return entry;
  }

  disk_cache disk_ = disk_cache::from_environment();
  numbering numbers_; // by class and by source
  list_of<loaded_kernel> kernels_;
};

} // namespace lazuli::detail
