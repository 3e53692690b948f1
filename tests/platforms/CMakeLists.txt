# A user's project that builds the files of tests/ in CASES, with whichever compilers it is given.
cmake_minimum_required(VERSION 3.25)
project(platform LANGUAGES CXX)

add_subdirectory(../.. lazuli)
find_package(Catch2 3.3 REQUIRED)

list(TRANSFORM CASES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/../)
if(HOST_ONLY) # As plain C++, the same files hold only their host cases.
  set_source_files_properties(${CASES} PROPERTIES LANGUAGE CXX)
else()
  enable_language(CUDA)
endif()
add_executable(cases ${CASES} ../support/main.cpp)
target_include_directories(cases PRIVATE ..)
target_link_libraries(cases PRIVATE lazuli::compiled ${LIBRARIES} Catch2::Catch2)
