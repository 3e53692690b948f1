cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CUDA)

find_package(lazuli 999 QUIET)
if(lazuli_FOUND)
  message(FATAL_ERROR "a later version than was installed has been found")
endif()
find_package(lazuli QUIET COMPONENTS no_such_part)
if(lazuli_FOUND)
  message(FATAL_ERROR "a component that does not exist has been found")
endif()
find_package(lazuli 0.1 REQUIRED COMPONENTS linalg fft)

include(../demo.cmake)
