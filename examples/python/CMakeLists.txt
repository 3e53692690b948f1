cmake_minimum_required(VERSION 3.25)
project(lazuli_example LANGUAGES CXX CUDA)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# In a project of your own, use find_package(lazuli COMPONENTS python) or FetchContent.
set(LAZULI_FETCH_DLPACK ON)
add_subdirectory(../.. lazuli)

nanobind_add_module(lazuli_example NOMINSIZE lazuli_example.cu)
set_target_properties(lazuli_example PROPERTIES CUDA_VISIBILITY_PRESET hidden)
target_link_libraries(lazuli_example PRIVATE lazuli::python)
install(TARGETS lazuli_example DESTINATION .)
