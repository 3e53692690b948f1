cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)

include(FetchContent)
FetchContent_Declare(lazuli GIT_REPOSITORY ${LAZULI_URL} GIT_TAG main)
FetchContent_MakeAvailable(lazuli)

add_executable(main_job ../main_job.cu)
target_link_libraries(main_job PRIVATE lazuli::lazuli)
enable_testing()
add_test(main_job main_job)
