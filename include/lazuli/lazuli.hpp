// Everything that needs only the CUDA Toolkit's runtime and headers.
#pragma once

#include <lazuli/core.hpp>
