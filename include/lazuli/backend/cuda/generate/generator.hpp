// The way in to generated kernels. What lies behind it is no template, and lazuli::compiled builds
// it once.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/program/tape.hpp>
#include <lazuli/runtime/recording.hpp>

#include <string>

namespace lazuli::detail {

inline constexpr const char* generated_method = "kernel generated at run time";

// The record of a lazy_scope, as those who have a tape see it.
struct tape_record : statement_record {
  void (*add)(tape_record&, const tape& statement);
};

inline tape_record& current_record() { return *static_cast<tape_record*>(recording); }

// Whether kernels can be generated for the current device. If they are `needed` and cannot, it
// throws an error that says why.
LAZULI_COMPILED_FN bool can_generate(bool needed);

// Records the statement, or queues its kernel on the current stream. That is compiled if no cache
// has it.
LAZULI_COMPILED_FN void launch_generated(const tape& statement);

LAZULI_COMPILED_FN std::string generated_source(const tape& statement);

} // namespace lazuli::detail

#if !defined(LAZULI_COMPILED) && !defined(__CUDA_ARCH__)
#include <lazuli/backend/cuda/generate/generator_definitions.hpp>
#endif
