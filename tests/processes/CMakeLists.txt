# Cases that change or need a whole process: its environment, its signals, its CUDA state, its end.
# CTest runs each in one of its own.
function(lazuli_add_process_tests name sources)
  add_library(${name}_cases OBJECT ${sources} ../support/main.cpp)
  target_include_directories(${name}_cases PRIVATE ..)
  target_link_libraries(${name}_cases PUBLIC ${ARGN} lazuli_warnings Catch2::Catch2)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}_cases)
  catch_discover_tests(${name} TEST_SPEC "~[device]" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
  catch_discover_tests(${name} TEST_SPEC "[device]"
                       PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120 LABELS device RESOURCE_LOCK gpu)
endfunction()

lazuli_add_process_tests(lazuli_stale_tests stale.cu lazuli::compiled)
lazuli_add_process_tests(lazuli_host_process_tests host_process.cpp lazuli::compiled)
target_compile_options(lazuli_host_process_tests_cases PRIVATE -O2)

lazuli_add_process_tests(lazuli_kernel_tests "kernel_cache.cpp;kernel_choice.cu;lazy_failure.cpp" lazuli::compiled)
target_link_options(lazuli_kernel_tests_cases INTERFACE LINKER:--wrap=dlopen,--wrap=cudaLaunchKernelExC)
lazuli_emulate(lazuli_kernel_tests_cases)

# It is its own CUDA runtime, and links to no other.
lazuli_add_process_tests(lazuli_two_device_tests two_devices.cpp)
target_include_directories(lazuli_two_device_tests_cases PRIVATE ${lazuli_include_dir})
target_include_directories(lazuli_two_device_tests_cases SYSTEM PRIVATE ${lazuli_cuda_includes})
target_compile_features(lazuli_two_device_tests_cases PRIVATE cxx_std_20)

if(TARGET lazuli_linalg_tests)
  lazuli_add_process_tests(lazuli_cuda_state_tests cuda_state.cu lazuli::compiled lazuli::dlpack lazuli::linalg lazuli::fft)
  add_executable(lazuli_at_exit at_exit.cu)
  target_link_libraries(lazuli_at_exit PRIVATE lazuli::compiled lazuli::linalg lazuli::fft lazuli_warnings)
  add_test(NAME "matmul and FFT in static destructors (host)" COMMAND lazuli_at_exit host)
  lazuli_add_device_test("matmul and FFT in static destructors" lazuli_at_exit device)
endif()

# The library of g++ 12 has no <format>, so there clang's stands in.
include(CheckIncludeFileCXX)
check_include_file_cxx(format LAZULI_HAS_FORMAT -std=c++20)
find_program(LAZULI_CLANG NAMES clang++-22 clang++)
if(LAZULI_HAS_FORMAT)
  set(compile ${CMAKE_CXX_COMPILER})
elseif(LAZULI_CLANG)
  set(compile ${LAZULI_CLANG} -stdlib=libc++)
  execute_process(COMMAND ${compile} -std=c++20 -x c++ -include format -E /dev/null
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
endif()
if(NOT compile OR failed)
  lazuli_leave_out("the test of std::format" "It needs g++ 13, or: apt-get install clang-22 libc++-22-dev")
  return()
endif()
list(TRANSFORM lazuli_cuda_includes PREPEND -isystem OUTPUT_VARIABLE cuda_includes)
add_custom_command(OUTPUT lazuli_format DEPENDS format.cpp DEPFILE format.d COMMAND_EXPAND_LISTS
  COMMAND ${compile} -std=c++20 -Wall -Wextra -Werror -I${lazuli_include_dir} ${cuda_includes} -MD -MF format.d
          ${CMAKE_CURRENT_SOURCE_DIR}/format.cpp $<TARGET_FILE:CUDA::cudart_static> -ldl -lrt -o lazuli_format)
add_custom_target(lazuli_format_test ALL DEPENDS lazuli_format)
add_test(NAME "std::format writes arrays and shapes" COMMAND ${CMAKE_CURRENT_BINARY_DIR}/lazuli_format)
