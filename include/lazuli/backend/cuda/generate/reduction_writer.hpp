// Writes the body of a kernel with reductions. A thread sweeps its share of its rows, and the lanes
// of a row then merge their totals. A tile that lies past an end reads the last one again, and
// counts for nothing, so that no load waits behind a branch.
#pragma once

#include <lazuli/backend/cuda/generate/emit.hpp>
#include <lazuli/plan/reduction_schedule.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace lazuli::detail {

class reduction_writer {
public:
  static std::string write(const kernel_class& kernel, const reduction_tile& each,
                           const reduction_threads& threads) {
    reduction_writer work(kernel, each, threads);
    work.find_rows();
    for (int sweep = 0; sweep < work.sweeps_.count; ++sweep) {
      work.write_sweep(sweep);
    }
    work.write_results();
    return text_from({"  __shared__ uint4 shared[",
                      divide_up(larger(work.most_shared_, 1), packet_bytes), "];\n",
                      work.out_.text});
  }

private:
  reduction_writer(const kernel_class& kernel, const reduction_tile& each,
                   const reduction_threads& threads)
      : kernel_(kernel), body_(kernel.interior), each_(each), threads_(threads),
        sweeps_(sweeps_of(kernel)), row_tile_(across_rows(each.tile, kernel.reduced_axes)) {}

  // Takes a number apart into the places on the axes of one kind, and calls `use(axis, place)`.
  template <class Use>
  void take_apart(std::string number, unsigned kind, const Use& use) {
    list_of<int> axes;
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      if (has_axis(kind & ~each_.tile.whole_axes, axis)) {
        axes.insert(axis == each_.thread_axis ? axes.begin() : axes.end(), axis);
      }
    }
    for (const int axis : axes) {
      if (axis == axes.back()) {
        use(axis, number);
        return;
      }
      const std::string rest = out_.named(
          text_from({"coordinate(grid.places[", axis, "].quotient_of(counter(", number, ")))"}));
      use(axis, text_from({std::exchange(number, rest), " - ", rest, " * ", places_on(axis)}));
    }
  }

  static std::string places_on(int axis) {
    return text_from({"coordinate(grid.places[", axis, "].value)"});
  }

  std::string origin_of(int axis, const std::string& place) {
    return out_.named(text_from({"(", place, ") * ", each_.tile.widths[axis]}));
  }

  std::string at_most(const std::string& number, const std::string& limit) {
    return out_.named(text_from({number, " < ", limit, " ? ", number, " : ", limit}));
  }

  void find_rows() {
    const int group = threads_.inner * threads_.lanes;
    out_.line({"std::uint32_t block = blockIdx.x;"});
    if (threads_.is_split != 0) {
      out_.line({"std::uint32_t split = block;"});
      out_.line({"block = grid.blocks_across.take_from(split);"});
    }
    out_.line(
        {"const coordinate lane = threadIdx.x / ", threads_.inner, " % ", threads_.lanes, ";"});
    out_.line({"const coordinate row = (coordinate(block) * ", threads_.outer,
               " + coordinate(threadIdx.x / ", group, ")) * ", threads_.inner,
               " + coordinate(threadIdx.x % ", threads_.inner, ");"});
    tile_place first;
    std::fill_n(first.origin, max_rank, "0");
    first.has_row = out_.named("row < grid.rows");
    rows_ = {first};
    take_apart(at_most("row", "grid.rows - 1"), ~kernel_.reduced_axes,
               [this](int axis, const std::string& place) {
                 for (tile_place each : std::exchange(rows_, {})) {
                   each.origin[axis] = origin_of(axis, place);
                   rows_.push_back(each);
                   for (int repeat = 1; repeat < each_.repeats[axis]; ++repeat) {
                     const std::string origin =
                         origin_of(axis, text_from({place, " + ", repeat, " * ", places_on(axis)}));
                     each.is_inside[axis] =
                         out_.named(text_from({origin, " <= grid.last[", axis, "]"}));
                     each.origin[axis] = at_most(origin, text_from({"grid.last[", axis, "]"}));
                     rows_.push_back(each);
                   }
                 }
               });
  }

  // The tiles of `count` places along each row, from the place `first` on.
  list_of<tile_place> tiles_from(const char* first, int count, int certain) {
    list_of<tile_place> all;
    for (int step = 0; step < count; ++step) {
      const std::string place = out_.named(text_from({first, " + ", step * threads_.lanes}));
      const std::string is_inside = step < certain ? "" : out_.named(place + " < grid.length");
      for (tile_place each : rows_) {
        each.is_in_row = is_inside;
        take_apart(step < certain ? place : at_most(place, "grid.length - 1"), kernel_.reduced_axes,
                   [&, this](int axis, const std::string& own) {
                     each.origin[axis] = origin_of(axis, own);
                   });
        all.push_back(std::move(each));
      }
    }
    return all;
  }

  [[nodiscard]] int states_in_tile(int reduction) const {
    return row_tile_.size(body_[reduction].axes);
  }
  [[nodiscard]] int states_of(int reduction) const {
    return states_in_tile(reduction) * rows_.count();
  }
  [[nodiscard]] const symbol* state_type(int reduction) const {
    return body_[body_[reduction].arguments[0]].type;
  }
  [[nodiscard]] std::string identity_of(int reduction) const {
    return text_of_number(body_[body_[reduction].arguments[0]].offset);
  }

  // Which of a tile's states of a reduction a position belongs to.
  [[nodiscard]] int state_at(int reduction, const tile_box& tile, int position) const {
    int state = 0;
    for (int axis = kernel_.rank - 1; axis >= 0; --axis) {
      if (has_axis(body_[reduction].axes, axis)) {
        state = state * tile.widths[axis] + tile.coordinate(position, axis);
      }
    }
    return state;
  }

  // Writes these values on each tile. Those that are reductions have been merged.
  list_of<tile_writer> write_values(const list_of<int>& values, const tile_box& tile,
                                    const list_of<tile_place>& places) {
    list_of<tile_writer> tiles;
    for (const tile_place& place : places) {
      const int row = tiles.count() % rows_.count();
      tile_writer& added = tiles.emplace_back(out_, body_, tile, place, kernel_.reduced_axes);
      for (const int number : values) {
        for (int position = 0; position < tile.size() && body_[number].op == operation::reduce;
             ++position) {
          added.name(number, position) =
              text_from({"t", number, "[",
                         row * states_in_tile(number) + state_at(number, tile, position), "]"});
        }
      }
    }
    tile_writer::write(tiles, values);
    return tiles;
  }

  // The total of what these tiles have for one state of a reduction.
  std::string total_of(int reduction, int state, list_of<tile_writer>& tiles) {
    const tile_box& tile = each_.tile;
    const unsigned axes = body_[reduction].axes | kernel_.reduced_axes;
    std::string elements;
    std::string counts;
    for (int number = state / states_in_tile(reduction); number < tiles.count();
         number += rows_.count()) {
      const std::string& is_in_row = tiles[number].place().is_in_row;
      for (int position = 0; position < tile.size(); ++position) {
        if (tile.first_like(position, axes, 1) == position &&
            state_at(reduction, tile, position) == state % states_in_tile(reduction)) {
          append_to(elements, ", ", tiles[number].name(body_[reduction].arguments[1], position));
          append_to(counts, ", ", is_in_row.empty() ? "true" : is_in_row);
        }
      }
    }
    return text_from({"merge_elements<", name_of(body_[reduction].type), ", ",
                      name_of(state_type(reduction)), ">(", identity_of(reduction), ", {", elements,
                      "}, {", counts, "})"});
  }

  void write_places(int sweep, const char* first, int count, int certain) {
    list_of<tile_writer> tiles =
        write_values(sweeps_.values_of(sweep), each_.tile, tiles_from(first, count, certain));
    for (const int number : reductions_) {
      for (int state = 0; state < states_of(number); ++state) {
        const std::string total = text_from({"t", number, "[", state, "]"});
        const std::string own = total_of(number, state, tiles);
        out_.line({total, " = ",
                   threads_.loops == 0 ? own
                                       : text_from({"merge<", name_of(body_[number].type), ">(",
                                                    total, ", ", own, ")"}),
                   ";"});
      }
    }
  }

  void write_loops(int sweep) {
    list_of<int> fixed = sweeps_.values_of(sweep);
    std::erase_if(fixed, [this](int number) {
      return body_[number].op == operation::store ||
             (body_[number].axes & kernel_.reduced_axes & ~each_.tile.whole_axes) != 0;
    });
    write_values(fixed, each_.tile, rows_);
    const int span = threads_.unrolled * threads_.lanes;
    const bool is_split = threads_.is_split != 0;
    const bool carries = threads_.loops == 2 && !reductions_.empty();
    const std::string place = text_from({"n", sweep});
    const std::string has_all = text_from({place, " + ", span - threads_.lanes, " < grid.length"});
    const std::string advance = text_from({place, " += ", is_split ? "grid.splits * " : "", span});
    out_.line({"coordinate ", place, " = ",
               is_split ? text_from({"coordinate(split) * ", span, " + "}) : "", "lane;"});
    for (const int number : carries ? reductions_ : list_of<int>()) {
      out_.line({"carried<", name_of(body_[number].type), ", ", name_of(state_type(number)), ", ",
                 states_of(number), "> c", number, "(", identity_of(number), ");"});
    }
    if (carries) {
      out_.open({"while (", has_all, ")"});
    }
    out_.line({"#pragma unroll 1"});
    out_.open({"for (int trip = 0; ",
               carries ? text_from({"trip < ", max_plain_trips, " && "}) : "", has_all,
               "; ++trip, ", advance, ")"});
    write_places(sweep, place.c_str(), threads_.unrolled, threads_.unrolled);
    out_.close();
    if (carries) {
      for (const int number : reductions_) {
        out_.line({"c", number, ".take(t", number, ", ", identity_of(number), ");"});
      }
      out_.close();
      for (const int number : reductions_) {
        out_.line({"c", number, ".give(t", number, ");"});
      }
    }
    if (threads_.unrolled > 1) {
      out_.open({"if (", place, " < grid.length)"});
      write_places(sweep, place.c_str(), threads_.unrolled - 1, 1);
      out_.close();
    }
  }

  // Each merge has shared memory of its own, and so needs no barrier before it, while that lasts.
  void merge_lanes(bool for_all) {
    for (const int number : threads_.lanes > 1 ? reductions_ : list_of<int>()) {
      const index_t warps = threads_.inner * threads_.lanes / warp_size;
      const index_t slots =
          warps > 1 ? (warps + 1) * threads_.inner * threads_.outer * states_of(number) : 0;
      const index_t bytes =
          divide_up(slots * state_type(number)->size, packet_bytes) * packet_bytes;
      if (used_shared_ > 0 && used_shared_ + bytes > max_merged_bytes / 4) {
        out_.line({"__syncthreads();"});
        used_shared_ = 0;
      }
      out_.line({"merge_lanes<", name_of(body_[number].type), ", ", threads_.inner, ", ",
                 threads_.lanes, for_all ? ", true>(" : ", false>(", identity_of(number), ", t",
                 number, ", shared + ", used_shared_ / packet_bytes, ");"});
      used_shared_ += bytes;
      most_shared_ = larger(most_shared_, used_shared_);
    }
  }

  void merge_blocks() {
    list_of<index_t> firsts{0};
    for (const int number : reductions_) {
      firsts.push_back(firsts.back() + states_of(number) * divide_up(state_type(number)->size, 4));
    }
    out_.line({"const partial_results<", threads_.inner, ", ", threads_.lanes, ", ", firsts.back(),
               "> partials(grid.workspace, block, grid.splits);"});
    for (int i = 0; i < reductions_.count(); ++i) {
      out_.line({"partials.put(", firsts[i], ", split, t", reductions_[i], ");"});
    }
    out_.open({"if (!partials.is_last_block())"});
    out_.line({"return;"});
    out_.close();
    for (int i = 0; i < reductions_.count(); ++i) {
      const int number = reductions_[i];
      out_.line({"partials.take<", name_of(body_[number].type), ">(", firsts[i], ", ",
                 identity_of(number), ", t", number, ");"});
    }
    used_shared_ = 0;
    merge_lanes(false);
  }

  void write_sweep(int sweep) {
    reductions_ = sweeps_.results_of(sweep);
    std::erase_if(reductions_,
                  [this](int number) { return body_[number].op != operation::reduce; });
    out_.line({"// Sweep ", sweep + 1, " of ", sweeps_.count, "."});
    for (const int number : reductions_) {
      std::string identities;
      for (int state = 0; state < states_of(number); ++state) {
        append_to(identities, ", ", identity_of(number));
      }
      out_.line({name_of(state_type(number)), " t", number, "[] = {", identities, "};"});
    }
    if (threads_.loops == 0) {
      write_places(sweep, "lane", threads_.unrolled, threads_.certain);
    } else {
      write_loops(sweep);
    }
    merge_lanes(sweep + 1 < sweeps_.count);
    if (threads_.is_split != 0) {
      merge_blocks();
    }
  }

  void write_results() {
    if (const list_of<int> values = sweeps_.values_of(sweeps_.count); !values.empty()) {
      out_.open({"if (lane == 0)"});
      write_values(values, row_tile_, rows_);
      out_.close();
    }
  }

  const kernel_class& kernel_;
  const kernel_body& body_;
  const reduction_tile& each_;
  const reduction_threads& threads_;
  row_sweeps sweeps_;
  tile_box row_tile_;
  source_writer out_;
  list_of<tile_place> rows_; // one for each repeat
  list_of<int> reductions_;  // of the current sweep
  index_t used_shared_ = 0;
  index_t most_shared_ = 0;
};

inline std::string emit(const kernel_class& kernel, const reduction_tile& each,
                        const reduction_threads& threads) {
  return emit_kernel(kernel,
                     G[21] ? text_from({threads.block(), ", ", larger(G[21] / threads.block(), 1)})
                           : text_from({threads.block()}),
                     text_from({"// A tile is ", text_of_widths(each.tile.widths, kernel.rank),
                                " positions. Tiles of a thread across the rows: ", each.copies(),
                                ". Threads along each row: ", threads.lanes, ".\n"}),
                     reduction_writer::write(kernel, each, threads));
}

} // namespace lazuli::detail
