cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)

include(FetchContent)
FetchContent_Declare(lazuli GIT_REPOSITORY ${LAZULI_URL} GIT_TAG main)
FetchContent_MakeAvailable(lazuli)

include(../demo.cmake)
