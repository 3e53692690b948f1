# Defines the targets, for the headers in lazuli_include_dir. The source tree and the installed
# package both run this, so an installation records no path of the machine that made it. They are
# imported targets, which a library that links to them need not export.
include(${CMAKE_CURRENT_LIST_DIR}/dlpack.cmake)

function(lazuli_add_target name)
  add_library(lazuli::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(lazuli::${name} INTERFACE ${ARGN})
endfunction()

# nvcc knows where libcu++ is, but a plain C++ compiler has to be told.
list(GET CUDAToolkit_INCLUDE_DIRS 0 lazuli_cuda_includes)
if(CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13)
  list(APPEND lazuli_cuda_includes ${lazuli_cuda_includes}/cccl)
endif()

if(NOT TARGET lazuli::lazuli)
  set(lazuli_nvcc $<COMPILE_LANG_AND_ID:CUDA,NVIDIA>)
  lazuli_add_target(lazuli CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_definitions(lazuli::lazuli INTERFACE LAZULI_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  target_include_directories(lazuli::lazuli INTERFACE ${lazuli_include_dir})
  target_include_directories(lazuli::lazuli SYSTEM INTERFACE ${lazuli_cuda_includes})
  target_compile_options(lazuli::lazuli INTERFACE $<${lazuli_nvcc}:--extended-lambda>)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # which does not know that nvcc has C++20
    target_compile_options(lazuli::lazuli INTERFACE $<$<COMPILE_LANGUAGE:CXX,CUDA>:-std=c++20>)
  else()
    target_compile_features(lazuli::lazuli INTERFACE cxx_std_20 cuda_std_20)
  endif()
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(lazuli::lazuli INTERFACE OpenMP::OpenMP_CXX)
    # nvcc may use g++ where the rest of the project uses clang.
    string(REPLACE "-fopenmp=libomp" "-fopenmp" lazuli_openmp "${OpenMP_CXX_FLAGS}")
    target_compile_options(lazuli::lazuli INTERFACE $<${lazuli_nvcc}:-Xcompiler=${lazuli_openmp}>)
  endif()

  # It is built only if something links to it.
  add_library(lazuli_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/compiled.cpp)
  target_link_libraries(lazuli_compiled PRIVATE lazuli::lazuli)
  target_compile_definitions(lazuli_compiled PUBLIC LAZULI_COMPILED)
  set_target_properties(lazuli_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  lazuli_add_target(compiled lazuli_compiled lazuli::lazuli)

  # These work on the device whether or not their libraries for the host are found. Using the host
  # without one fails to compile, with a message that says what to install.
  lazuli_add_target(linalg lazuli::lazuli CUDA::cublas $<TARGET_NAME_IF_EXISTS:CUDA::cusolver>)
  find_package(BLAS QUIET)
  find_path(LAZULI_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas)
  if(BLAS_FOUND AND LAZULI_CBLAS_INCLUDE_DIR)
    target_include_directories(lazuli::linalg SYSTEM INTERFACE ${LAZULI_CBLAS_INCLUDE_DIR})
    target_link_libraries(lazuli::linalg INTERFACE ${BLAS_LIBRARIES})
  endif()
  find_package(LAPACK QUIET)
  if(LAPACK_FOUND)
    target_link_libraries(lazuli::linalg INTERFACE ${LAPACK_LIBRARIES})
  else()
    target_compile_definitions(lazuli::linalg INTERFACE LAZULI_NO_LAPACK)
  endif()

  lazuli_add_target(fft lazuli::lazuli CUDA::cufft)
  find_path(LAZULI_KISSFFT_INCLUDE_DIR kissfft/kissfft.hh)
  if(LAZULI_KISSFFT_INCLUDE_DIR)
    target_include_directories(lazuli::fft SYSTEM INTERFACE ${LAZULI_KISSFFT_INCLUDE_DIR})
  endif()
endif()

if(TARGET CUDA::cusparse AND NOT TARGET lazuli::sparse)
  lazuli_add_target(sparse lazuli::lazuli CUDA::cusparse)
endif()

# FFTW is under the GPL, so only a program that names this target gets it.
find_path(LAZULI_FFTW_INCLUDE_DIR fftw3.h)
find_library(LAZULI_FFTW_LIBRARY fftw3)
find_library(LAZULI_FFTWF_LIBRARY fftw3f)
if(LAZULI_FFTW_INCLUDE_DIR AND LAZULI_FFTW_LIBRARY AND LAZULI_FFTWF_LIBRARY AND NOT TARGET lazuli::fftw)
  lazuli_add_target(fftw lazuli::fft ${LAZULI_FFTW_LIBRARY} ${LAZULI_FFTWF_LIBRARY})
  target_include_directories(lazuli::fftw SYSTEM INTERFACE ${LAZULI_FFTW_INCLUDE_DIR})
  target_compile_definitions(lazuli::fftw INTERFACE LAZULI_FFTW)
endif()

lazuli_find_dlpack()
if(LAZULI_DLPACK_INCLUDE_DIR AND NOT TARGET lazuli::dlpack)
  lazuli_add_target(dlpack lazuli::lazuli)
  target_include_directories(lazuli::dlpack SYSTEM INTERFACE ${LAZULI_DLPACK_INCLUDE_DIR})
  lazuli_add_target(python lazuli::dlpack) # nanobind_add_module brings the rest
endif()

find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND AND NOT TARGET lazuli::mpi)
  lazuli_add_target(mpi lazuli::lazuli MPI::MPI_CXX)
endif()
