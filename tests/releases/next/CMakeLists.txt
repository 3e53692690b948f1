# A program for each file here, which uses what is new since the last release. A `stored.cpp` makes
# and checks files of a new format, as that of the first release does.
cmake_minimum_required(VERSION 3.25)
project(release LANGUAGES CXX)
enable_testing()

find_package(lazuli REQUIRED COMPONENTS linalg fft fftw sparse dlpack mpi)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
if(sources MATCHES "\\.cu(;|$)")
  enable_language(CUDA)
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE lazuli::compiled lazuli::linalg lazuli::fftw lazuli::sparse lazuli::dlpack lazuli::mpi)
  add_test(${program} ${program} check ${CMAKE_CURRENT_SOURCE_DIR}/stored)
  set_tests_properties(${program} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
