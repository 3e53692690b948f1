// Writes the source of a kernel, from its class and its schedule.
#pragma once

#include <lazuli/backend/cuda/generate/library.hpp>
#include <lazuli/backend/cuda/generate/tile_writer.hpp>
#include <lazuli/plan/tile_schedule.hpp>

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

inline std::string emit_function(const char* name, int rank, const kernel_body& body,
                                 const tile_box& tile) {
  return text_from({"LAZULI_INLINE void ", name, "(const parameters& with, ",
                    for_each_axis(rank, "coordinate i"), ") {\n", tile_writer::write(body, tile),
                    "}\n\n"});
}

// Takes the digits of a thread's number apart, and leaves the threads that overhang the interior.
inline std::string emit_tile_position(const kernel_class& kernel, const tile_schedule& schedule) {
  std::string text = text_from({"  coordinate ", for_each_axis(kernel.rank, "i", " = 0"), ";\n"});
  std::string within;
  tile_box steps = schedule.tile;
  for (const thread_digit& digit : schedule.digits) {
    const int axis = digit.axis;
    const bool last = &digit == &schedule.digits.back();
    const int radix =
        digit.radix != 0 ? digit.radix : kernel.axes[axis].extent / steps.widths[axis];
    const std::string value = last ? "thread"
                              : radix != 0
                                  ? text_from({"thread % ", radix})
                                  : text_from({"grid.patches[", axis, "].take_from(thread)"});
    text += text_from({"  i", axis, " += coordinate(", value, ") * ", steps.widths[axis], ";\n"});
    text += last || radix == 0 ? "" : text_from({"  thread /= ", radix, ";\n"});
    if (digit.radix == 0 && (last || schedule.patch(axis) > 1)) {
      within += text_from({within.empty() ? "" : " && ", "i", axis, " < grid.covered[", axis, "]"});
    }
    steps.widths[axis] *= radix;
  }
  return text_from({text, "  if (", within, ") {\n    tile(with, ", for_each_axis(kernel.rank, "i"),
                    ");\n  }\n"});
}

inline std::string emit(const kernel_class& kernel, const tile_schedule& schedule) {
  std::string text = "\nnamespace lazuli::detail {\n\nstruct parameters {\n";
  for (int number = 0; number < kernel.parameters.count(); ++number) {
    text += text_from({"  ", name_of(kernel.parameters[number]), " p", number, ";\n"});
  }
  text += "};\n\n"
          "using coordinate = decltype(parameters::p0)::coordinate;\n"
          "using counter = decltype(parameters::p0)::counter;\n\n";
  if (!kernel.interior.empty()) {
    text += "// A tile of the interior, which is";
    for (int axis = kernel.rank - 1; axis >= 0; --axis) {
      text += text_from({" ", schedule.tile.widths[axis],
                         axis == 0 ? " positions. i0 is the innermost loop.\n" : " x"});
    }
    text += emit_function("tile", kernel.rank, kernel.interior, schedule.tile);
  }
  text += "// Any one position.\n" + emit_function("single", kernel.rank, kernel.border, {});
  text += text_from(
      {"extern \"C\" __global__ void __launch_bounds__(", block_threads, ") ", kernel_name,
       R"((const __grid_constant__ parameters with) {
  const auto& grid = with.p0;
  std::uint32_t block = blockIdx.x;
  const bool on_border = grid.sort_block(block);
  counter thread = counter(block) * )",
       block_threads, R"( + threadIdx.x;
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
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
       kernel.interior.empty() ? "" : emit_tile_position(kernel, schedule), "}\n\n}\n"});
  return library_for(text) + text;
}

} // namespace lazuli::detail
