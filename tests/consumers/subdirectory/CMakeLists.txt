cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)

add_subdirectory(${LAZULI_FOLDER} lazuli)

add_executable(main_job main_job.cu)
target_link_libraries(main_job PRIVATE lazuli::lazuli)
enable_testing()
add_test(main_job main_job)

# A library that is built on Lazuli can export itself.
add_library(back_end INTERFACE)
target_link_libraries(back_end INTERFACE lazuli::lazuli)
install(TARGETS back_end EXPORT back_end)
install(EXPORT back_end DESTINATION share/cmake/back_end)
