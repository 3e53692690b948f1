# DLPack's own CMake package gives a wrong version, so the header is asked.
function(lazuli_is_dlpack_1 result folder)
  file(STRINGS ${folder}/dlpack/dlpack.h version REGEX "^#define DLPACK_MAJOR_VERSION 1$")
  if(NOT version)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(lazuli_find_dlpack)
  find_path(LAZULI_DLPACK_INCLUDE_DIR dlpack/dlpack.h VALIDATOR lazuli_is_dlpack_1 ${ARGN})
endfunction()
