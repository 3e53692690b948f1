// Exchange of arrays by DLPack. It needs <dlpack/dlpack.h> 1.x.
#pragma once

#include <lazuli/core.hpp>
#include <lazuli/interop/dlpack.hpp>
