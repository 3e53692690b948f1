// The statements of one function of a kernel. Each distinct expression is named once in a scope, so
// that whatever computes it again shares it.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/program/share_constants.hpp>

#include <initializer_list>
#include <string>

namespace lazuli::detail {

class source_writer {
public:
  std::string text;

  void line(std::initializer_list<message_part> parts) {
    text.append(2 * (scopes_.size() + 1), ' ').append(text_from(parts)) += '\n';
  }

  std::string named(const std::string& expression) {
    const auto [entry, is_new] = known_.try_emplace(expression, count_);
    if (is_new) {
      line({"const auto v", count_++, " = ", expression, ";"});
    }
    return text_from({"v", entry->second});
  }

  // Names a new expression by a variable, which starts with the value of another.
  std::string new_variable(const std::string& expression, const std::string& first) {
    known_.try_emplace(expression, count_);
    line({"auto v", count_, " = ", first, ";"});
    return text_from({"v", count_++});
  }

  // Declares a flag that is true.
  std::string new_flag() {
    line({"bool v", count_, " = true;"});
    return text_from({"v", count_++});
  }

  [[nodiscard]] bool knows(const std::string& expression) const {
    return known_.contains(expression);
  }

  // Starts the body of a loop or a condition.
  void open(std::initializer_list<message_part> head) {
    line({text_from(head), " {"});
    scopes_.push_back(count_);
  }

  void close() {
    std::erase_if(known_, [this](const auto& entry) { return entry.second >= scopes_.back(); });
    scopes_.pop_back();
    line({"}"});
  }

private:
  numbering known_;
  list_of<int> scopes_; // the number of the first name in each that is open
  int count_ = 0;
};

// Adds an item to a list, unless it is empty.
inline void append_to(std::string& list, const char* between, const std::string& item) {
  list += list.empty() || item.empty() ? item : between + item;
}

} // namespace lazuli::detail
