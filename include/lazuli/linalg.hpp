// Products, solvers and decompositions: on cuBLAS and cuSOLVER, and on a CBLAS and LAPACK. Link to
// lazuli::linalg.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/linalg/covariance.hpp>
#include <lazuli/linalg/einsum.hpp>
#include <lazuli/linalg/matmul.hpp>
#include <lazuli/linalg/norms.hpp>
#include <lazuli/linalg/solvers/factors.hpp>
#include <lazuli/linalg/solvers/least_squares.hpp>
#include <lazuli/linalg/solvers/spectra.hpp>
#include <lazuli/linalg/solvers/systems.hpp>
#include <lazuli/ops/products.hpp>
