// Finds the true elements of a mask on the host. One sweep counts them, and keeps a bit for each
// element of the blocks that have any.
#pragma once

#include <lazuli/backend/host/blocks.hpp>
#include <lazuli/backend/host/threads.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace lazuli::detail {

class host_selection {
public:
  struct chosen {
    index_t block = 0;
    index_t position = 0; // of the block's first element
    index_t start = 0;    // how many the earlier blocks have
    index_t count = 0;
    std::vector<std::uint64_t> bits;

    // Calls `use` with the offset within the block of each true element.
    template <class Use>
    void for_each(const Use& use) const {
      for (index_t first = 0; std::uint64_t word : bits) {
        for (; word != 0; word &= word - 1) {
          use(first + std::countr_zero(word));
        }
        first += word_bits;
      }
    }
  };

  explicit host_selection(const host_blocks& mask)
      : threads_(threads_for(mask.size())), blocks_(static_cast<std::size_t>(mask.count())) {
    run_on_threads(mask.count(), threads_, [&, this](index_t first, index_t last) {
      for (host_blocks::reader flags(mask); first < last; ++first) {
        chosen& part = blocks_[static_cast<std::size_t>(first)];
        pack(flags.read<bool>(first), part);
        part.block = first;
        part.position = flags.position();
      }
    });
    for (chosen& part : blocks_) {
      part.start = count_;
      count_ += part.count;
    }
  }

  [[nodiscard]] index_t count() const { return count_; }

  // Each thread calls `make_visitor()`, and then its result with each block that has something
  // chosen.
  template <class MakeVisitor>
  void visit(const MakeVisitor& make_visitor) const {
    run_on_threads(std::ssize(blocks_), threads_, [&, this](index_t first, index_t last) {
      for (auto visitor = make_visitor(); first < last; ++first) {
        if (const chosen& part = blocks_[static_cast<std::size_t>(first)]; part.count > 0) {
          visitor(part);
        }
      }
    });
  }

private:
  static constexpr index_t word_bits = 64;

  static void pack(range<const bool> flags, chosen& into) {
    std::uint64_t words[host_blocks::most / word_bits];
    std::uint64_t* next = words;
    index_t count = 0;
    for (; flags.size() >= word_bits; flags.first += word_bits) {
      std::uint64_t word = 0;
      std::uint64_t sums = 0;
      for (int bit = 0; bit < word_bits; bit += 8) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, flags.first + bit, 8);
        word |= eight * 0x0102040810204080 >> 56 << bit; // the highest byte gets a bit of each
        sums += eight;
      }
      *next++ = word;
      count += static_cast<index_t>(sums * 0x0101010101010101 >> 56); // and here their sum
    }
    if (flags.size() > 0) {
      std::uint64_t& word = *next++ = 0;
      for (int bit = 0; bit < flags.size(); ++bit) {
        word |= static_cast<std::uint64_t>(flags.first[bit]) << bit;
      }
      count += std::popcount(word);
    }
    into.count = count;
    into.bits.assign(words, count == 0 ? words : next);
  }

  int threads_;
  std::vector<chosen> blocks_;
  index_t count_ = 0;
};

} // namespace lazuli::detail
