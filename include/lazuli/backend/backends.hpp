// What each space provides to run a planned statement. The folders beside this specialise them.
#pragma once

namespace lazuli::detail {

// `run<T, Rank, Operands, Evaluator>`, which is a `runner` for an element-wise statement, and
// `scatter<Rank, Operands, Evaluator>`, one whose positions may write the same element.
template <class Space>
struct backend;

// `run_sweep<Evaluator>` and `run_by_rows<Evaluator>`, for the members of `reducing`.
template <class Space>
struct reduction_backend;

// The prebuilt scans of the device.
template <class Space>
struct scan_backend;

} // namespace lazuli::detail
