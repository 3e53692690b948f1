// Shared by the callers of generator.hpp and its definitions: the name of a generated step in a
// plan, and the record of a lazy_scope, to which a tape may go in place of a launch.
#pragma once

#include <lazuli/program/tape.hpp>
#include <lazuli/runtime/recording.hpp>

namespace lazuli::detail {

inline constexpr const char* generated_method = "kernel generated at run time";

// The record of a lazy_scope, as those who have a tape see it.
struct tape_record : statement_record {
  void (*add)(tape_record&, const tape& statement);
};

inline tape_record& current_record() { return *static_cast<tape_record*>(recording); }

} // namespace lazuli::detail
