include(FetchContent)

# Does nothing without a conda client.
function(lazuli_get_from_conda package prefix)
  find_program(LAZULI_CONDA NAMES micromamba mamba conda)
  if(LAZULI_CONDA)
    message(STATUS "Getting ${package} from conda-forge")
    # Without its dependencies, or conda-forge's libstdc++ would displace the compiler's own.
    execute_process(
      COMMAND ${LAZULI_CONDA} create --yes --quiet --no-deps --prefix ${prefix}
              --override-channels --channel conda-forge ${package}
      OUTPUT_QUIET)
  endif()
endfunction()

# Uses an installed package if there is one. Otherwise puts it in the build folder: from conda-forge
# if a conda client is at hand, and failing that from its git repository.
macro(lazuli_find_dependency name)
  cmake_parse_arguments(wanted "" "VERSION;CONDA;GIT;TAG" "" ${ARGN})
  set(prefix ${PROJECT_BINARY_DIR}/_deps/${name}-conda)
  find_package(${name} ${wanted_VERSION} CONFIG QUIET HINTS ${prefix})

  if(NOT ${name}_FOUND)
    lazuli_get_from_conda(${wanted_CONDA} ${prefix})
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

# The same for DLPack, which is one header.
function(lazuli_fetch_dlpack)
  set(prefix ${PROJECT_BINARY_DIR}/_deps/dlpack-conda)
  lazuli_find_dlpack()
  if(NOT LAZULI_DLPACK_INCLUDE_DIR)
    lazuli_get_from_conda(dlpack=1.3 ${prefix})
    lazuli_find_dlpack(HINTS ${prefix}/include)
  endif()
  if(NOT LAZULI_DLPACK_INCLUDE_DIR)
    FetchContent_Declare(dlpack GIT_REPOSITORY https://github.com/dmlc/dlpack.git GIT_TAG v1.3
                         GIT_SHALLOW ON SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(dlpack)
    lazuli_find_dlpack(HINTS ${dlpack_SOURCE_DIR}/include)
  endif()
endfunction()
