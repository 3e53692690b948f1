// Writes the source of a kernel, from its class and its schedule.
#pragma once

#include <lazuli/backend/cuda/generate/library.hpp>
#include <lazuli/backend/cuda/generate/tile_writer.hpp>
#include <lazuli/plan/generated/tile_schedule.hpp>

#include <algorithm>
#include <numeric>
#include <string>

namespace lazuli::detail {

inline constexpr const char* kernel_name = "lazuli_kernel";

// `before` and `after` around the number of each axis, with commas between.
inline std::string for_each_axis(int rank, const char* before, const char* after = "") {
  std::string text;
  for (int axis = 0; axis < rank; ++axis) {
    text += text_from({axis == 0 ? "" : ", ", before, axis, after});
  }
  return text;
}

// Whether a tile may write part of a sector that the statement does not fill. See plan/gaps.hpp.
inline std::string is_beside_gap(const kernel_class& kernel, const tile_box& tile) {
  const instruction& store =
      *std::find_if(kernel.interior.begin(), kernel.interior.end(),
                    [](const instruction& each) { return each.op == operation::store; });
  const bool has_rows =
      store.strides[0].is_literal() && magnitude(store.strides[0].known) == store.type->size;
  return has_rows ? text_from({"i0 == 0 || i0 + ", tile.widths[0], " == with.p0.covered[0]"})
                  : "true";
}

inline std::string emit_function(const char* name, const kernel_class& kernel,
                                 const kernel_body& body, const tile_box& tile) {
  const int rank = kernel.rank;
  tile_place place;
  for (int axis = 0; axis < rank; ++axis) {
    place.origin[axis] = text_from({"i", axis});
  }
  source_writer out;
  list_of<tile_writer> only;
  only.emplace_back(out, body, tile, place);
  if (kernel.splits_sectors) {
    only[0].write_prefetches(&body == &kernel.border ? "true" : is_beside_gap(kernel, tile));
  }
  list_of<int> values(body.size());
  std::iota(values.begin(), values.end(), 0);
  tile_writer::write(only, values);
  return text_from({"LAZULI_INLINE void ", name, "(const parameters& with, ",
                    for_each_axis(rank, "coordinate i"), ") {\n", out.text, "}\n\n"});
}

// Takes the digits of a thread's number apart, and leaves the threads that overhang the interior.
inline std::string emit_tile_position(const kernel_class& kernel, const tile_schedule& schedule) {
  const thread_order& order = schedule.order;
  std::string text = text_from({"  coordinate ", for_each_axis(kernel.rank, "i", " = 0"), ";\n"});
  const bool padded = kernel.axes[0].extent == 0;
  text += padded ? "  i0 -= grid.idle;\n" : "";
  int run = order.run;
  if (run > 1) {
    text += text_from({"  const counter in_run = thread % ", run, ";\n  thread /= ", run, ";\n"});
  }
  std::string within;
  tile_box steps = schedule.tile;
  for (const thread_digit& digit : order.digits) {
    if (digit.radix == 0 && run > 1) {
      text += text_from({"  thread = thread * ", std::exchange(run, 1), " + in_run;\n"});
    }
    const int axis = digit.axis;
    const bool last = &digit == &order.digits.back();
    const int radix =
        digit.radix != 0 ? digit.radix : kernel.axes[axis].extent / steps.widths[axis];
    const std::string value = last ? "thread"
                              : radix != 0
                                  ? text_from({"thread % ", radix})
                                  : text_from({"grid.supertilees[", axis, "].take_from(thread)"});
    text += text_from({"  i", axis, " += coordinate(", value, ") * ", steps.widths[axis], ";\n"});
    text += last || radix == 0 ? "" : text_from({"  thread /= ", radix, ";\n"});
    if (digit.radix == 0 && (last || order.supertile(axis) > 1 || (axis == 0 && padded))) {
      within += text_from(
          {within.empty() ? "" : " && ", "is_inside(i", axis, ", grid.covered[", axis, "])"});
    }
    steps.widths[axis] *= radix;
  }
  return text_from({text, "  if (", within, ") {\n    tile(with, ", for_each_axis(kernel.rank, "i"),
                    ");\n  }\n"});
}

// Such as "2 x 4", with the innermost loop last.
inline std::string text_of_widths(const int* widths, int rank) {
  std::string text;
  for (int axis = rank - 1; axis >= 0; --axis) {
    append_to(text, " x ", text_from({widths[axis]}));
  }
  return text;
}

inline std::string emit_kernel(const kernel_class& kernel, const std::string& bounds,
                               const std::string& before, const std::string& body) {
  std::string text = "\nnamespace lazuli::detail {\n\nstruct parameters {\n";
  for (int number = 0; number < kernel.parameters.count(); ++number) {
    text += text_from({"  ", name_of(kernel.parameters[number]), " p", number, ";\n"});
  }
  text += text_from({R"(};

using coordinate = decltype(parameters::p0)::coordinate;
using counter = decltype(parameters::p0)::counter;

)",
                     before, "extern \"C\" __global__ void __launch_bounds__(", bounds, ") ",
                     kernel_name,
                     R"((const __grid_constant__ parameters with) {
  const auto& grid = with.p0;
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
)",
                     body, "}\n\n}\n"});
  return library_for(text) + text;
}

inline std::string emit(const kernel_class& kernel, const tile_schedule& schedule) {
  std::string functions;
  if (!kernel.interior.empty()) {
    functions = text_from({"// A tile of the interior, which is ",
                           text_of_widths(schedule.tile.widths, kernel.rank),
                           " positions. i0 is the innermost loop.\n",
                           emit_function("tile", kernel, kernel.interior, schedule.tile)});
  }
  functions += "// Any one position.\n" + emit_function("single", kernel, kernel.border, {});
  return emit_kernel(
      kernel, text_from({schedule.order.block}), functions,
      text_from({R"(  std::uint32_t block = blockIdx.x;
  const bool on_border = grid.sort_block(block);
  counter thread = counter(block) * )",
                 schedule.order.block, R"( + threadIdx.x;
  if (on_border) {
    coordinate at[)",
                 kernel.rank, R"(];
    if (grid.find_on_border(thread, at)) {
      single(with, )",
                 for_each_axis(kernel.rank, "at[", "]"), R"();
    }
    return;
  }
)",
                 kernel.interior.empty() ? "" : emit_tile_position(kernel, schedule)}));
}

} // namespace lazuli::detail
