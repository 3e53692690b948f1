// Matrix products, on cuBLAS and on a CBLAS. Link to lazuli::linalg.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/linalg/matmul.hpp>
