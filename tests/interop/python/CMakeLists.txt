find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
          "import nanobind, numpy, pytest, scikit_build_core; print(nanobind.cmake_dir())"
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT Python_FOUND OR NOT nanobind_ROOT)
  lazuli_leave_out("the tests of Python"
                   "They need: apt-get install python3-dev, and pip install -r tests/requirements.txt")
  return()
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(lazuli_probe NB_SUPPRESS_WARNINGS probe.cu)
set_target_properties(lazuli_probe PROPERTIES CUDA_VISIBILITY_PRESET hidden)
target_link_libraries(lazuli_probe PRIVATE lazuli::compiled lazuli::python lazuli_warnings)

set(here ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME "pip installs the example extension"
         COMMAND Python::Interpreter -m pip install --no-build-isolation --no-index --upgrade
                 --target ${here}/site ${PROJECT_SOURCE_DIR}/examples/python)
set_tests_properties("pip installs the example extension" PROPERTIES FIXTURES_SETUP extension
  ENVIRONMENT "CMAKE_ARGS=-DLAZULI_DLPACK_INCLUDE_DIR=${LAZULI_DLPACK_INCLUDE_DIR};CUDACXX=${CMAKE_CUDA_COMPILER}")

set(pytest Python::Interpreter -B -m pytest -p no:cacheprovider)
add_test(NAME "Python's arrays (host)" COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_host.py)
lazuli_add_device_test("Python's arrays" ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_device.py)
set_tests_properties("Python's arrays (host)" "Python's arrays (device)" PROPERTIES
                     FIXTURES_REQUIRED extension ENVIRONMENT PYTHONPATH=${here}:${here}/site)
