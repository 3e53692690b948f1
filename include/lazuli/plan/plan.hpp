// What `explain` returns. The code that runs a statement takes a `plan*`; given one, it makes the
// same decisions but writes each step there in place of doing it.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/plan/loop_nest.hpp>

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

namespace detail {

[[gnu::cold]] inline index_t bytes_moved(const loop_nest& nest) {
  index_t bytes = 0;
  for (operand& each : nest.operands) {
    bool counted = each.is_accessed();
    for (const operand& earlier : operand_range{nest.operands.first, &each}) {
      bool same = (each.roams() ? earlier.lowest == each.lowest : earlier.data == each.data) &&
                  earlier.size == each.size && earlier.use == each.use;
      for (int axis = 0; axis < nest.rank; ++axis) {
        same = same && earlier.strides[axis] == each.strides[axis];
      }
      // An array that is yet to be allocated has no address to tell it by.
      counted = counted && (!same || each.data == nullptr);
    }
    const index_t own =
        each.roams() ? smaller(nest.size() * each.size, each.span) : nest.size(each) * each.size;
    bytes += counted ? own : 0;
  }
  return bytes;
}

[[gnu::cold]] inline plan::step& note(plan& report, plan::action action, const char* method,
                                      const char* reason, index_t bytes) {
  report.kernels += action == plan::action::kernel ? 1 : 0;
  report.copies += action == plan::action::copy ? 1 : 0;
  report.temporaries += action == plan::action::temporary ? 1 : 0;
  report.bytes += action == plan::action::temporary ? 0 : bytes;
  return report.steps.emplace_back(plan::step{action, method, reason, bytes, 0, {}});
}

[[gnu::cold]] inline void note_kernel(plan& report, const char* method, const char* reason,
                                      const loop_nest& nest) {
  plan::step& step = note(report, plan::action::kernel, method, reason, bytes_moved(nest));
  for (int axis = nest.rank - 1; axis >= 0; --axis) {
    step.loops[step.rank++] = nest.extents[axis];
  }
}

inline void note_temporary(plan& report, const char* reason, index_t bytes) {
  note(report, plan::action::temporary, "temporary", reason, bytes);
}

} // namespace detail
} // namespace lazuli
