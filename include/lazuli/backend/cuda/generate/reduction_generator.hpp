// The way in to generated kernels with reductions. It is apart from generator.hpp, so that a file
// without reductions does not compile what lies behind it.
#pragma once

#include <lazuli/backend/cuda/generate/generator.hpp>
#include <lazuli/plan/statement.hpp>

namespace lazuli::detail {

// Queues the kernels of a tape whose outer loops have reduced axes, or adds them to a plan. It
// returns false if scans wait for other scans or meet reductions, in rows too long for registers.
LAZULI_COMPILED_FN bool run_generated_reductions(const tape& statement, const setting& where);

} // namespace lazuli::detail

#if !defined(LAZULI_COMPILED) && !defined(__CUDA_ARCH__)
#include <lazuli/backend/cuda/generate/reduction_definitions.hpp>
#endif
