// Thrust's vectors and iterators as views, and views as Thrust's iterators.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/interop/thrust.hpp>
