# cmake -DCOMPILE=<command as a list> -DEXPECTED=<text> -P expect.cmake
unset(ENV{NVCC_APPEND_FLAGS}) # which could skip the step that finds the error
execute_process(COMMAND ${COMPILE} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
string(REGEX MATCH "error:[^\n]*" first_error "${log}")
string(FIND "${first_error}" "${EXPECTED}" position)
if(status EQUAL 0 OR position EQUAL -1)
  message(FATAL_ERROR "expected a first error with '${EXPECTED}', but got:\n${log}")
endif()
