// Evaluates a nest in C order, one small block at a time, for an algorithm that needs the elements
// but no array of them.
#pragma once

#include <lazuli/backend/host/tiles.hpp>
#include <lazuli/plan/box_cutter.hpp>

#include <cstddef>
#include <vector>

namespace lazuli::detail {

class host_blocks {
public:
  // Enough elements to hide the cost of finding a block, and few enough for the second-level cache.
  static constexpr int most = 16384;

  // Entry 0 of the nest is the position in C order. Nests of one shape are cut alike. If the loop
  // `only_copies` an array, blocks that are contiguous there are read in place.
  host_blocks(const loop_nest& whole, index_t element_size, row_loop loop, const void* evaluator,
              bool only_copies)
      : whole_(whole), cut_(whole, 0, whole.rank, most), element_size_(element_size), loop_(loop),
        evaluator_(evaluator), only_copies_(only_copies) {}

  [[nodiscard]] index_t count() const { return size() == 0 ? 0 : cut_.count(); }
  [[nodiscard]] index_t size() const { return whole_.size(); }

  // For one thread.
  class reader {
  public:
    explicit reader(const host_blocks& of)
        : of_(of),
          memory_(allocate<host>(
              static_cast<std::size_t>(smaller(of.size(), most) * of.element_size_), no_device)) {}

    template <class T>
    range<const T> read(index_t block) {
      const index_t count = evaluate(block);
      const auto* values = reinterpret_cast<const T*>(values_);
      return {values, values + count};
    }

    // The position in C order of the first element of the block last read.
    [[nodiscard]] index_t position() const { return position_; }

  private:
    [[gnu::noinline]] index_t evaluate(index_t block) {
      table_.assign(of_.whole_.operands.first, of_.whole_.operands.last);
      loop_nest nest = of_.whole_;
      nest.operands = {table_.data(), table_.data() + table_.size()};
      of_.cut_.narrow_to(block, nest);
      operand& written = nest.destination();
      position_ = written.first;
      written.data = static_cast<std::byte*>(memory_->memory());
      written.size = of_.element_size_;
      written.use = role::written;
      simplify(nest);
      if (of_.only_copies_ && nest.rank == 1 && nest.sources().first->strides[0] == 1) {
        values_ = nest.sources().first->data;
      } else {
        const host_tiles tiles(nest);
        tiles.run(0, tiles.count(), of_.loop_, of_.evaluator_);
        values_ = written.data;
      }
      return nest.size();
    }

    const host_blocks& of_;
    shared_buffer memory_;
    std::vector<operand> table_;
    const std::byte* values_ = nullptr;
    index_t position_ = 0;
  };

private:
  loop_nest whole_;
  box_cutter cut_;
  index_t element_size_;
  row_loop loop_;
  const void* evaluator_;
  bool only_copies_;
};

} // namespace lazuli::detail
