// Walks a nest in tiles that fit in the first-level cache, staging the operands that are not
// contiguous so that the statement's own loop sees only rows that are.
#pragma once

#include <lazuli/backend/host/row.hpp>
#include <lazuli/backend/host/staging.hpp>
#include <lazuli/backend/host/strips.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/runtime/pool.hpp>

#include <algorithm>
#include <cstddef>

namespace lazuli::detail {

class host_tiles {
public:
  // Takes a simplified nest, and may move one of its outer axes to place 1.
  explicit host_tiles(loop_nest& nest) : nest_(nest) {
    const int across = transposed_axis(nest);
    if (across != 0) {
      nest.move_axis(across, 1);
    }
    transposed_ = across != 0;
    joins_rows_ = nest.rank > 1 && nest.extents[0] < min_row;

    index_t bytes_each = 0;
    index_t padding = 0;
    for (const operand& each : nest.operands) {
      bytes_each += is_staged(each) ? staged_size(each) : 0;
      padding += is_staged(each) ? index_t{max_alignment} : 0;
    }
    in_strips_ = bytes_each > 0 && !transposed_ && !joins_rows_ &&
                 nest.operands.size() <= host_strips::max_operands &&
                 std::all_of(nest.operands.first, nest.operands.last, host_strips::can_walk);
    const index_t area = bytes_each == 0 || in_strips_
                             ? max_area
                             : larger(smaller(max_area, stack_bytes / bytes_each), 1);
    const index_t rows_wanted =
        transposed_
            ? smaller(nest.extents[1],
                      larger(transposed_rows, index_t{max_alignment} / nest.destination().size))
            : 1;
    width_ = smaller(nest.extents[0], larger(area / rows_wanted, 1));
    width_ -= width_ < nest.extents[0] && width_ > whole_chunks ? width_ % whole_chunks : 0;
    height_ = smaller(nest.extents[1], area / width_);
    height_ -=
        height_ < nest.extents[1] && height_ > transposed_rows ? height_ % transposed_rows : 0;
    staging_bytes_ = width_ * height_ * bytes_each + padding;
    for (int axis = 0; axis < max_rank; ++axis) {
      counts_[axis] = divide_up(nest.extents[axis], span_along(axis));
      count_ *= counts_[axis];
    }
  }

  [[nodiscard]] index_t count() const { return count_; }

  [[nodiscard]] const char* reason() const {
    if (staging_bytes_ == 0) {
      return "every operand's rows are contiguous";
    }
    return transposed_ ? "an operand runs across the rows, so it is staged a box at a time"
                       : "operands that are not contiguous are staged a tile at a time";
  }

  // Evaluates tiles [first, last).
  void run(index_t first, index_t last, row_loop loop, const void* evaluator) const {
    if (in_strips_) {
      run_strips(first, last, loop, evaluator);
    } else {
      run_staged(first, last, loop, evaluator);
    }
  }

private:
  [[gnu::noinline]] void run_strips(index_t first, index_t last, row_loop loop,
                                    const void* evaluator) const {
    for (host_strips strips(nest_.operands); first < last; ++first) {
      const region tile = region_of(first);
      for (index_t y = 0; y < tile.height; ++y) {
        strips.run(
            tile.width,
            [&, this](const operand& of) { return offset_of(of, tile) + y * of.strides[1]; }, loop,
            evaluator);
      }
    }
  }

  [[gnu::noinline]] void run_staged(index_t first, index_t last, row_loop loop,
                                    const void* evaluator) const {
    // A pointer to each operand's row comes first, and then the staged operands.
    const index_t table_lines = lines_for(nest_.operands.size() * index_t{sizeof(std::byte*)});
    const auto bytes =
        static_cast<std::size_t>(table_lines + lines_for(staging_bytes_)) * sizeof(line);
    line on_stack[stack_bytes / sizeof(line) + table_room];
    const shared_buffer on_heap =
        bytes > sizeof(on_stack) ? allocate<host>(bytes, no_device) : shared_buffer();
    line* memory = on_heap ? static_cast<line*>(on_heap->memory()) : on_stack;
    for (index_t tile = first; tile < last; ++tile) {
      run_tile(region_of(tile), memory + table_lines, loop, evaluator,
               reinterpret_cast<std::byte**>(memory));
    }
  }

  // Half of a common first-level cache.
  static constexpr index_t stack_bytes = 16384;
  // In lines: room for the pointers to 128 operands, and to align each of 16.
  static constexpr std::size_t table_room = 32;
  // Enough elements to hide the cost of finding a tile.
  static constexpr index_t max_area = 4096;
  // Enough to use whole cache lines of a transposed operand.
  static constexpr index_t transposed_rows = 16;
  // Long rows are split at multiples of this, so that the vector loop has no scalar tail.
  static constexpr index_t whole_chunks = 32;
  // Shorter rows are joined into one, or the loop over them would never reach its vector part.
  static constexpr index_t min_row = 16;

  struct alignas(max_alignment) line {
    std::byte bytes[max_alignment];
  };

  static constexpr index_t lines_for(index_t bytes) { return divide_up(bytes, sizeof(line)); }

  [[nodiscard]] index_t span_along(int axis) const {
    return axis == 0 ? width_ : (axis == 1 ? height_ : 1);
  }

  [[nodiscard]] bool is_staged(const operand& of) const {
    return of.is_accessed() && (!has_values(of) || of.strides[0] != 1 ||
                                (joins_rows_ && of.strides[1] != nest_.extents[0]));
  }

  struct region {
    index_t corner[max_rank];
    index_t width;
    index_t height;
  };

  [[nodiscard]] region region_of(index_t tile) const {
    region found{};
    for (int axis = 0; axis < nest_.rank; ++axis) {
      found.corner[axis] = tile % counts_[axis] * span_along(axis);
      tile /= counts_[axis];
    }
    found.width = smaller(width_, nest_.extents[0] - found.corner[0]);
    found.height = smaller(height_, nest_.extents[1] - found.corner[1]);
    return found;
  }

  [[nodiscard]] index_t offset_of(const operand& of, const region& tile) const {
    index_t offset = 0;
    for (int axis = 0; axis < nest_.rank; ++axis) {
      offset += tile.corner[axis] * of.strides[axis];
    }
    return offset;
  }

  // Where the loop finds an operand's tile. One that is staged takes lines from `unused`.
  strided_tile place_of(const operand& of, const region& tile, line*& unused) const {
    if (!is_staged(of)) {
      return of.is_accessed() ? tile_of(of, offset_of(of, tile)) : strided_tile{};
    }
    const index_t size = staged_size(of);
    const strided_tile place{reinterpret_cast<std::byte*>(unused), size, size * tile.width};
    unused += lines_for(place.down * tile.height);
    return place;
  }

  void run_tile(const region& tile, line* staging, row_loop loop, const void* evaluator,
                std::byte** rows) const {
    line* unused = staging;
    std::byte** row = rows;
    for (const operand& each : nest_.operands) {
      const strided_tile place = place_of(each, tile, unused);
      if (each.use != role::written && is_staged(each)) {
        gather(place, each, offset_of(each, tile), tile.width, tile.height);
      }
      *row++ = place.data;
    }

    const bool joined = joins_rows_ && tile.width == nest_.extents[0];
    const auto count = static_cast<int>(joined ? tile.width * tile.height : tile.width);
    loop(evaluator, nest_.operands.first, rows, count);
    for (index_t y = 1; y < tile.height && !joined; ++y) {
      row = rows;
      for (const operand& each : nest_.operands) {
        const index_t pitch = each.is_accessed() ? each.strides[1] * each.size : 0;
        *row++ += is_staged(each) ? staged_size(each) * tile.width : pitch;
      }
      loop(evaluator, nest_.operands.first, rows, count);
    }

    unused = staging;
    for (const operand& each : nest_.operands) {
      const strided_tile place = place_of(each, tile, unused);
      if (each.use != role::read && is_staged(each)) {
        copy_tile(tile_of(each, offset_of(each, tile)), place, tile.width, tile.height, each.size);
      }
    }
  }

  const loop_nest& nest_;
  bool transposed_;
  bool joins_rows_;
  bool in_strips_;
  index_t width_;
  index_t height_;
  index_t staging_bytes_;
  index_t counts_[max_rank]{};
  index_t count_ = 1;
};

} // namespace lazuli::detail
