// What the kernels of reductions and of scans have in common: where a thread's tiles are. One that
// lies past an end reads the last one again and counts for nothing, so that no load waits behind a
// branch.
#pragma once

#include <lazuli/backend/cuda/generate/emit.hpp>
#include <lazuli/plan/generated/reduction_schedule.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace lazuli::detail {

class row_writer {
protected:
  row_writer(const kernel_class& kernel, const reduction_tile& each,
             const reduction_threads& threads)
      : kernel_(kernel), body_(kernel.interior), each_(each), threads_(threads),
        sweeps_(sweeps_of(kernel)), row_tile_(across_rows(each.tile, kernel.reduced_axes)) {
    find_rows();
  }

  // The tiles of `count` places along each row, `apart` places apart, from `first` on.
  list_of<tile_place> tiles_from(const char* first, int count, int apart, int certain) {
    list_of<tile_place> all;
    for (int step = 0; step < count; ++step) {
      const std::string place = out_.named(text_from({first, " + ", step * apart}));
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

  [[nodiscard]] int states_in_tile(int number) const { return row_tile_.size(body_[number].axes); }
  [[nodiscard]] int states_of(int number) const { return states_in_tile(number) * rows_.count(); }
  [[nodiscard]] const symbol* state_type(int number) const {
    return body_[body_[number].arguments[0]].type;
  }
  [[nodiscard]] std::string identity_of(int number) const {
    return text_of_number(body_[body_[number].arguments[0]].offset);
  }

  // Which of a tile's states of a reduction or a scan a position belongs to.
  [[nodiscard]] int state_at(int number, const tile_box& tile, int position) const {
    int state = 0;
    for (int axis = kernel_.rank - 1; axis >= 0; --axis) {
      if (has_axis(body_[number].axes & ~kernel_.reduced_axes, axis)) {
        state = state * tile.widths[axis] + tile.coordinate(position, axis);
      }
    }
    return state;
  }

  // Writes these values on each tile. `name_of_total(number, tile, position)` names a reduction or
  // a scan.
  template <class Name>
  list_of<tile_writer> write_values(const list_of<int>& values, const tile_box& tile,
                                    const list_of<tile_place>& places, const Name& name_of_total) {
    list_of<tile_writer> tiles;
    for (const tile_place& place : places) {
      tile_writer& added = tiles.emplace_back(out_, body_, tile, place, kernel_.reduced_axes);
      for (const int number : values) {
        for (int position = 0; position < tile.size() && merges(body_[number].op); ++position) {
          added.name(number, position) = name_of_total(number, tiles.count() - 1, position);
        }
      }
    }
    tile_writer::write(tiles, values);
    return tiles;
  }

  // The reductions or scans of a sweep.
  [[nodiscard]] list_of<int> totals_of(int sweep, operation kind) const {
    list_of<int> totals = sweeps_.results_of(sweep);
    std::erase_if(totals, [&, this](int number) { return body_[number].op != kind; });
    return totals;
  }

  // Where the states of each lie among the words of all, and then how many words there are.
  [[nodiscard]] list_of<index_t> first_words(const list_of<int>& totals) const {
    list_of<index_t> firsts{0};
    for (const int number : totals) {
      firsts.push_back(firsts.back() + states_of(number) * divide_up(state_type(number)->size, 4));
    }
    return firsts;
  }

  // Shared memory for the warps of a row to merge their states in. While there is plenty, each
  // merge has its own, and so needs no barrier before it.
  std::string shared_for(int number) {
    const index_t warps = threads_.inner * threads_.lanes / warp_size;
    const index_t slots =
        warps > 1 ? (warps + 1) * threads_.inner * threads_.outer * states_of(number) : 0;
    const index_t packets = divide_up(slots * state_type(number)->size, packet_bytes);
    if (used_shared_ > 0 && (used_shared_ + packets) * packet_bytes > max_merged_bytes / 2) {
      out_.line({"__syncthreads();"});
      used_shared_ = 0;
    }
    most_shared_ = larger(most_shared_, used_shared_ + packets);
    return text_from({"shared + ", std::exchange(used_shared_, used_shared_ + packets)});
  }

  [[nodiscard]] std::string source() const {
    return emit_kernel(kernel_,
                       text_from({threads_.block(), threads_.takes_registers != 0 ? ", 1" : ""}),
                       text_from({"// A tile is ", text_of_widths(each_.tile.widths, kernel_.rank),
                                  " positions. Tiles of a thread across the rows: ", each_.copies(),
                                  ". Threads along each row: ", threads_.lanes, ".\n"}),
                       text_from({"  __shared__ uint4 shared[", most_shared_, "];\n", out_.text}));
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes)
  const kernel_class& kernel_;
  const kernel_body& body_;
  const reduction_tile& each_;
  const reduction_threads& threads_;
  row_sweeps sweeps_;
  tile_box row_tile_;
  source_writer out_;
  list_of<tile_place> rows_; // one for each repeat
  // NOLINTEND(*-non-private-member-variables-in-classes)

private:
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

  index_t used_shared_ = 0; // in packets
  index_t most_shared_ = 1;
};

} // namespace lazuli::detail
