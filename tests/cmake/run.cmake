# cmake -DBUILD=<folder> -P run.cmake: runs the tests on every core, and ends by naming what did not
# run. With CI set in the environment that is a failure, unless the cause is that there is no GPU.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND nproc OUTPUT_VARIABLE cores OUTPUT_STRIP_TRAILING_WHITESPACE)
set(ENV{LAZULI_CACHE} ${BUILD}/kernels)
set(ctest ${CMAKE_CTEST_COMMAND} --test-dir ${BUILD})
execute_process(COMMAND ${ctest} --parallel ${cores} --output-on-failure --no-tests=error
                RESULT_VARIABLE failed OUTPUT_VARIABLE log ECHO_OUTPUT_VARIABLE)
execute_process(COMMAND ${ctest} --show-only --label-regex device OUTPUT_VARIABLE device_tests)

file(STRINGS ${BUILD}/left_out.txt left_out)
string(REPLACE ";" "," log "${log}")
string(REGEX MATCHALL "[0-9]+ - [^\n]* \\((Skipped|Disabled)\\)" not_run "${log}")
foreach(line IN LISTS not_run)
  string(REGEX MATCH "^[0-9]+" number "${line}")
  if(device_tests MATCHES "#${number}:")
    list(APPEND on_device ${number})
  else()
    list(APPEND skipped "${line}")
  endif()
endforeach()

foreach(suite IN LISTS left_out)
  message(NOTICE "Not run: ${suite}")
endforeach()
if(skipped)
  list(JOIN skipped "\n  " names)
  message(NOTICE "Not run, because they were skipped:\n  ${names}")
endif()
if(on_device)
  list(LENGTH on_device count)
  message(NOTICE "Not run: ${count} device tests. They need an NVIDIA GPU and its driver, and those "
                 "of Python also: pip install torch cupy-cuda13x 'jax[cuda13]' 'numba-cuda[cu13]'")
endif()

if(failed)
  message(FATAL_ERROR "Some tests failed.")
elseif((left_out OR skipped) AND "$ENV{CI}")
  message(FATAL_ERROR "CI must run every suite that needs no GPU.")
elseif(NOT left_out AND NOT skipped AND NOT on_device)
  message(NOTICE "Every suite ran.")
endif()
