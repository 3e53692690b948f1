// What LAZULI_LOG in the environment asks to be told on stderr.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace lazuli::detail {

struct log_topics {
  bool stale = false;
  bool kernels = false;
};

[[gnu::cold]] LAZULI_OUT_OF_LINE log_topics parse_log_topics(const char* setting) {
  log_topics topics;
  for (std::string_view rest = setting == nullptr ? "" : setting; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(','));
    if (word == "stale") {
      topics.stale = true;
    } else if (word == "kernels") {
      topics.kernels = true;
    } else if (!word.empty()) {
      fail<value_error>(
          {"LAZULI_LOG takes the words stale and kernels, with commas between, not '", word, "'"});
    }
    rest.remove_prefix(word.size() + (word.size() < rest.size() ? 1 : 0));
  }
  return topics;
}

inline log_topics logged() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here sets the environment
  static const log_topics topics = parse_log_topics(std::getenv("LAZULI_LOG"));
  return topics;
}

[[gnu::cold]] inline void log_line(message parts) {
  std::fputs(text_from({"lazuli: ", text_from(parts), "\n"}).c_str(), stderr);
}

} // namespace lazuli::detail
