include(FetchContent)

# Uses an installed package if there is one. Otherwise puts it in the build folder: from conda-forge
# if a conda client is at hand, and failing that from its git repository.
macro(lazuli_find_dependency name)
  cmake_parse_arguments(wanted "" "VERSION;CONDA;GIT;TAG" "" ${ARGN})
  set(prefix ${PROJECT_BINARY_DIR}/_deps/${name}-conda)
  find_package(${name} ${wanted_VERSION} CONFIG QUIET HINTS ${prefix})

  find_program(LAZULI_CONDA NAMES micromamba mamba conda)
  if(NOT ${name}_FOUND AND LAZULI_CONDA)
    message(STATUS "Getting ${wanted_CONDA} from conda-forge")
    # Without its dependencies, or conda-forge's libstdc++ would displace the compiler's own.
    execute_process(
      COMMAND ${LAZULI_CONDA} create --yes --quiet --no-deps --prefix ${prefix}
              --override-channels --channel conda-forge ${wanted_CONDA}
      OUTPUT_QUIET)
    find_package(${name} ${wanted_VERSION} CONFIG QUIET HINTS ${prefix})
  endif()

  if(NOT ${name}_FOUND)
    message(STATUS "Getting ${name} ${wanted_TAG} from ${wanted_GIT}")
    FetchContent_Declare(${name} GIT_REPOSITORY ${wanted_GIT} GIT_TAG ${wanted_TAG} GIT_SHALLOW ON SYSTEM)
    block(PROPAGATE catch2_SOURCE_DIR)
      set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
      set(CMAKE_CXX_STANDARD 20)
      FetchContent_MakeAvailable(${name})
    endblock()
  endif()
endmacro()
