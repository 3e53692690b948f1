// Reduces on the host, pairwise. A box that fits the cache is evaluated into states, which are
// halved until one is left for each row; a larger box is cut in two. The cuts depend on the shape
// alone, so the number of threads does not change the result.
#pragma once

#include <lazuli/backend/host/backend.hpp>
#include <lazuli/backend/host/box.hpp>
#include <lazuli/plan/reduction.hpp>

#include <cstddef>
#include <cstring>
#include <vector>

namespace lazuli::detail {

// Up to this many values are merged one after another, as in NumPy's pairwise sum.
inline constexpr index_t max_layers = 16;

// All that is compiled for a reduction, apart from the loop over its source.
struct reduction_functions {
  void (*merge)(const void* evaluator, std::byte* into, const std::byte* from, index_t count);
  row_loop finish;
  const void* identity;
  // Null unless the source is a plain array. It reduces neighbours where they lie, to one state.
  void (*reduce_array)(const void* evaluator, std::byte* total, const std::byte* first,
                       index_t count);
};

// NOLINTBEGIN(misc-no-recursion): cuts halve a box, and reductions nest only as the tree does
class host_reducer {
public:
  host_reducer(const reducing& work, const reduction_functions* functions, row_loop sources)
      : work_(work), functions_(functions), sources_(sources) {}

  [[nodiscard]] index_t entry_of(const operand& in_table) const {
    return &in_table - work_.table.first;
  }

  [[nodiscard]] operand& seen(const row_nest& nest, const operand& in_table) const {
    return nest.operands.first[entry_of(in_table)];
  }

  // Computes the reductions whose results are marked as written.
  void run(const row_nest& nest, int threads) const {
    const index_t length = larger(nest.length(), 1);
    const box_cutter groups(nest, nest.reduced, nest.rank,
                            nest.rows_are_tight() ? area / length : larger(area / length, columns));
    const bool many = groups.count() >= enough_parts;
    run_on_threads(groups.count(), many ? threads : 1, [&, this](index_t first, index_t last) {
      for (; first < last; ++first) {
        const box rows(nest, groups, first);
        finish(rows, many || rows.size() <= area ? reduce(rows) : reduce_in_parts(rows, threads));
      }
    });
  }

  // Points the operand for some results at new memory, with an element for each position of the
  // nest at which they differ.
  static shared_buffer give_room(const row_nest& nest, operand& results) {
    auto memory =
        allocate<host>(static_cast<std::size_t>(nest.size(results) * results.size), no_device);
    results.data = static_cast<std::byte*>(memory->memory());
    index_t stride = 1;
    for (int axis = 0; axis < max_rank; ++axis) {
      if (results.strides[axis] != 0) {
        results.strides[axis] = nest.extents[axis] == 1 ? 0 : stride;
        stride *= nest.extents[axis];
      }
    }
    return memory;
  }

  // From now on the results are read, and what they came from is not.
  void settle(const row_nest& nest, const reduction& done) const {
    for (const operand& each : done.nest.operands) {
      seen(nest, each).use = &each == &done.result() ? role::read : role::unused;
    }
  }

private:
  // The states of this many positions stay in the first-level cache.
  static constexpr index_t area = 4096;
  // Enough of each row in memory for the prefetcher.
  static constexpr index_t columns = 512;
  // Enough parts to occupy the threads of a large machine.
  static constexpr index_t enough_parts = 64;
  // Shorter rows are transposed, so that merging them is still a long loop.
  static constexpr index_t min_row = 64;

  // For each reduction that takes part, a state for each row.
  using states = std::vector<shared_buffer>;

  static std::byte* data(const shared_buffer& of) { return static_cast<std::byte*>(of->memory()); }

  template <class Visit>
  void for_each_member(const row_nest& nest, const Visit& visit) const {
    std::size_t member = 0;
    for (const reduction& each : work_.reductions) {
      if (seen(nest, each.result()).use == role::written) {
        visit(each, functions_[&each - work_.reductions.first], member++);
      }
    }
  }

  void merge(const row_nest& nest, const states& into, const states& from) const {
    for_each_member(nest,
                    [&](const reduction& each, const reduction_functions& with, std::size_t i) {
                      with.merge(each.evaluator, data(into[i]), data(from[i]), nest.rows());
                    });
  }

  [[nodiscard]] states reduce_in_parts(const box& rows, int threads) const {
    const box_cutter parts(rows, 0, rows.reduced,
                           larger(rows.length() / enough_parts, elements_per_thread / rows.rows()));
    std::vector<states> all(static_cast<std::size_t>(parts.count()));
    run_on_threads(parts.count(), threads, [&, this](index_t first, index_t last) {
      for (; first < last; ++first) {
        all[static_cast<std::size_t>(first)] = reduce(box(rows, parts, first));
      }
    });
    for (std::size_t gap = 1; gap < all.size(); gap *= 2) {
      for (std::size_t i = 0; i + gap < all.size(); i += 2 * gap) {
        merge(rows, all[i], all[i + gap]);
      }
    }
    return all.front();
  }

  // The outermost axis along the rows that can be cut.
  static int axis_to_cut(const box& rows) {
    int axis = rows.reduced - 1;
    while (rows.extents[axis] == 1) {
      --axis;
    }
    return axis;
  }

  // A part of an extent, in whole cache lines if it is long.
  static index_t part_of(index_t extent, index_t parts) {
    const index_t part = divide_up(extent, parts);
    return part < 2 * min_row ? part : divide_up(part, min_row) * min_row;
  }

  [[nodiscard]] states reduce(const box& rows) const {
    if (states totals = reduce_plain_rows(rows); !totals.empty()) {
      return totals;
    }
    if (rows.size() <= area || rows.length() == 1) {
      return reduce_small(rows, 0, rows.extents[0]);
    }
    const int axis = axis_to_cut(rows);
    const index_t extent = rows.extents[axis];
    if (const index_t layers = divide_up(rows.size(), area);
        layers <= smaller(max_layers, extent) && !has_per_thread(rows)) {
      box layer(rows);
      layer.narrow(axis, 0, part_of(extent, layers));
      return reduce_small(layer, axis, extent);
    }
    const index_t cut = part_of(extent, 2);
    box front(rows);
    box back(rows);
    front.narrow(axis, 0, cut);
    back.narrow(axis, cut, extent - cut);
    states totals = reduce(front);
    merge(rows, totals, reduce(back));
    return totals;
  }

  // Gives nothing unless all that there is to do is to reduce long, contiguous rows of an array.
  [[nodiscard]] states reduce_plain_rows(const box& rows) const {
    const reduction& only = *work_.reductions.first;
    if (work_.table.size() != 2 + only.nest.operands.size() ||
        functions_->reduce_array == nullptr || rows.reduced != 1 || rows.length() < min_row) {
      return {};
    }
    const operand& array = seen(rows, *only.sources().first);
    if (array.strides[0] != 1) {
      return {};
    }
    const index_t size = only.states().size;
    states totals{allocate<host>(static_cast<std::size_t>(rows.rows() * size), no_device)};
    for (index_t row = 0; row < rows.rows(); ++row) {
      functions_->reduce_array(only.evaluator, data(totals[0]) + row * size,
                               array.data + offset_in(rows, array, 1, rows.rank, row) * array.size,
                               rows.length());
    }
    return totals;
  }

  // `rows` is the first layer, and perhaps the only one, of a box with this extent on an axis.
  [[nodiscard]] states reduce_small(const box& rows, int axis, index_t extent) const {
    const index_t length = rows.length();
    const bool by_row = rows.rows_are_tight() && length >= min_row;
    box part(rows);
    states totals;
    operand layout{};
    for_each_member(rows, [&, this](const reduction& each, const reduction_functions& /*with*/,
                                    std::size_t) {
      operand& target = seen(part, each.states());
      const auto bytes = static_cast<std::size_t>(rows.rows() * larger(length, 1) * target.size);
      target.data = data(totals.emplace_back(allocate<host>(bytes, no_device)));
      target.use = role::written;
      fill_strides(target, rows, 0, rows.reduced, by_row ? 1 : rows.rows());
      fill_strides(target, rows, rows.reduced, rows.rank, by_row ? length : 1);
      seen(part, each.result()).use = role::unused;
      layout = target;
    });
    if (length > 0) {
      const states inner = run_per_thread_reductions(part);
      evaluate_layers(part, layout, axis, extent);
    }
    for_each_member(rows, [&](const reduction& each, const reduction_functions& with,
                              std::size_t i) {
      const index_t size = each.states().size;
      std::byte* first = data(totals[i]);
      for (index_t row = 0; row < rows.rows() && (by_row || length == 0); ++row) {
        halve(each, with, first + row * length * size, length, 1);
        std::memmove(first + row * size, length == 0 ? with.identity : first + row * length * size,
                     static_cast<std::size_t>(size));
      }
      halve(each, with, first, by_row ? 0 : length, rows.rows());
    });
    return totals;
  }

  // Takes the first layer, whose states are written. Those of the others are merged into them.
  void evaluate_layers(box& layer, const operand& layout, int axis, index_t extent) const {
    const void* evaluator = work_.evaluate.evaluator;
    const index_t thickness = layer.extents[axis];
    if (thickness == extent) {
      layer.evaluate(layout, sources_, evaluator);
      return;
    }
    box later(layer);
    for (const reduction& each : work_.reductions) {
      role& use = seen(later, each.states()).use;
      use = use == role::written ? role::updated : use;
    }
    const host_tiles tiles = layer.in_tiles(layout);
    for (index_t done = thickness; done <= extent; done += thickness) {
      tiles.run(0, tiles.count(), sources_, evaluator);
      for (index_t i = 1; i < later.operands.size() && done < extent; ++i) {
        operand& next = later.operands.first[i];
        const index_t step = next.use == role::updated ? 0 : thickness * next.strides[axis];
        next.advance(step);
        layer.operands.first[i].advance(step);
        layer.operands.first[i].use = next.use;
      }
    }
    if (later.extents[axis] = extent % thickness; later.extents[axis] > 0) {
      later.evaluate(layout, sources_, evaluator);
    }
  }

  [[nodiscard]] static bool has_per_thread(const box& rows) {
    bool any = false;
    for (const operand& each : rows.operands) {
      any = any || each.use == role::per_thread;
    }
    return any;
  }

  // Merges `length` runs of `width` states into the first.
  static void halve(const reduction& each, const reduction_functions& with, std::byte* first,
                    index_t length, index_t width) {
    for (; length > 1; length -= length / 2) {
      const index_t staying = length - length / 2;
      with.merge(each.evaluator, first, first + staying * width * each.states().size,
                 length / 2 * width);
    }
  }

  // Computes the reductions within the sources, for this box only.
  [[nodiscard]] states run_per_thread_reductions(const box& part) const {
    states memory;
    for (const reduction& each : work_.reductions) {
      operand& results = seen(part, each.result());
      if (results.use != role::per_thread) {
        continue;
      }
      memory.push_back(give_room(part, results));
      box inner(part);
      inner.keep_only(entry_of(each.result()), entry_of(each.result()) + each.nest.operands.size());
      seen(inner, each.result()).use = role::written;
      for (int axis = 0; axis < inner.rank; ++axis) {
        inner.extents[axis] = results.strides[axis] == 0 ? 1 : inner.extents[axis];
      }
      inner.swap_axes(per_thread_axis(each.height), inner.rank);
      inner.extents[inner.rank++] = results.loop_length();
      run(arrange(inner, 1U << (inner.rank - 1)), 1);
      settle(part, each);
    }
    return memory;
  }

  void finish(const box& rows, const states& totals) const {
    for_each_member(
        rows, [&, this](const reduction& each, const reduction_functions& with, std::size_t i) {
          operand pair[] = {seen(rows, each.result()), seen(rows, each.states())};
          pair[1].data = data(totals[i]);
          pair[1].use = role::read;
          fill_strides(pair[1], rows, rows.reduced, rows.rank);
          loop_nest across = rows;
          across.operands = {pair, pair + 2};
          for (int axis = 0; axis < rows.reduced; ++axis) {
            across.extents[axis] = 1;
          }
          simplify(across);
          const host_tiles tiles(across);
          tiles.run(0, tiles.count(), with.finish, each.evaluator);
        });
  }

  const reducing& work_;
  const reduction_functions* functions_;
  row_loop sources_;
};
// NOLINTEND(misc-no-recursion)

} // namespace lazuli::detail
