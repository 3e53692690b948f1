// The one source of lazuli::compiled: what a header-only build compiles in every file.
#include <lazuli/backend/cuda/generate/generator.hpp>
#include <lazuli/backend/cuda/generate/generator_definitions.hpp>
