// Everything that needs only the CUDA Toolkit's runtime and headers.
#pragma once

#include <lazuli/array/cuda_array.hpp>
#include <lazuli/array/mdspan.hpp>
#include <lazuli/core.hpp>
#include <lazuli/io/format.hpp>
#include <lazuli/io/npy.hpp>
#include <lazuli/io/print.hpp>
#include <lazuli/ops/checked.hpp>
#include <lazuli/ops/close.hpp>
#include <lazuli/ops/extract.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/histogram.hpp>
#include <lazuli/ops/ipc.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/sample.hpp>
#include <lazuli/ops/scan.hpp>
#include <lazuli/ops/sort.hpp>
#include <lazuli/ops/statistics.hpp>
#include <lazuli/runtime/nvtx.hpp>
