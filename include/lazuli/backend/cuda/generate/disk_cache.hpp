// Compiled kernels on disk, which any number of processes may share. It takes no lock: an entry is
// written under a private name and then renamed. No failure here is an error, only a miss.
//
// An entry is a digest of the rest, the whole key, a zero byte, and the cubin.
#pragma once

#include <lazuli/base/error.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace lazuli::detail {

class disk_cache {
public:
  static constexpr std::int64_t default_limit = std::int64_t{256} << 20;

  // An empty name is no cache.
  explicit disk_cache(std::string folder, std::int64_t limit = default_limit)
      : folder_(std::move(folder)), limit_(limit) {}

  static disk_cache from_environment() {
    const auto setting = [](const char* name) {
      const char* text = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing here sets it
      return std::string(text == nullptr ? "" : text);
    };
    if (const std::string given = setting("LAZULI_CACHE"); !given.empty()) {
      return disk_cache(given == "off" ? "" : given);
    }
    if (const std::string base = setting("XDG_CACHE_HOME"); base.starts_with('/')) {
      return disk_cache(base + "/lazuli");
    }
    const std::string home = setting("HOME");
    return disk_cache(home.empty() ? "" : home + "/.cache/lazuli");
  }

  // Empty if there is no whole entry for the key.
  [[nodiscard]] std::string find(const std::string& key) const {
    const int file =
        is_private() ? ::open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0) {
      return {};
    }
    struct stat facts{};
    std::string entry;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size <= limit_) {
      entry.resize(static_cast<std::size_t>(facts.st_size));
      entry.resize(::read(file, entry.data(), entry.size()) == facts.st_size ? entry.size() : 0);
      futimens(file, nullptr); // the entries that were used longest ago go first
    }
    ::close(file);
    const std::size_t start = digest_length + key.size() + 1;
    std::string cubin = entry.size() > start ? entry.substr(start) : "";
    return entry == entry_for(key, cubin) ? cubin : "";
  }

  void keep(const std::string& key, const std::string& cubin) const {
    for (std::size_t end = 1; end <= folder_.size(); ++end) {
      if (end == folder_.size() || folder_[end] == '/') {
        mkdir(folder_.substr(0, end).c_str(), S_IRWXU);
      }
    }
    std::string draft = path_of(key) + ".XXXXXX";
    const int file = is_private() ? mkostemp(draft.data(), O_CLOEXEC) : -1;
    if (file < 0) {
      return;
    }
    const std::string entry = entry_for(key, cubin);
    const bool written =
        ::write(file, entry.data(), entry.size()) == static_cast<ssize_t>(entry.size());
    if (::close(file) != 0 || !written || std::rename(draft.c_str(), path_of(key).c_str()) != 0) {
      unlink(draft.c_str());
    }
    trim();
  }

private:
  static constexpr std::size_t digest_length = 20; // the digits of any 64-bit number
  static constexpr std::string_view suffix = ".lazuli-kernel";

  static std::string digest_of(std::string_view bytes) {
    const std::string digits = text_from({std::hash<std::string_view>{}(bytes)});
    return std::string(digest_length - digits.size(), '0') + digits;
  }

  static std::string entry_for(const std::string& key, const std::string& cubin) {
    const std::string rest = key + '\0' + cubin;
    return digest_of(rest) + rest;
  }

  [[nodiscard]] std::string path_of(const std::string& key) const {
    return text_from({folder_, "/", digest_of(key), suffix});
  }

  // Whoever can write to the folder can run code in this process.
  [[nodiscard]] bool is_private() const {
    struct stat facts{};
    return stat(folder_.c_str(), &facts) == 0 && (facts.st_uid == geteuid() || facts.st_uid == 0) &&
           (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  }

  // Removes old entries, and drafts that killed processes have left, but no file of anyone else's.
  void trim() const {
    DIR* const listing = opendir(folder_.c_str());
    if (listing == nullptr) {
      return;
    }
    std::multimap<std::int64_t, std::pair<std::string, std::int64_t>> by_age;
    std::int64_t total = 0;
    while (const dirent* each = readdir(listing)) { // NOLINT(concurrency-mt-unsafe): it is our own
      struct stat facts{};
      if (std::string_view(each->d_name).find(suffix) == digest_length &&
          fstatat(dirfd(listing), each->d_name, &facts, 0) == 0) {
        by_age.insert({facts.st_mtim.tv_sec * 1000 + facts.st_mtim.tv_nsec / 1000000,
                       {each->d_name, facts.st_size}});
        total += facts.st_size;
      }
    }
    for (auto oldest = by_age.begin(); total > limit_; ++oldest) {
      unlinkat(dirfd(listing), oldest->second.first.c_str(), 0);
      total -= oldest->second.second;
    }
    closedir(listing);
  }

  std::string folder_;
  std::int64_t limit_;
};

} // namespace lazuli::detail
