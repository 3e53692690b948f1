# Finds the CUDA Toolkit, which is needed even where there is no GPU.
find_package(CUDAToolkit 12.4 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(FATAL_ERROR " Lazuli needs the CUDA Toolkit 12.4 or later: install it from https://developer.nvidia.com/cuda-downloads, or point CUDAToolkit_ROOT at it.")
endif()

# Compiles for the GPU that is present. Without one, for the oldest that the toolkit supports, whose
# code a driver can translate for any later one.
macro(lazuli_enable_cuda)
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES 75)
    else()
      set(CMAKE_CUDA_ARCHITECTURES native)
    endif()
  endif()
  enable_language(CUDA)
endmacro()
