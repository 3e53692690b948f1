// What `explain` returns.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/shape.hpp>

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace lazuli {

/// The steps that a statement takes, in order. Print it with `<<`.
struct plan {
  enum class action : std::uint8_t { kernel, copy, temporary };

  struct step {
    plan::action action;
    std::string_view method;
    std::string_view reason;
    index_t bytes;           ///< read and written, or allocated for a temporary
    int rank;                ///< how many loops a kernel has once axes are merged
    index_t loops[max_rank]; ///< their extents, outermost first
    // NOLINTNEXTLINE(readability-redundant-member-init): a list of the others may leave it out
    std::string source{}; ///< of a generated kernel, and otherwise empty
  };

  int kernels = 0;     ///< kernel launches, or fused loops on the host
  int copies = 0;      ///< calls to CUDA's memcpy; one that goes through pinned buffers counts once
  int temporaries = 0; ///< arrays allocated only for the statement
  index_t bytes = 0;   ///< read and written by kernels and copies, each distinct operand once
  std::vector<step> steps;
};

[[gnu::cold]] inline std::string to_string(const plan& of) {
  const auto counted = [](int count, const char* one, const char* many) {
    return detail::text_from({count, " ", count == 1 ? one : many, ", "});
  };
  std::string text = detail::text_from(
      {counted(of.kernels, "kernel", "kernels"), counted(of.copies, "copy", "copies"),
       counted(of.temporaries, "temporary", "temporaries"), of.bytes, " bytes moved"});
  int number = 0;
  for (const plan::step& step : of.steps) {
    text += detail::text_from({"\n  ", ++number, ". ", step.method});
    if (step.rank > 0) {
      text += detail::text_from({" over ", {step.loops, step.rank}});
    }
    text += detail::text_from({", ", step.bytes, " bytes: ", step.reason});
  }
  return text;
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const plan& of) {
  return out << to_string(of);
}

} // namespace lazuli
