// A cache of bounded size, which drops what has gone unused the longest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <utility>

namespace lazuli::detail {

template <class Key, class Value>
class recently_used {
public:
  explicit recently_used(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  // The reference lasts until the next call.
  template <class Make>
  Value& find(const Key& key, const Make& make) {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](auto& each) { return each.first == key; });
    if (found != entries_.end()) {
      entries_.splice(entries_.end(), entries_, found);
    } else {
      if (entries_.size() == capacity_) {
        entries_.pop_front();
      }
      entries_.emplace_back(key, make());
    }
    return entries_.back().second;
  }

private:
  std::size_t capacity_;
  std::list<std::pair<Key, Value>> entries_;
};

// The calling thread's cache, which starts as a copy of the empty `spare`. A static object's
// destructor runs after that is gone, and gets the spare.
template <class Cache>
Cache& thread_cache_or(Cache& spare) {
  static thread_local bool is_gone = false;
  struct holder {
    explicit holder(Cache empty) : cache(std::move(empty)) {}
    holder(const holder&) = delete;
    holder& operator=(const holder&) = delete;
    ~holder() { is_gone = true; }

    Cache cache;
  };
  if (is_gone) {
    return spare;
  }
  static thread_local holder own(spare);
  return own.cache;
}

} // namespace lazuli::detail
