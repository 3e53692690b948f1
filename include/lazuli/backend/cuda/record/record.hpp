// The way in to the record of a lazy_scope. What lies behind it is no template, and
// lazuli::compiled builds it once.
#pragma once

#include <lazuli/backend/cuda/generate/generator.hpp>
#include <lazuli/plan/plan.hpp>

namespace lazuli::detail {

// An empty record, which may know forms and plans from earlier scopes.
LAZULI_COMPILED_FN tape_record& open_record();

// The record must be empty.
LAZULI_COMPILED_FN void close_record(tape_record& record) noexcept;

LAZULI_COMPILED_FN plan describe_record(tape_record& record);

} // namespace lazuli::detail

#if !defined(LAZULI_COMPILED) && !defined(__CUDA_ARCH__)
#include <lazuli/backend/cuda/record/record_definitions.hpp>
#endif
