# The targets for <lazuli/linalg.hpp> and <lazuli/fft.hpp>. Each works on the device whether or not
# its library for the host is found.
add_library(lazuli_linalg INTERFACE)
add_library(lazuli::linalg ALIAS lazuli_linalg)
target_link_libraries(lazuli_linalg INTERFACE lazuli::lazuli CUDA::cublas)
find_package(BLAS QUIET)
find_path(LAZULI_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas)
if(BLAS_FOUND AND LAZULI_CBLAS_INCLUDE_DIR)
  target_include_directories(lazuli_linalg SYSTEM INTERFACE ${LAZULI_CBLAS_INCLUDE_DIR})
  target_link_libraries(lazuli_linalg INTERFACE ${BLAS_LIBRARIES})
endif()

add_library(lazuli_fft INTERFACE)
add_library(lazuli::fft ALIAS lazuli_fft)
target_link_libraries(lazuli_fft INTERFACE lazuli::lazuli CUDA::cufft)
find_path(LAZULI_KISSFFT_INCLUDE_DIR kissfft/kissfft.hh)
if(LAZULI_KISSFFT_INCLUDE_DIR)
  target_include_directories(lazuli_fft SYSTEM INTERFACE ${LAZULI_KISSFFT_INCLUDE_DIR})
endif()
