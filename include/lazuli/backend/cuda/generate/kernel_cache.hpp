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

class kernel_cache {
public:
  // `write_source()` is called only if the key is new.
  template <class WriteSource>
  cudaKernel_t entry_for(std::string key, int architecture, const WriteSource& write_source) {
    add_to_key(key, architecture);
    if (const auto found = numbers_.find(key); found != numbers_.end()) {
      return entries_[found->second];
    }
    const index_t start = microseconds();
    // Classes that differ in what their schedule does not use have one source.
    const std::string source = write_source();
    const std::string disk_key = nvrtc::opened().key_for(source, architecture);
    if (!numbers_.contains(disk_key)) {
      entries_.push_back(load(source, disk_key, architecture, start));
    }
    const int number = numbers_.try_emplace(disk_key, entries_.count() - 1).first->second;
    numbers_.try_emplace(std::move(key), number);
    return entries_[number];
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
    static const driver_function<decltype(cuLibraryLoadData)> load_library("cuLibraryLoadData");
    static const driver_function<decltype(cuLibraryGetKernel)> get_kernel("cuLibraryGetKernel");
    CUlibrary library = nullptr;
    CUkernel entry = nullptr;
    check_cuda(
        load_library.status(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "loading a generated kernel");
    check_cuda(get_kernel.status(&entry, library, kernel_name), "loading a generated kernel");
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
  list_of<cudaKernel_t> entries_;
};

} // namespace lazuli::detail
