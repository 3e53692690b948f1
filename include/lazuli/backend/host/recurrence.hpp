// Runs the lines of a recurrence on the host, several at once.
#pragma once

#include <lazuli/backend/host/row.hpp>
#include <lazuli/backend/host/threads.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/recurrence.hpp>

#include <vector>

namespace lazuli::detail {

// A few lines hide the latency of each other's steps. Where lines are interleaved in memory, it
// takes many to use whole cache lines.
template <class Lines>
void run_lines(const Lines& lines, bool are_rows, host /*space*/) {
  constexpr int operands = Lines::operands;
  const index_t at_once = are_rows ? 4 : 256;
  run_on_threads(
      lines.count, threads_for(lines.count * lines.length), [&](index_t first, index_t last) {
        std::vector<index_t> starts(static_cast<std::size_t>(at_once * operands));
        std::vector<uninitialized<typename Lines::state>> held(static_cast<std::size_t>(at_once));
        for (auto* const states = held.data(); first < last; first += at_once) {
          const index_t count = smaller(at_once, last - first);
          for (index_t line = 0; line < count; ++line) {
            index_t* const origins = starts.data() + line * operands;
            lines.find_start(first + line, origins);
            ::new (&states[line].value)
                typename Lines::state(lines.template first_state<host_calls>(origins));
          }
          for (index_t k = 0; k < lines.length; ++k) {
            for (index_t line = 0; line < count; ++line) {
              const index_t* const origins = starts.data() + line * operands;
              lines.template advance<host_calls>(states[line].value,
                                                 lines.template item_of<host_calls>(origins, k));
              lines.store(origins, k, states[line].value);
            }
          }
        }
      });
}

} // namespace lazuli::detail
