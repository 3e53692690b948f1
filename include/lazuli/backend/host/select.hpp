// Finds the true elements of a mask on the host: one sweep counts them, and a second visits the
// blocks that have any.
#pragma once

#include <lazuli/backend/host/blocks.hpp>
#include <lazuli/backend/host/threads.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace lazuli::detail {

class host_selection {
public:
  explicit host_selection(const host_blocks& mask)
      : mask_(mask), starts_(static_cast<std::size_t>(mask.count()) + 1) {
    run_on_threads(mask.count(), threads_for(mask.size()), [this](index_t first, index_t last) {
      host_blocks::reader flags(mask_);
      for (; first < last; ++first) {
        starts_[static_cast<std::size_t>(first) + 1] = count_true(flags.read<bool>(first));
      }
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  [[nodiscard]] index_t count() const { return starts_.back(); }

  struct chosen {
    index_t block;
    index_t position;         // of the block's first element
    index_t start;            // how many the earlier blocks have
    range<const int> offsets; // within the block
  };

  // Each thread calls `make_visitor()`, and then its result with each block that has something
  // chosen.
  template <class MakeVisitor>
  void visit(const MakeVisitor& make_visitor) const {
    run_on_threads(
        mask_.count(), threads_for(mask_.size()), [&, this](index_t first, index_t last) {
          host_blocks::reader flags(mask_);
          std::vector<int> offsets(
              static_cast<std::size_t>(smaller(mask_.size(), host_blocks::most)) + 1);
          auto visitor = make_visitor();
          for (; first < last; ++first) {
            const index_t* start = starts_.data() + first;
            if (const index_t found = start[1] - start[0]; found > 0) {
              list_true(flags.read<bool>(first), offsets.data());
              visitor(chosen{
                  first, flags.position(), *start, {offsets.data(), offsets.data() + found}});
            }
          }
        });
  }

private:
  static constexpr int word_flags = 8;

  static std::uint64_t word_at(const bool* flags) {
    std::uint64_t word = 0;
    std::memcpy(&word, flags, word_flags);
    return word;
  }

  static index_t count_true(range<const bool> flags) {
    index_t count = 0;
    for (; flags.size() >= word_flags; flags.first += word_flags) {
      // The product has the sum of all eight bytes in its highest.
      count += static_cast<index_t>(word_at(flags.first) * 0x0101010101010101 >> 56);
    }
    return std::accumulate(flags.first, flags.last, count);
  }

  // It has no branch on a single flag, and so may write one offset too many.
  static void list_true(range<const bool> flags, int* offsets) {
    const auto count = static_cast<int>(flags.size());
    for (int word = 0; word < count; word += word_flags) {
      if (word + word_flags > count || word_at(flags.first + word) != 0) {
        for (int i = word; i < smaller(word + word_flags, count); ++i) {
          *offsets = i;
          offsets += flags.first[i] ? 1 : 0;
        }
      }
    }
  }

  const host_blocks& mask_;
  std::vector<index_t> starts_;
};

} // namespace lazuli::detail
