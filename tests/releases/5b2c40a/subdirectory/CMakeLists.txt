cmake_minimum_required(VERSION 3.25)
project(release LANGUAGES CXX)

set(LAZULI_INSTALL ON)
add_subdirectory(${LAZULI_SOURCE} lazuli)

add_executable(user ../dlpack.cpp)
target_link_libraries(user PRIVATE lazuli lazuli::lazuli lazuli::linalg lazuli::fft lazuli::dlpack
                                   lazuli::python lazuli::mpi)
