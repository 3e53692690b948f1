# Every target and option of the release. LAZULI_SOURCE is Lazuli's source tree, and
# CMAKE_PREFIX_PATH has an installation of it.
cmake_minimum_required(VERSION 3.25)
project(release LANGUAGES CXX CUDA)
enable_testing()

find_package(lazuli 0.1 REQUIRED COMPONENTS linalg fft dlpack python mpi)

foreach(program arrays elementwise algorithms stored)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE lazuli::lazuli)
endforeach()
foreach(part linalg fft dlpack mpi)
  add_executable(with_${part} ${part}.cpp)
  target_link_libraries(with_${part} PRIVATE lazuli::${part})
endforeach()
foreach(program arrays elementwise algorithms with_linalg with_fft with_dlpack with_mpi)
  add_test(${program} ${program})
endforeach()
add_test(stored stored check ${CMAKE_CURRENT_SOURCE_DIR}/stored)

add_executable(device device.cu)
target_link_libraries(device PRIVATE lazuli::lazuli)
add_test(device device ${CMAKE_CURRENT_SOURCE_DIR}/stored)
set_tests_properties(device PROPERTIES SKIP_RETURN_CODE 77)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(extension extension.cpp)
target_link_libraries(extension PRIVATE lazuli::python)
add_test(NAME extension COMMAND Python::Interpreter -B -m pytest -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR}/test_extension.py)
set_tests_properties(extension PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})

add_custom_target(by_hand ALL
  ${CMAKE_CUDA_COMPILER} -std=c++20 --extended-lambda -Xcompiler -fopenmp -I include
  ${CMAKE_CURRENT_SOURCE_DIR}/headline.cu -o ${CMAKE_CURRENT_BINARY_DIR}/headline
  WORKING_DIRECTORY ${LAZULI_SOURCE})
add_test(headline headline)

add_test(NAME subdirectory
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/subdirectory subdirectory
                 --build-generator ${CMAKE_GENERATOR} --build-target install
                 --build-options -DLAZULI_SOURCE=${LAZULI_SOURCE} -DCMAKE_INSTALL_PREFIX=installed
                                 -DLAZULI_DLPACK_INCLUDE_DIR=${LAZULI_DLPACK_INCLUDE_DIR}
                 --test-command ${CMAKE_COMMAND} -E cat installed/include/lazuli/lazuli.hpp)

# These options build Lazuli's own programs or need a network, so they are only looked for.
add_test(NAME options COMMAND ${CMAKE_COMMAND} -S ${LAZULI_SOURCE} -B options -LA -DLAZULI_EXAMPLES=OFF)
set_tests_properties(options PROPERTIES PASS_REGULAR_EXPRESSION
  "LAZULI_BENCHMARKS:BOOL.*LAZULI_EXAMPLES:BOOL=OFF.*LAZULI_FETCH_DLPACK:BOOL.*LAZULI_SANITIZE:BOOL.*LAZULI_TESTS:BOOL")
