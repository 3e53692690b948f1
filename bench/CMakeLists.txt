set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
lazuli_find_dependency(benchmark VERSION 1.7 CONDA benchmark=1.8.4
                       GIT https://github.com/google/benchmark.git TAG v1.8.4)

set(rows headline.cu layouts.cu stencils.cu black_scholes.cu reductions.cu rows.cu sweep.cu indexing.cu
         monte_carlo.cu copies.cu libraries.cu applications.cu signals.cu
         everyday/stencils.cu everyday/short_axes.cu everyday/rearranged.cu
         everyday/reductions.cu everyday/algorithms.cu programs/programs.cu
         fields/earth.cu fields/molecules.cu fields/media.cu fields/statistics.cu fields/layers.cu
         fields/physics.cu fields/data.cu)
lazuli_join_sources(rows)
# The host's time in launch.cu is that of a file of usual size, in which more is inlined.
add_executable(lazuli_bench ${rows} launch.cu)
target_link_libraries(lazuli_bench PRIVATE lazuli::compiled lazuli::linalg lazuli::fft lazuli_warnings benchmark::benchmark_main)

add_executable(lazuli_bench_solvers solvers.cu)
target_link_libraries(lazuli_bench_solvers PRIVATE lazuli::compiled lazuli::linalg lazuli::sparse lazuli_warnings benchmark::benchmark_main)

add_executable(lazuli_bench_host_fft host_fft.cpp)
target_link_libraries(lazuli_bench_host_fft PRIVATE lazuli::compiled lazuli::fft $<TARGET_NAME_IF_EXISTS:lazuli::fftw>
                      lazuli_warnings benchmark::benchmark_main)

if(TARGET lazuli::mpi)
  add_executable(lazuli_bench_halo halo.cu)
  target_link_libraries(lazuli_bench_halo PRIVATE lazuli::compiled lazuli::mpi lazuli_warnings)
endif()

add_executable(lazuli_cliffs cliffs/main.cu cliffs/elementwise.cu cliffs/sums.cu)
target_link_libraries(lazuli_cliffs PRIVATE lazuli::compiled lazuli_warnings benchmark::benchmark)

add_executable(lazuli_first_use first_use.cpp)
target_link_libraries(lazuli_first_use PRIVATE lazuli::compiled lazuli_warnings benchmark::benchmark)

add_executable(lazuli_soak soak.cu)
target_link_libraries(lazuli_soak PRIVATE lazuli::compiled lazuli_warnings)

find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  add_executable(lazuli_bench_host host.cpp)
  target_link_libraries(lazuli_bench_host PRIVATE lazuli::compiled lazuli_warnings Eigen3::Eigen benchmark::benchmark)
else()
  message(STATUS "Eigen was not found: the benchmarks of the host are left out")
endif()

find_package(Python 3.10 QUIET COMPONENTS Interpreter)
add_custom_target(ladder
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/ladder/run.py ${CMAKE_CURRENT_BINARY_DIR} ladder
  DEPENDS lazuli_bench lazuli_first_use WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)
