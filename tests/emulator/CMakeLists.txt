# A mock of CUDA that runs generated kernels on the host, so that they are tested without a GPU.
set(checks -fsanitize=address,alignment -fno-sanitize-recover=all)
string(JOIN " " command ${CMAKE_CXX_COMPILER} -std=c++20 -w -shared -fPIC -fno-strict-aliasing ${checks}
            -include '${CMAKE_CURRENT_SOURCE_DIR}/built_ins.hpp')

add_library(lazuli_emulator OBJECT block.cpp compiler.cpp kernel.cpp runtime.cpp)
target_include_directories(lazuli_emulator PRIVATE ..)
target_compile_definitions(lazuli_emulator PRIVATE "LAZULI_EMULATOR_COMMAND=\"${command}\"")
target_link_libraries(lazuli_emulator PRIVATE lazuli::lazuli lazuli_warnings)

# The mock's functions come first, and so take the place of those in the real runtime.
target_link_options(lazuli_emulator INTERFACE ${checks} LINKER:--allow-multiple-definition,--wrap=dlsym
                    LINKER:--export-dynamic-symbol=__asan_default_options)

# Runs those of a library's cases that are tagged [generated].
function(lazuli_emulate cases)
  add_executable(${cases}_emulated)
  target_link_libraries(${cases}_emulated PRIVATE ${cases} lazuli_emulator)
  set_target_properties(${cases}_emulated PROPERTIES LINKER_LANGUAGE CXX)
  catch_discover_tests(${cases}_emulated TEST_SPEC "[generated]" TEST_PREFIX "emulated: "
                       PROPERTIES ${numpy_environment})
endfunction()

lazuli_emulate(lazuli_cases)

# Between them, these put every element-wise function through NVRTC.
if(TARGET lazuli_numpy_cases)
  foreach(cases "*functions agree with NumPy*" "*math agrees with NumPy*" "*arithmetic agrees with NumPy*"
                "random numbers agree*")
    add_test(NAME "emulated: ${cases}" COMMAND lazuli_cases_emulated "${cases}[device]")
    set_tests_properties("emulated: ${cases}" PROPERTIES ${numpy_environment})
  endforeach()
endif()
