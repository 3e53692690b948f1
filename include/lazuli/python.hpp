// Views and arrays as arguments and results of nanobind's functions.
#pragma once

#include <lazuli/dlpack.hpp>
#include <lazuli/interop/python/casters.hpp>
#include <lazuli/interop/python/errors.hpp>
