// Reading a file whose size is known, and replacing one all at once or not at all.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/shape.hpp>

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <concepts>
#include <cstdio>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace lazuli {

/// A string or a `std::filesystem::path`.
template <class Path>
concept path_like = std::constructible_from<std::string, const Path&>;

namespace detail {

[[noreturn]] inline void fail_on_file(const char* verb, const std::string& path, int code = errno) {
  fail<file_error>({"cannot ", verb, " ", path, ": ", std::generic_category().message(code)});
}

inline void check_regular(const struct stat& status, const char* verb, const std::string& path) {
  if (!S_ISREG(status.st_mode)) {
    fail<file_error>({"cannot ", verb, " ", path, ": it is not a regular file"});
  }
}

class descriptor {
public:
  explicit descriptor(int number = -1) : number_(number) {}
  descriptor(const descriptor&) = delete;
  descriptor& operator=(const descriptor&) = delete;
  ~descriptor() { reset(-1); }

  [[nodiscard]] int number() const { return number_; }

  void reset(int number) {
    if (number_ >= 0) {
      ::close(number_);
    }
    number_ = number;
  }

private:
  int number_;
};

class input_file {
public:
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  explicit input_file(std::string path)
      : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status{};
    if (file_.number() < 0 || ::fstat(file_.number(), &status) != 0) {
      fail_on_file("open", path_);
    }
    check_regular(status, "read", path_);
    remaining_ = status.st_size;
  }

  [[nodiscard]] index_t remaining() const { return remaining_; }

  [[noreturn]] void refuse(message why) const {
    fail<format_error>({"cannot load ", path_, ": ", text_from(why)});
  }

  void require(index_t bytes, const char* part) const {
    if (bytes > remaining_) {
      refuse({"the file is truncated: its ", part, " needs ", bytes, " bytes, but only ",
              remaining_, " remain"});
    }
  }

  void read(void* to, index_t bytes, const char* part) {
    for (auto* next = static_cast<char*>(to); bytes > 0;) {
      require(bytes, part);
      const ssize_t got = ::read(file_.number(), next, static_cast<std::size_t>(bytes));
      if (got < 0 && errno != EINTR) {
        fail_on_file("read", path_);
      }
      const index_t count = larger(got, 0);
      remaining_ = got == 0 ? 0 : remaining_ - count;
      next += count;
      bytes -= count;
    }
  }

private:
  std::string path_;
  descriptor file_;
  index_t remaining_ = 0;
};

// The name that a chain of symbolic links ends in, whether or not a file has it.
inline std::string end_of_links(const std::string& path) {
  constexpr int most_links = 40; // as many as Linux follows
  std::string name = path;
  for (int links = 0; links <= most_links; ++links) {
    char text[PATH_MAX];
    const ssize_t length = ::readlink(name.c_str(), text, sizeof(text));
    if (length <= 0) {
      return name;
    }
    name.erase(text[0] == '/' ? 0 : name.rfind('/') + 1)
        .append(text, static_cast<std::size_t>(length));
  }
  fail_on_file("write", path, ELOOP);
}

// Writes beside the destination, and takes its place only on `commit`. Links to it stay links.
class output_file {
public:
  explicit output_file(std::string path) : path_(std::move(path)), target_(end_of_links(path_)) {
    struct stat status{};
    const bool exists = ::stat(path_.c_str(), &status) == 0;
    if (exists) {
      check_regular(status, "write", path_);
      if (::access(target_.c_str(), W_OK) != 0) {
        fail_on_file("write", path_);
      }
      has_other_names_ = status.st_nlink > 1;
    }
    static std::atomic<unsigned> drafts{0};
    const std::string folder = target_.substr(0, target_.rfind('/') + 1);
    while (file_.number() < 0) {
      draft_ = text_from({folder, ".lazuli-", ::getpid(), "-", drafts++});
      file_.reset(::open(draft_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
      if (file_.number() < 0 && errno != EEXIST) {
        fail_on_file("write", path_);
      }
    }
    if (exists) {
      ::fchmod(file_.number(), status.st_mode & 0777); // some file systems have no modes to keep
    }
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;

  ~output_file() {
    if (!draft_.empty()) {
      ::unlink(draft_.c_str());
    }
  }

  void write(const void* from, index_t bytes) {
    for (const auto* next = static_cast<const char*>(from); bytes > 0;) {
      const ssize_t put = ::write(file_.number(), next, static_cast<std::size_t>(bytes));
      if (put < 0 && errno != EINTR) {
        fail_on_file("write", path_);
      }
      next += larger(put, 0);
      bytes -= larger(put, 0);
    }
  }

  void commit() {
    if (::fsync(file_.number()) != 0) {
      fail_on_file("write", path_);
    }
    if (has_other_names_) {
      copy_into_target();
    } else if (std::rename(draft_.c_str(), target_.c_str()) == 0) {
      draft_.clear();
    } else {
      fail_on_file("write", path_);
    }
  }

private:
  // Renaming would leave the file's hard links with the old values.
  void copy_into_target() {
    const descriptor target(::open(target_.c_str(), O_WRONLY | O_CLOEXEC));
    if (target.number() < 0) {
      fail_on_file("write", path_);
    }
    const off_t size = ::lseek(file_.number(), 0, SEEK_END);
    off_t done = 0;
    while (done < size && ::sendfile(target.number(), file_.number(), &done,
                                     static_cast<std::size_t>(size - done)) > 0) {
    }
    if (done < size || ::ftruncate(target.number(), size) != 0 || ::fsync(target.number()) != 0) {
      const int cause = errno;
      fail_on_file("write", path_ + ", whose new contents are in " + std::exchange(draft_, {}),
                   cause);
    }
  }

  std::string path_;
  std::string target_;
  std::string draft_;
  descriptor file_;
  bool has_other_names_ = false;
};

} // namespace detail
} // namespace lazuli
