# Installs what the test suites need and the machine lacks. A failure here stops nothing: the suite
# is left out, and the report at the end of the run names it.

function(lazuli_install_from_debian)
  find_program(LAZULI_DPKG_QUERY dpkg-query)
  foreach(package IN LISTS ARGN)
    execute_process(COMMAND ${LAZULI_DPKG_QUERY} --show "--showformat=\${db:Status-Status}" ${package}
                    OUTPUT_VARIABLE status ERROR_QUIET)
    if(LAZULI_DPKG_QUERY AND NOT status STREQUAL "installed")
      list(APPEND missing ${package})
    endif()
  endforeach()
  if(NOT missing)
    return()
  endif()
  execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT user EQUAL 0)
    set(as_root sudo --non-interactive)
  endif()
  set(apt ${as_root} env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  list(JOIN missing " " names)
  message(STATUS "Installing for the tests: ${names}")
  execute_process(COMMAND ${apt} update OUTPUT_QUIET ERROR_QUIET)
  execute_process(COMMAND ${apt} install --yes --no-install-recommends ${missing}
                  RESULT_VARIABLE failed OUTPUT_QUIET)
  if(failed)
    message(STATUS "That failed; as root, run: apt-get install ${names}")
  endif()
endfunction()

# Sets `result` to whether that Python has all that tests/requirements.txt is for.
function(lazuli_python_is_ready result python)
  execute_process(
    COMMAND ${python} -c "import nanobind, numpy, pytest, scikit_build_core, scipy
assert numpy.lib.NumpyVersion(numpy.__version__) >= '2.3.0'"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 ready)
  set(${result} ${ready} PARENT_SCOPE)
endfunction()

# Leaves the user's Python as it is. If that lacks a package, the tests get one of their own.
function(lazuli_choose_python)
  if(NOT Python_EXECUTABLE) # find_package would bind its target to this one for good
    find_program(first_python NAMES python3 python NO_CACHE)
    set(Python_EXECUTABLE ${first_python})
  endif()
  lazuli_python_is_ready(ready "${Python_EXECUTABLE}")
  if(ready)
    set(Python_EXECUTABLE ${Python_EXECUTABLE} CACHE FILEPATH "The Python of the tests")
    return()
  endif()
  set(venv ${PROJECT_BINARY_DIR}/_deps/venv)
  lazuli_python_is_ready(ready ${venv}/bin/python)
  if(NOT ready AND Python_EXECUTABLE)
    message(STATUS "Installing tests/requirements.txt in ${venv}")
    execute_process(COMMAND ${Python_EXECUTABLE} -m venv ${venv})
    execute_process(COMMAND ${venv}/bin/python -m pip install --quiet --disable-pip-version-check
                            --requirement ${PROJECT_SOURCE_DIR}/tests/requirements.txt)
    lazuli_python_is_ready(ready ${venv}/bin/python)
  endif()
  if(ready)
    set(Python_EXECUTABLE ${venv}/bin/python CACHE FILEPATH "The Python of the tests" FORCE)
  endif()
endfunction()

# An MPI or a BLAS that is there already is kept, and so is the choice of it.
function(lazuli_install_prerequisites)
  set(packages git libkissfft-dev python3-dev python3-venv)
  find_program(LAZULI_MPICXX NAMES mpicxx NO_CACHE)
  if(NOT LAZULI_MPICXX)
    list(APPEND packages libopenmpi-dev openmpi-bin)
  endif()
  find_path(LAZULI_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas)
  if(NOT LAZULI_CBLAS_INCLUDE_DIR)
    list(APPEND packages libopenblas-dev)
  endif()
  include(CheckIncludeFileCXX)
  check_include_file_cxx(format LAZULI_HAS_FORMAT -std=c++20)
  lazuli_install_from_debian(${packages})
  if(NOT LAZULI_HAS_FORMAT)
    lazuli_install_from_debian(clang-22 libc++-22-dev)
  endif()
  lazuli_choose_python()
endfunction()
