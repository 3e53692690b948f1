file(GLOB mpi_sources CONFIGURE_DEPENDS *.cpp *.cu)
add_executable(lazuli_mpi_tests ${mpi_sources} ../../support/main.cpp)
target_include_directories(lazuli_mpi_tests PRIVATE ../..)
target_link_libraries(lazuli_mpi_tests PRIVATE lazuli::compiled lazuli::mpi lazuli_warnings Catch2::Catch2)

# Open MPI 4 and 5 have to be told to run as root, as in a container, and on too few cores.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_NUM_THREADS=1
                OMPI_MCA_rmaps_base_oversubscribe=1
                PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
set(spaces host device)
if(LAZULI_SANITIZE)
  set_source_files_properties(${mpi_sources} PROPERTIES LANGUAGE CXX)
  target_compile_options(lazuli_mpi_tests PRIVATE ${sanitizers})
  target_link_options(lazuli_mpi_tests PRIVATE ${sanitizers})
  list(APPEND environment LSAN_OPTIONS=detect_leaks=0) # Open MPI leaks
  set(spaces host)
endif()

function(lazuli_add_mpi_test name)
  add_test(NAME "${name}" COMMAND ${ARGN})
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT "${environment}" RUN_SERIAL ON TIMEOUT 300
                       SKIP_RETURN_CODE 77 LABELS ${space})
endfunction()

set(on_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
foreach(space IN LISTS spaces)
  foreach(ranks 1 2 3 4)
    lazuli_add_mpi_test("MPI on ${ranks} ranks (${space})" ${on_ranks} ${ranks}
                        $<TARGET_FILE:lazuli_mpi_tests> [${space}])
  endforeach()
  if(TARGET lazuli_heat)
    list(JOIN on_ranks " " launcher)
    lazuli_add_mpi_test("heat gives one field on 1 to 4 ranks (${space})"
                        bash ${CMAKE_CURRENT_SOURCE_DIR}/same_field.sh "${launcher}"
                        $<TARGET_FILE:lazuli_heat> ${space})
    foreach(ranks 1 4)
      lazuli_add_mpi_test("heat with a wide halo on ${ranks} ranks gives what one array gives (${space})"
                          ${on_ranks} ${ranks} $<TARGET_FILE:lazuli_heat_wide_halo> ${space})
    endforeach()
  endif()
endforeach()
