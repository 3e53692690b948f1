# For the project's own programs; users of lazuli::lazuli inherit none of it.
add_library(lazuli_warnings INTERFACE)
set(warnings -Wall -Wextra -Wshadow -Wconversion)
list(JOIN warnings "," through_nvcc)
target_compile_options(lazuli_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${through_nvcc}>")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  # Catch2's macros use __COUNTER__.
  target_compile_options(lazuli_warnings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-c2y-extensions>)
endif()

target_link_libraries(lazuli_compiled PRIVATE lazuli_warnings)

# To users the headers are system headers, but here their warnings count.
set_target_properties(lazuli::lazuli PROPERTIES SYSTEM OFF)
