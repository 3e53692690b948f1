// Writes the source of a kernel with reductions or scans. A thread sweeps its share of its rows,
// and the lanes of a row then merge their totals.
#pragma once

#include <lazuli/backend/cuda/generate/scan_writer.hpp>

#include <algorithm>
#include <string>

namespace lazuli::detail {

class reduction_writer : scan_writer {
public:
  static std::string write(const kernel_class& kernel, const reduction_tile& each,
                           const reduction_threads& threads) {
    reduction_writer work(kernel, each, threads);
    for (int sweep = 0; sweep < work.sweeps_.count; ++sweep) {
      work.write_sweep(sweep);
    }
    work.write_results();
    return work.source();
  }

private:
  using scan_writer::scan_writer;

  list_of<tile_writer> write_values(const list_of<int>& values, const tile_box& tile,
                                    const list_of<tile_place>& places) {
    return row_writer::write_values(
        values, tile, places, [&, this](int number, int which, int position) {
          if (body_[number].op == operation::scan) {
            return name_of_scanned(number, which, position);
          }
          return text_from(
              {"t", number, "[",
               which % rows_.count() * states_in_tile(number) + state_at(number, tile, position),
               "]"});
        });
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

  void write_places(int sweep, const list_of<tile_place>& places) {
    list_of<tile_writer> tiles = write_values(sweeps_.values_of(sweep), each_.tile, places);
    write_scans(totals_of(sweep, operation::scan), tiles);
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
    write_places(sweep,
                 tiles_from(place.c_str(), threads_.unrolled, threads_.lanes, threads_.unrolled));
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
      write_places(sweep, tiles_from(place.c_str(), threads_.unrolled - 1, threads_.lanes, 1));
      out_.close();
    }
  }

  void merge_lanes(bool for_all) {
    for (const int number : threads_.lanes > 1 ? reductions_ : list_of<int>()) {
      out_.line({"merge_lanes<", name_of(body_[number].type), ", ", threads_.inner, ", ",
                 threads_.lanes, for_all ? ", true>(" : ", false>(", identity_of(number), ", t",
                 number, ", ", shared_for(number), ");"});
    }
  }

  void merge_blocks() {
    const list_of<index_t> firsts = first_words(reductions_);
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
    merge_lanes(false);
  }

  void write_sweep(int sweep) {
    reductions_ = totals_of(sweep, operation::reduce);
    out_.line({"// Sweep ", sweep + 1, " of ", sweeps_.count, "."});
    for (const int number : reductions_) {
      std::string identities;
      for (int state = 0; state < states_of(number); ++state) {
        append_to(identities, ", ", identity_of(number));
      }
      out_.line({name_of(state_type(number)), " t", number, "[] = {", identities, "};"});
    }
    if (has_scans_) {
      write_places(sweep, tiles_in_order());
    } else if (threads_.loops == 0) {
      write_places(sweep, tiles_from("lane", threads_.unrolled, threads_.lanes, threads_.certain));
    } else {
      write_loops(sweep);
    }
    merge_lanes(sweep + 1 < sweeps_.count);
    if (threads_.is_split != 0 && !has_scans_) {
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

  bool has_scans_ = std::any_of(body_.begin(), body_.end(),
                                [](const instruction& each) { return each.op == operation::scan; });
  list_of<int> reductions_; // of the current sweep
};

} // namespace lazuli::detail
