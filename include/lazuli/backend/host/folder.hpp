// Reduces on the host, pairwise. A box that fits the cache is evaluated into states, which are
// halved until one is left for each row; a larger box is cut in two. The cuts depend on the shape
// alone, so the number of threads does not change the result.
#pragma once

#include <lazuli/backend/host/backend.hpp>
#include <lazuli/backend/host/boxes.hpp>
#include <lazuli/plan/reduction.hpp>

#include <cstddef>
#include <cstring>
#include <vector>

namespace lazuli::detail {

// All that is compiled for a reduction, apart from the loop over its source.
struct host_reducer {
  void (*merge)(const void* evaluator, std::byte* into, const std::byte* from, index_t count);
  row_loop finish;
  const void* identity;
};

// NOLINTBEGIN(misc-no-recursion): cuts halve a box, and reductions nest only as the tree does
class host_folder {
public:
  host_folder(const reducing& work, const host_reducer* reducers, row_loop sources)
      : work_(work), reducers_(reducers), sources_(sources) {}

  [[nodiscard]] index_t entry_of(const operand& in_table) const {
    return &in_table - work_.table.first;
  }

  [[nodiscard]] operand& seen(const fold_nest& nest, const operand& in_table) const {
    return nest.operands.first[entry_of(in_table)];
  }

  // Computes the reductions whose results are marked as written.
  void run(const fold_nest& nest, int threads) const {
    const index_t length = larger(nest.length(), 1);
    const boxes groups(nest, nest.reduced, nest.rank,
                       nest.rows_are_tight() ? area / length : larger(area / length, columns));
    const bool many = groups.count() >= pieces;
    run_on_threads(groups.count(), many ? threads : 1, [&](index_t first, index_t last) {
      for (; first < last; ++first) {
        const box rows = groups[first];
        finish(rows, many || rows.size() <= area ? fold(rows) : fold_in_pieces(rows, threads));
      }
    });
  }

  // Points the operand for some results at new memory, with an element for each position of the
  // nest at which they differ.
  static shared_buffer give_room(const fold_nest& nest, operand& results) {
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
  void settle(const fold_nest& nest, const reduction& done) const {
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
  static constexpr index_t pieces = 64;
  // Shorter rows are transposed, so that merging them is still a long loop.
  static constexpr index_t min_row = 64;

  // For each reduction that takes part, a state for each row.
  using states = std::vector<shared_buffer>;

  static std::byte* data(const shared_buffer& of) { return static_cast<std::byte*>(of->memory()); }

  template <class Visit>
  void for_each_member(const fold_nest& nest, const Visit& visit) const {
    std::size_t member = 0;
    for (const reduction& each : work_.reductions) {
      if (seen(nest, each.result()).use == role::written) {
        visit(each, reducers_[&each - work_.reductions.first], member++);
      }
    }
  }

  void merge(const fold_nest& nest, const states& into, const states& from) const {
    for_each_member(nest, [&](const reduction& each, const host_reducer& with, std::size_t i) {
      with.merge(each.evaluator, data(into[i]), data(from[i]), nest.rows());
    });
  }

  [[nodiscard]] states fold_in_pieces(const box& rows, int threads) const {
    const boxes parts(rows, 0, rows.reduced,
                      larger(rows.length() / pieces, elements_per_thread / rows.rows()));
    std::vector<states> all(static_cast<std::size_t>(parts.count()));
    run_on_threads(parts.count(), threads, [&](index_t first, index_t last) {
      for (; first < last; ++first) {
        all[static_cast<std::size_t>(first)] = fold(parts[first]);
      }
    });
    for (std::size_t gap = 1; gap < all.size(); gap *= 2) {
      for (std::size_t i = 0; i + gap < all.size(); i += 2 * gap) {
        merge(rows, all[i], all[i + gap]);
      }
    }
    return all.front();
  }

  [[nodiscard]] states fold(const box& rows) const {
    if (rows.size() <= area || rows.length() == 1) {
      return fold_small(rows);
    }
    int axis = rows.reduced - 1;
    while (rows.extents[axis] == 1) {
      --axis;
    }
    const index_t extent = rows.extents[axis];
    const index_t cut = extent < 4 * min_row ? extent / 2 : extent / 2 / min_row * min_row;
    box front(rows);
    box back(rows);
    front.narrow(axis, 0, cut);
    back.narrow(axis, cut, extent - cut);
    states totals = fold(front);
    merge(rows, totals, fold(back));
    return totals;
  }

  [[nodiscard]] states fold_small(const box& rows) const {
    const index_t length = rows.length();
    const bool by_row = rows.rows_are_tight() && length >= min_row;
    box part(rows);
    states totals;
    operand layout{};
    for_each_member(rows, [&](const reduction& each, const host_reducer& /*with*/, std::size_t) {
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
      const states inner = run_serial_reductions(part);
      part.evaluate(layout, sources_, work_.evaluate.evaluator);
    }
    for_each_member(rows, [&](const reduction& each, const host_reducer& with, std::size_t i) {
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

  // Merges `length` runs of `width` states into the first.
  static void halve(const reduction& each, const host_reducer& with, std::byte* first,
                    index_t length, index_t width) {
    for (; length > 1; length -= length / 2) {
      const index_t staying = length - length / 2;
      with.merge(each.evaluator, first, first + staying * width * each.states().size,
                 length / 2 * width);
    }
  }

  // Computes the reductions within the sources, for this box only.
  [[nodiscard]] states run_serial_reductions(const box& part) const {
    states memory;
    for (const reduction& each : work_.reductions) {
      operand& results = seen(part, each.result());
      if (results.use != role::serial) {
        continue;
      }
      memory.push_back(give_room(part, results));
      box inner(part);
      inner.keep_only(entry_of(each.result()), entry_of(each.result()) + each.nest.operands.size());
      seen(inner, each.result()).use = role::written;
      for (int axis = 0; axis < inner.rank; ++axis) {
        inner.extents[axis] = results.strides[axis] == 0 ? 1 : inner.extents[axis];
      }
      inner.swap_axes(serial_axis(each.height), inner.rank);
      inner.extents[inner.rank++] = results.first;
      run(arrange(inner, 1U << (inner.rank - 1)), 1);
      settle(part, each);
    }
    return memory;
  }

  void finish(const box& rows, const states& totals) const {
    for_each_member(rows, [&](const reduction& each, const host_reducer& with, std::size_t i) {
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
  const host_reducer* reducers_;
  row_loop sources_;
};
// NOLINTEND(misc-no-recursion)

} // namespace lazuli::detail
