# The program that tests/quick runs: the host cases of the folder or the file LAZULI_QUICK.
set(chosen ${sources} ${linalg_sources})
list(FILTER chosen INCLUDE REGEX "/tests/${LAZULI_QUICK}(/|$)")
if(NOT chosen)
  message(FATAL_ERROR "tests/${LAZULI_QUICK} has no cases that run alone; use the test preset")
endif()

add_executable(lazuli_quick_tests ${chosen} support/main.cpp)
set_source_files_properties(${chosen} PROPERTIES LANGUAGE CXX)
target_include_directories(lazuli_quick_tests PRIVATE .)
target_link_libraries(lazuli_quick_tests PRIVATE lazuli::compiled lazuli::dlpack lazuli::linalg lazuli::fft lazuli::sparse
                      lazuli_warnings Catch2::Catch2)
target_precompile_headers(lazuli_quick_tests PRIVATE support/spaces.hpp)
if(TARGET lazuli_numpy_cases AND LAZULI_QUICK MATCHES "^(numpy|linalg)")
  add_dependencies(lazuli_quick_tests lazuli_numpy_cases)
endif()
