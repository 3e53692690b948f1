// Everything that needs only the CUDA Toolkit's runtime and headers.
#pragma once

#include <lazuli/array/mdspan.hpp>
#include <lazuli/core.hpp>
#include <lazuli/io/npy.hpp>
#include <lazuli/io/print.hpp>
