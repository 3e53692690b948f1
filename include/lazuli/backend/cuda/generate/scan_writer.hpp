// Writes the source of a kernel with scans. A block holds a stretch of its rows in registers, of
// which each warp has a part. If the rows go on, it adds the totals of the blocks before it.
#pragma once

#include <lazuli/backend/cuda/generate/row_writer.hpp>

#include <string>

namespace lazuli::detail {

class scan_writer : row_writer {
public:
  static std::string write(const kernel_class& kernel, const reduction_tile& each,
                           const reduction_threads& threads) {
    scan_writer work(kernel, each, threads);
    work.write_all();
    return work.source();
  }

private:
  using row_writer::row_writer;

  void write_all() {
    const index_t in_warp = smaller(threads_.lanes, warp_size / threads_.inner);
    const bool is_split = threads_.is_split != 0;
    out_.line({"const coordinate first = ",
               is_split
                   ? text_from({"coordinate(split) * ", threads_.lanes * threads_.unrolled, " + "})
                   : "",
               "lane / ", in_warp, " * ", in_warp * threads_.unrolled, " + lane % ", in_warp, ";"});
    const list_of<tile_place> places =
        tiles_from("first", threads_.unrolled, static_cast<int>(in_warp), 0);
    const auto name_of_total = [this](int number, int which, int position) {
      return text_from({"t", number, "[", state_at(number, each_.tile, position), "][", which, "][",
                        along_row(position), "]"});
    };
    list_of<tile_writer> tiles =
        write_values(sweeps_.values_of(0), each_.tile, places, name_of_total);
    const list_of<int> scans = totals_of(0);
    const list_of<index_t> firsts = first_words(scans);
    if (is_split) {
      out_.line({"const earlier_blocks<", threads_.inner, ", ", threads_.lanes, ", ", firsts.back(),
                 "> earlier(grid.workspace, block, split, grid.splits);"});
    }
    for (int i = 0; i < scans.count(); ++i) {
      const int number = scans[i];
      const std::string op = name_of(body_[number].type);
      write_elements(number, tiles);
      out_.line({name_of(state_type(number)), " starts", number, "[", states_of(number),
                 "], totals", number, "[", states_of(number), "];"});
      out_.line({"scan_lanes<", op, ", ", threads_.inner, ", ", threads_.lanes,
                 body_[number].extent.known != 0 ? ", true>(" : ", false>(", identity_of(number),
                 ", t", number, ", starts", number, ", totals", number, ", ", shared_for(number),
                 ");"});
      if (is_split) {
        out_.line({"earlier.add_to<", op, ">(starts", number, ", ", firsts[i], ", ",
                   identity_of(number), ", totals", number, ", ", shared_for(number), ");"});
      }
      if (is_split || threads_.lanes > in_warp) {
        out_.line({"start_from<", op, ">(starts", number, ", t", number, ");"});
      }
    }
    write_values(sweeps_.values_of(1), each_.tile, places, name_of_total);
  }

  // The order of a position among those that its tile has on one row.
  [[nodiscard]] int along_row(int position) const {
    int place = 0;
    for (int axis = kernel_.rank - 1; axis >= 0; --axis) {
      if (has_axis(kernel_.reduced_axes, axis)) {
        place = place * each_.tile.widths[axis] + each_.tile.coordinate(position, axis);
      }
    }
    return place;
  }

  // Those past the end of a row come after all that count, and so need no condition.
  void write_elements(int number, list_of<tile_writer>& tiles) {
    const tile_box& tile = each_.tile;
    std::string elements;
    for (int state = 0; state < states_of(number); ++state) {
      for (tile_writer& each : tiles) {
        for (int position = 0; position < tile.size(); ++position) {
          if (tile.first_like(position, body_[number].axes, 1) == position &&
              state_at(number, tile, position) == state) {
            append_to(elements, ", ", each.name(body_[number].arguments[1], position));
          }
        }
      }
    }
    out_.line({name_of(state_type(number)), " t", number, "[", states_of(number), "][",
               tiles.count(), "][", tile.size(kernel_.reduced_axes), "] = {", elements, "};"});
  }
};

} // namespace lazuli::detail
