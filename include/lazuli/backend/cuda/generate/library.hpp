// The part of a kernel's source that comes before the kernel: the portable code that it uses.
#pragma once

#include <lazuli/backend/cuda/generate/collectives.hpp>
#include <lazuli/backend/cuda/generate/declarations.hpp>
#include <lazuli/backend/cuda/generate/prelude.hpp>
#include <lazuli/backend/cuda/generate/scan_collectives.hpp>
#include <lazuli/backend/cuda/packet.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/expr/functions/bitwise.hpp>
#include <lazuli/expr/functions/close.hpp>
#include <lazuli/expr/functions/complex.hpp>
#include <lazuli/expr/functions/dependent.hpp>
#include <lazuli/expr/functions/division.hpp>
#include <lazuli/expr/functions/floating.hpp>
#include <lazuli/expr/functions/indices.hpp>
#include <lazuli/expr/functions/logic.hpp>
#include <lazuli/expr/functions/math.hpp>
#include <lazuli/expr/functions/pairs.hpp>
#include <lazuli/expr/functions/random.hpp>
#include <lazuli/expr/functions/range.hpp>
#include <lazuli/expr/functions/reduction.hpp>
#include <lazuli/expr/functions/select.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/plan/generated/kernel_grid.hpp>
#include <lazuli/plan/generated/reduction_grid.hpp>

#include <string>
#include <string_view>

namespace lazuli::detail {

// Each block uses only those before it.
inline const list_of<declaration>& portable_declarations() {
  static const auto& all = *[] {
    namespace of = portable_source;
    auto* made = new list_of<declaration>; // statements may run in static destructors
    for (const char* block : {prelude::standard,
                              prelude::numbers,
                              prelude::limits,
                              of::types,
                              of::convert,
                              of::divisor,
                              of::philox,
                              of::faults,
                              of::takes,
                              of::complex_math,
                              of::arithmetic,
                              of::bitwise,
                              of::complex,
                              of::division,
                              of::floating,
                              of::logic,
                              of::standard_math,
                              of::math,
                              of::pairs,
                              of::select,
                              of::close,
                              of::range,
                              of::reduction,
                              of::box_muller,
                              of::random,
                              of::pad_mode,
                              of::indices,
                              of::packet,
                              of::kernel_grid,
                              of::dependent,
                              of::running,
                              of::reduction_grid,
                              prelude::collectives,
                              prelude::scan_collectives}) {
      add_declarations(block, *made);
    }
    return made;
  }();
  return all;
}

inline std::string library_for(std::string_view kernel) {
  const list_of<declaration>& all = portable_declarations();
  numbering used;
  add_names(kernel, used);
  list_of<int> kept;
  for (int number = all.count() - 1; number >= 0; --number) {
    if (all[number].name.empty() || used.contains(std::string(all[number].name))) {
      add_names(all[number].text, used);
      kept.push_back(number);
    }
  }
  std::string text = prelude::macros;
  for (std::string_view space; !kept.empty(); kept.pop_back()) {
    const declaration& each = all[kept.back()];
    if (each.space != space) {
      text += text_from({space.empty() ? "" : "\n}\n", "\nnamespace ", each.space, " {\n"});
      space = each.space;
    }
    text += text_from({"\n", laid_out(each.text)});
  }
  return text + "\n}\n";
}

} // namespace lazuli::detail
