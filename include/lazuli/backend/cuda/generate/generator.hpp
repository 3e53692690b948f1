// The way in to generated kernels. What lies behind it is no template, and lazuli::compiled builds
// it once.
#pragma once

#include <lazuli/backend/cuda/generate/tape_record.hpp>
#include <lazuli/base/config.hpp>

#include <string>

namespace lazuli::detail {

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
