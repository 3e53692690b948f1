// Runs part of a test in a new process, which has loaded no kernel and read no setting.
#pragma once

#include "support/spaces.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <string>

namespace test {

// A null value removes the variable.
using settings = std::map<std::string, const char*>;

// The parent must not have used CUDA, which does not survive `fork`.
class child {
public:
  // The body returns whether its results were right.
  template <class Body>
  child(const settings& environment, const Body& body) : process_(fork()) {
    if (process_ != 0) {
      return;
    }
    // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread
    setenv("LAZULI_KERNELS", "generated", 1);
    for (const auto& [name, value] : environment) {
      value == nullptr ? unsetenv(name.c_str()) : setenv(name.c_str(), value, 1);
    }
    // NOLINTEND(concurrency-mt-unsafe)
    try {
      shared_->right = body();
    } catch (const std::exception& failure) {
      std::snprintf(shared_->error, sizeof(shared_->error), "%s", failure.what());
    }
    shared_->counts = lz::kernel_statistics();
    _exit(0);
  }

  // What the body has thrown, if anything.
  [[nodiscard]] std::string error() const {
    waitpid(process_, nullptr, 0);
    return shared_->error;
  }

  [[nodiscard]] bool is_right() const { return error().empty() && shared_->right; }

  // Checks that the body has succeeded.
  [[nodiscard]] lz::kernel_counts counts() const {
    CAPTURE(error());
    REQUIRE(is_right());
    return shared_->counts;
  }

private:
  struct outcome {
    lz::kernel_counts counts;
    bool right;
    char error[1000];
  };

  outcome* shared_ = static_cast<outcome*>(
      mmap(nullptr, sizeof(outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  pid_t process_;
};

// The fixture of a case whose children need a GPU. A child looks for it.
struct with_gpu {
  with_gpu() {
    if (!child({}, [] { return lz::device_count() > 0; }).is_right()) {
      need_gpu();
    }
  }
};

// Makes `dlopen` fail for NVRTC, through the linker's --wrap.
inline bool hide_nvrtc = false; // NOLINT(*-avoid-non-const-global-variables)

} // namespace test
