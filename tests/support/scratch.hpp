// A folder for one test's files.
#pragma once

#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <iterator>
#include <string>
#include <system_error>

namespace test {

class scratch_folder {
public:
  scratch_folder() { std::filesystem::create_directories(path_); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;

  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const char* name) const { return path_ / name; }

  [[nodiscard]] auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

private:
  static inline std::atomic<int> made{0};

  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() /
      ("lazuli-test-" + std::to_string(::getpid()) + "-" + std::to_string(++made));
};

} // namespace test
