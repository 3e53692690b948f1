set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
lazuli_find_dependency(benchmark VERSION 1.7 CONDA benchmark=1.8.4
                       GIT https://github.com/google/benchmark.git TAG v1.8.4)

add_executable(lazuli_bench headline.cu layouts.cu stencils.cu black_scholes.cu
               reductions.cu rows.cu sweep.cu indexing.cu monte_carlo.cu
               copies.cu launch.cu libraries.cu host.cpp)
target_link_libraries(lazuli_bench PRIVATE lazuli::linalg lazuli::fft lazuli_warnings benchmark::benchmark)

if(TARGET lazuli::mpi)
  add_executable(lazuli_bench_halo halo.cu)
  target_link_libraries(lazuli_bench_halo PRIVATE lazuli::mpi lazuli_warnings)
endif()
