cmake_minimum_required(VERSION 3.25)
project(lazuli VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Array expressions that run as one fused CUDA kernel")

include(cmake/toolkit.cmake)
find_package(OpenMP COMPONENTS CXX)

add_library(lazuli INTERFACE)
add_library(lazuli::lazuli ALIAS lazuli)
target_include_directories(lazuli INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(lazuli SYSTEM INTERFACE ${lazuli_cuda_includes})
target_link_libraries(lazuli INTERFACE CUDA::cudart_static)
set(nvcc $<COMPILE_LANG_AND_ID:CUDA,NVIDIA>)
target_compile_options(lazuli INTERFACE $<${nvcc}:--extended-lambda>)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # which does not know that nvcc has C++20
  target_compile_options(lazuli INTERFACE $<$<COMPILE_LANGUAGE:CXX,CUDA>:-std=c++20>)
else()
  target_compile_features(lazuli INTERFACE cxx_std_20 cuda_std_20)
endif()
if(OpenMP_CXX_FOUND)
  target_link_libraries(lazuli INTERFACE OpenMP::OpenMP_CXX)
  target_compile_options(lazuli INTERFACE $<${nvcc}:-Xcompiler=${OpenMP_CXX_FLAGS}>)
endif()

include(cmake/libraries.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

option(LAZULI_TESTS "Build the tests" OFF)
option(LAZULI_BENCHMARKS "Build the benchmarks" OFF)
option(LAZULI_SANITIZE "Build only the host tests, under ASan, UBSan and TSan" OFF)

lazuli_enable_cuda()
include(cmake/dependencies.cmake)
include(cmake/warnings.cmake)

if(NOT LAZULI_SANITIZE)
  add_subdirectory(examples)
endif()
if(LAZULI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LAZULI_BENCHMARKS)
  add_subdirectory(bench)
endif()
