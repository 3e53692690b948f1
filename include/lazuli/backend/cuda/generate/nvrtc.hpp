// NVRTC, which is opened at its first use so that a program links and starts without it.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/runtime/kernels.hpp>

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#ifndef LAZULI_CUDA_LIBRARY_DIR
#define LAZULI_CUDA_LIBRARY_DIR "/usr/local/cuda/lib64"
#endif

// A function of the library, with the type that its header gives it.
#define LAZULI_NVRTC(name)                                                                         \
  reinterpret_cast<decltype(&name)>(dlsym(library_, #name)) // NOLINT(bugprone-macro-parentheses)

namespace lazuli::detail {

class nvrtc {
public:
  static const nvrtc& opened() {
    static const nvrtc& one = *new nvrtc; // statements may run in static destructors
    return one;
  }

  // Why it cannot compile for a GPU, such as 90 for sm_90. It is empty if it can.
  [[nodiscard]] std::string obstacle_for(int architecture) const {
    if (library_ == nullptr) {
      return text_from({"NVRTC could not be opened (", failure_,
                        "). Install the CUDA Toolkit's package cuda-nvrtc, "
                        "or add the folder that holds it to LD_LIBRARY_PATH"});
    }
    if (std::find(architectures_.begin(), architectures_.end(), architecture) ==
        architectures_.end()) {
      return text_from(
          {"NVRTC ", major_, ".", minor_, " cannot compile for sm_", architecture,
           ". Install the package cuda-nvrtc of a CUDA Toolkit that supports this GPU"});
    }
    return {};
  }

  // All that decides the result of `compile`.
  [[nodiscard]] std::string key_for(const std::string& source, int architecture) const {
    std::string key = text_from({"NVRTC ", major_, ".", minor_});
    for (const std::string& option : options_for(architecture)) {
      key += text_from({" ", option});
    }
    return text_from({key, "\n", source});
  }

  // Gives a cubin, which needs nothing more of the driver, however old that is, unless PTX has been
  // chosen. ptxas may spill registers to fit one more block, and is then told that one block will
  // do.
  [[nodiscard]] std::string compile(const std::string& source, int architecture) const {
    const std::size_t bounds_end = source.find_first_of(",)", source.find("__launch_bounds__("));
    const bool has_choice = bounds_end != std::string::npos && source[bounds_end] == ')';
    const std::string cubin = attempt(source, architecture, !has_choice);
    return cubin.empty()
               ? attempt(std::string(source).insert(bounds_end, ", 1"), architecture, true)
               : cubin;
  }

private:
  // Warning 177 is for an unused name, such as the load of a piece that a position does not choose.
  // What NVRTC took from a cache of its own would come without the warnings.
  [[nodiscard]] std::vector<std::string> options_for(int architecture) const {
    std::vector<std::string> all{
        "-std=c++20", "-minimal", "-diag-suppress=177", "-Xptxas=--warn-on-spills",
        text_from({"-arch=", chosen_ptx() == 0 ? "sm_" : "compute_", architecture})};
    if (major_ * 100 + minor_ >= 1209) {
      all.emplace_back("--no-cache");
    }
    return all;
  }

  // The result is empty if it spills and may not.
  [[nodiscard]] std::string attempt(const std::string& source, int architecture,
                                    bool may_spill) const {
    nvrtcProgram unit = nullptr;
    nvrtcResult status = LAZULI_NVRTC(nvrtcCreateProgram)(&unit, source.c_str(), "lazuli_kernel.cu",
                                                          0, nullptr, nullptr);
    std::string log;
    std::string cubin;
    if (status == NVRTC_SUCCESS) {
      const std::vector<std::string> options = options_for(architecture);
      std::vector<const char*> all(options.size());
      std::transform(options.begin(), options.end(), all.begin(),
                     [](const std::string& each) { return each.c_str(); });
      status = LAZULI_NVRTC(nvrtcCompileProgram)(unit, static_cast<int>(all.size()), all.data());
      std::size_t size = 0;
      LAZULI_NVRTC(nvrtcGetProgramLogSize)(unit, &size);
      log.resize(size);
      LAZULI_NVRTC(nvrtcGetProgramLog)(unit, log.data());
      if (status == NVRTC_SUCCESS && (may_spill || log.find("spilled") == std::string::npos)) {
        const bool is_ptx = chosen_ptx() != 0;
        status =
            (is_ptx ? LAZULI_NVRTC(nvrtcGetPTXSize) : LAZULI_NVRTC(nvrtcGetCUBINSize))(unit, &size);
        cubin.resize(size);
        (is_ptx ? LAZULI_NVRTC(nvrtcGetPTX) : LAZULI_NVRTC(nvrtcGetCUBIN))(unit, cubin.data());
      }
      LAZULI_NVRTC(nvrtcDestroyProgram)(&unit);
    }
    if (status != NVRTC_SUCCESS) {
      fail<cuda_error>(
          {"compiling a generated kernel failed: ", LAZULI_NVRTC(nvrtcGetErrorString)(status), "\n",
           log.substr(0, log.find('\0'))});
    }
    return cubin;
  }

  nvrtc() {
    const std::string name = text_from({"libnvrtc.so.", CUDART_VERSION / 1000});
    const std::string toolkit = LAZULI_CUDA_LIBRARY_DIR "/";
    library_ = dlopen(name.c_str(), RTLD_NOW);
    const bool on_path = library_ != nullptr;
    if (!on_path) {
      failure_ = dlerror(); // NOLINT(concurrency-mt-unsafe): each thread has its own
      library_ = dlopen((toolkit + name).c_str(), RTLD_NOW);
    }
    if (library_ == nullptr) {
      return;
    }
    LAZULI_NVRTC(nvrtcVersion)(&major_, &minor_);
    if (!on_path) { // it opens this by name, which would not find it
      dlopen(text_from({toolkit, "libnvrtc-builtins.so.", major_, ".", minor_}).c_str(), RTLD_NOW);
    }
    int count = 0;
    LAZULI_NVRTC(nvrtcGetNumSupportedArchs)(&count);
    architectures_.resize(static_cast<std::size_t>(count));
    LAZULI_NVRTC(nvrtcGetSupportedArchs)(architectures_.data());
  }

  void* library_;
  std::string failure_;
  int major_ = 0;
  int minor_ = 0;
  std::vector<int> architectures_;
};

} // namespace lazuli::detail

#undef LAZULI_NVRTC
