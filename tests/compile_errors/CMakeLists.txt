set(source ${CMAKE_CURRENT_SOURCE_DIR}/cases.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
list(TRANSFORM lazuli_cuda_includes PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
set(common -std=c++20 -I${PROJECT_SOURCE_DIR}/include)

# The library is parsed once for all the cases of the C++ compiler.
set(library ${CMAKE_CURRENT_BINARY_DIR}/library.hpp)
file(CONFIGURE OUTPUT ${library} CONTENT "#include <lazuli/lazuli.hpp>\n#include <lazuli/linalg.hpp>\n")
add_custom_command(OUTPUT ${library}.gch DEPFILE library.d COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_CXX_COMPILER} ${cuda_includes} ${common} -MD -MF library.d -x c++-header ${library} -o ${library}.gch)
add_custom_target(lazuli_compile_errors ALL DEPENDS ${library}.gch)

file(STRINGS ${source} cases REGEX "^#.*defined")
foreach(line IN LISTS cases)
  string(REGEX MATCH "defined\\(([A-Z0-9_]+)\\) +// : (.*)" _ "${line}")
  set(name ${CMAKE_MATCH_1})
  set(expected "${CMAKE_MATCH_2}")
  if(name MATCHES "^DEVICE_")
    set(compile ${CMAKE_CUDA_COMPILER} --extended-lambda -arch=sm_75 -ptx -o ${name}.ptx)
  else()
    set(compile ${CMAKE_CXX_COMPILER} ${cuda_includes} -include ${library} -fsyntax-only -x c++)
  endif()
  add_test(NAME "does not compile: ${name}"
           COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${compile};${common};-D${name};${source}"
                   "-DEXPECTED=${expected}" -P ${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake)
endforeach()
