cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)

find_package(lazuli 0.1 REQUIRED)
link_libraries(lazuli::lazuli)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

# Nothing is optimised, so both objects have their own copy of each function that they use.
add_library(caller OBJECT caller.cpp)
add_library(back_end OBJECT back_end.cu)
add_library(shared_back_end SHARED $<TARGET_OBJECTS:back_end>)

add_executable(cpp_first $<TARGET_OBJECTS:caller> $<TARGET_OBJECTS:back_end>)
add_executable(cu_first $<TARGET_OBJECTS:back_end> $<TARGET_OBJECTS:caller>)
add_executable(dynamic $<TARGET_OBJECTS:caller>)
target_link_libraries(dynamic PRIVATE shared_back_end)

# One is for an older GPU, whose kernels cannot be launched early.
add_library(first_twin SHARED twin.cu)
add_library(second_twin SHARED twin.cu)
target_compile_definitions(second_twin PRIVATE LAZULI_TWIN_NAME=second_twin LAZULI_TWIN_TYPE=double)
set_target_properties(first_twin second_twin PROPERTIES CUDA_VISIBILITY_PRESET default)
set_target_properties(second_twin PROPERTIES CUDA_ARCHITECTURES 75-virtual)
add_executable(twins twins.cpp)
target_link_libraries(twins PRIVATE first_twin second_twin)

enable_testing()
foreach(program cpp_first cu_first dynamic twins)
  add_test(${program} ${program})
endforeach()
