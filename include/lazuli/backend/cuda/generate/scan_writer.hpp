// Writes the scans of a kernel. A block holds a stretch of its rows in registers, of which each
// warp has a part. If the rows go on, it adds the totals of the blocks before it.
#pragma once

#include <lazuli/backend/cuda/generate/row_writer.hpp>

#include <string>

namespace lazuli::detail {

class scan_writer : protected row_writer {
protected:
  using row_writer::row_writer;

  list_of<tile_place> tiles_in_order() {
    const std::string first = out_.named(text_from(
        {threads_.is_split != 0
             ? text_from({"coordinate(split) * ", threads_.lanes * threads_.unrolled, " + "})
             : "",
         "lane / ", in_warp(), " * ", in_warp() * threads_.unrolled, " + lane % ", in_warp()}));
    return tiles_from(first.c_str(), threads_.unrolled, in_warp(), 0);
  }

  [[nodiscard]] std::string name_of_scanned(int number, int tile, int position) const {
    return text_from({"t", number, "[", state_at(number, each_.tile, position), "][", tile, "][",
                      along_row(position), "]"});
  }

  void write_scans(const list_of<int>& scans, list_of<tile_writer>& tiles) {
    const bool is_split = threads_.is_split != 0 && !scans.empty();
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
      if (is_split || threads_.lanes > in_warp()) {
        out_.line({"start_from<", op, ">(starts", number, ", t", number, ");"});
      }
    }
  }

private:
  // How many lanes of a row one warp has.
  [[nodiscard]] int in_warp() const {
    return static_cast<int>(smaller(threads_.lanes, warp_size / threads_.inner));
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
