// Sparse matrices, on cuSPARSE and on the host's threads. Link to lazuli::sparse.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/linalg/sparse/csr_matrix.hpp>
#include <lazuli/linalg/sparse/matmul.hpp>
