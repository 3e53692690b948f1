lazuli_find_dependency(Catch2 VERSION 3.3 CONDA catch2=3.5.4
                       GIT https://github.com/catchorg/Catch2.git TAG v3.5.4)
if(DEFINED catch2_SOURCE_DIR)
  list(APPEND CMAKE_MODULE_PATH ${catch2_SOURCE_DIR}/extras)
endif()
include(Catch)

# For the report at the end of a run.
file(WRITE ${PROJECT_BINARY_DIR}/left_out.txt "")
function(lazuli_leave_out suite remedy)
  message(STATUS "Leaving out ${suite}. ${remedy}")
  file(APPEND ${PROJECT_BINARY_DIR}/left_out.txt "${suite}. ${remedy}\n")
endfunction()
add_custom_target(check USES_TERMINAL
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/run.cmake)

find_package(Python 3.10 COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python_EXECUTABLE} -c "import numpy, scipy; assert numpy.lib.NumpyVersion(numpy.__version__) >= '2.3.0'"
  RESULT_VARIABLE numpy_status OUTPUT_QUIET ERROR_QUIET)
if(numpy_status EQUAL 0)
  set(cases ${CMAKE_CURRENT_BINARY_DIR}/numpy_cases)
  file(GLOB makers CONFIGURE_DEPENDS numpy/make_*.py)
  add_custom_command(
    OUTPUT ${cases}/files/scalar.npy
    COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/numpy/make_cases.py ${cases}
    DEPENDS ${makers})
  add_custom_target(lazuli_numpy_cases ALL DEPENDS ${cases}/files/scalar.npy)
  set(numpy_environment ENVIRONMENT LAZULI_NUMPY_CASES=${cases})
else()
  lazuli_leave_out("the comparisons with NumPy and SciPy" "They need: pip install -r tests/requirements.txt")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX
     "/tests/(compile_errors|consumers|emulator|fuzz|linalg|interop/mpi|interop/python|platforms|processes|releases)/")
file(GLOB linalg_sources CONFIGURE_DEPENDS linalg/*.cpp linalg/*.cu)
if(LAZULI_SANITIZE) # these have only device cases, or would take minutes
  list(FILTER sources EXCLUDE REGEX "/(generated_[a-z]+|lazy_[a-z]+|random_statements|fusion)\\.(cpp|cu)$")
endif()
if(LAZULI_QUICK)
  include(cmake/quick.cmake)
  return()
endif()

list(FILTER sources EXCLUDE REGEX "/support/main\\.cpp$")
lazuli_join_sources(sources)
lazuli_join_sources(linalg_sources)
list(APPEND sources support/main.cpp)

# The emulator links the same cases to a runtime of its own.
add_library(lazuli_cases OBJECT ${sources})
target_include_directories(lazuli_cases PUBLIC .)
target_link_libraries(lazuli_cases PUBLIC lazuli::compiled lazuli::dlpack lazuli_warnings Catch2::Catch2)
add_executable(lazuli_tests)
target_link_libraries(lazuli_tests PRIVATE lazuli_cases)
set(programs lazuli_tests)
# Only an optimising compiler vectorises, and takes the rules of aliasing at their word.
set(optimised $<$<NOT:$<BOOL:${LAZULI_SANITIZE}>>:$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O3,-O3>>)
target_compile_options(lazuli_cases PRIVATE ${optimised})

# A program of their own, so that the first shows that the rest needs none of their libraries.
if(BLAS_FOUND AND LAPACK_FOUND AND LAZULI_CBLAS_INCLUDE_DIR AND LAZULI_KISSFFT_INCLUDE_DIR)
  add_executable(lazuli_linalg_tests ${linalg_sources} support/main.cpp)
  target_include_directories(lazuli_linalg_tests PRIVATE .)
  target_link_libraries(lazuli_linalg_tests PRIVATE lazuli::compiled lazuli::linalg lazuli::fft lazuli::sparse
                        lazuli_warnings Catch2::Catch2)
  list(APPEND programs lazuli_linalg_tests)
  if(TARGET lazuli::fftw)
    add_executable(lazuli_fftw_tests linalg/fft.cpp support/main.cpp)
    target_include_directories(lazuli_fftw_tests PRIVATE .)
    target_link_libraries(lazuli_fftw_tests PRIVATE lazuli::compiled lazuli::fftw lazuli_warnings Catch2::Catch2)
    set(fftw_program lazuli_fftw_tests)
    catch_discover_tests(lazuli_fftw_tests TEST_SPEC "[host]" TEST_PREFIX "FFTW: ")
  else()
    lazuli_leave_out("the tests of FFTW" "They need: apt-get install libfftw3-dev")
  endif()
else()
  lazuli_leave_out("the tests of linear algebra and FFT" "They need: apt-get install libopenblas-dev libkissfft-dev")
endif()

if(LAZULI_SANITIZE)
  # As plain C++, the same files hold only their host cases.
  set_source_files_properties(${sources} ${linalg_sources} runtime/memory.cu PROPERTIES LANGUAGE CXX)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  foreach(program IN LISTS programs fftw_program)
    target_compile_options(${program} PRIVATE ${sanitizers})
    target_link_options(${program} PRIVATE ${sanitizers})
  endforeach()
  target_compile_options(lazuli_cases PRIVATE ${sanitizers})
  target_compile_options(lazuli_compiled PRIVATE ${sanitizers})

  # ThreadSanitizer cannot share a program with the others.
  add_executable(lazuli_thread_tests runtime/history.cpp runtime/memory.cu support/main.cpp)
  target_include_directories(lazuli_thread_tests PRIVATE .)
  target_link_libraries(lazuli_thread_tests PRIVATE lazuli::lazuli lazuli_warnings Catch2::Catch2)
  target_compile_options(lazuli_thread_tests PRIVATE -fsanitize=thread)
  target_link_options(lazuli_thread_tests PRIVATE -fsanitize=thread)
  add_test(NAME "threads under ThreadSanitizer" COMMAND lazuli_thread_tests "*thread*,[threads]")
endif()

# Device cases take turns, since some fill the GPU's memory and some time their kernels' order.
foreach(program IN LISTS programs)
  catch_discover_tests(${program} TEST_SPEC "~[device]"
                       PROPERTIES SKIP_RETURN_CODE 77 ${numpy_environment})
  if(NOT LAZULI_SANITIZE)
    catch_discover_tests(${program} TEST_SPEC "[device]"
                         PROPERTIES SKIP_RETURN_CODE 77 LABELS device RESOURCE_LOCK gpu ${numpy_environment})
  endif()
endforeach()

# A test that ends with status 77 where there is no GPU.
function(lazuli_add_device_test name)
  add_test(NAME "${name} (device)" COMMAND ${ARGN})
  set_tests_properties("${name} (device)" PROPERTIES SKIP_RETURN_CODE 77 LABELS device RESOURCE_LOCK gpu)
endfunction()

if(TARGET lazuli::mpi)
  add_subdirectory(interop/mpi)
else()
  lazuli_leave_out("the tests of MPI" "They need: apt-get install libopenmpi-dev openmpi-bin")
endif()

if(NOT LAZULI_SANITIZE)
  add_subdirectory(compile_errors)
  add_subdirectory(consumers)
  add_subdirectory(emulator)
  add_subdirectory(interop/python)
  add_subdirectory(manual)
  add_subdirectory(processes)
  add_subdirectory(releases)
  add_test(NAME demo COMMAND lazuli_demo WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(example double_buffer resize)
    lazuli_add_device_test("the example ${example}" lazuli_${example})
  endforeach()
  foreach(example IN LISTS lazuli_applications)
    add_test(NAME "the example ${example} finds its answer (host)" COMMAND lazuli_${example} host)
    lazuli_add_device_test("the example ${example} finds its answer" lazuli_${example} device)
  endforeach()
  if(numpy_status EQUAL 0)
    add_test(NAME "demo on NumPy's files"
             COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/numpy/check_demo.py
                     $<TARGET_FILE:lazuli_demo>)
  endif()
  if(numpy_status EQUAL 0 AND TARGET lazuli_linalg_tests)
    add_test(NAME "every public function is compared with NumPy"
             COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/numpy/check_coverage.py
                     $<TARGET_FILE:lazuli_tests> $<TARGET_FILE:lazuli_linalg_tests>)
    set_tests_properties("every public function is compared with NumPy" PROPERTIES ${numpy_environment})
  endif()
endif()
