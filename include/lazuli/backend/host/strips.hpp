// Walks long rows in short strips, packing the operands that are not contiguous. They take turns so
// often that the processor prefetches them all at once, as it would for a plain loop.
#pragma once

#include <lazuli/backend/host/row.hpp>
#include <lazuli/backend/host/staging.hpp>
#include <lazuli/plan/loop_nest.hpp>

#include <cstddef>

namespace lazuli::detail {

class host_strips {
public:
  static constexpr index_t max_operands = 16;
  static constexpr index_t max_element_size = 8;
  static constexpr index_t width = 128;

  static bool can_walk(const operand& each) {
    return !each.is_accessed() ||
           (has_values(each) && (each.strides[0] == 1 || packer_for(each) != nullptr));
  }

  explicit host_strips(range<operand> table) : table_(table) {
    for (index_t i = 0; i < table.size(); ++i) {
      const operand& each = table.first[i];
      const bool is_packed = each.is_accessed() && each.strides[0] != 1;
      tracks_[i] = {nullptr, each.is_accessed() ? each.strides[0] * each.size : 0,
                    is_packed ? packer_for(each) : nullptr};
      rows_[i] = packed_[i];
    }
  }

  // `offset_of(operand)` says where the row starts.
  template <class OffsetOf>
  void run(index_t length, const OffsetOf& offset_of, row_loop loop, const void* evaluator) {
    const index_t operands = table_.size();
    for (index_t i = 0; i < operands; ++i) {
      const operand& each = table_.first[i];
      tracks_[i].start = each.is_accessed() ? each.data + offset_of(each) * each.size : nullptr;
    }
    for (index_t done = 0; done < length; done += width) {
      const index_t count = smaller(width, length - done);
      for (index_t i = 0; i < operands; ++i) {
        const track& of = tracks_[i];
        if (of.pack != nullptr) {
          of.pack(packed_[i], of.start + done * of.step, of.step, count);
        } else {
          rows_[i] = of.start + done * of.step;
        }
      }
      loop(evaluator, table_.first, rows_, static_cast<int>(count));
    }
  }

private:
  // Null unless the operand is only read, and its elements are words.
  static row_packer packer_for(const operand& each) {
    return each.use == role::read ? row_packer_for(each.size, each.strides[0]) : nullptr;
  }

  struct track {
    std::byte* start;
    index_t step; // in bytes
    row_packer pack;
  };

  alignas(max_alignment) std::byte packed_[max_operands][width * max_element_size];
  range<operand> table_;
  track tracks_[max_operands];
  std::byte* rows_[max_operands];
};

} // namespace lazuli::detail
