if(NOT (TARGET lazuli::mpi AND TARGET lazuli_linalg_tests AND TARGET lazuli_probe))
  lazuli_leave_out("the programs of the releases"
                   "They need what the tests of MPI, of Python, and of matmul and FFT need")
  return()
endif()

set(options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}
            -DPython_EXECUTABLE=${Python_EXECUTABLE} -Dnanobind_DIR=${nanobind_DIR}
            -DMPI_CXX_COMPILER=${MPI_CXX_COMPILER} -DMPI_CXX_SKIP_MPICXX=ON
            -DLAZULI_DLPACK_INCLUDE_DIR=${LAZULI_DLPACK_INCLUDE_DIR})
add_custom_target(freeze USES_TERMINAL COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/freeze HEAD ${options})

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp */*.cu)
list(TRANSFORM programs REPLACE "/.*" "" OUTPUT_VARIABLE releases)
list(REMOVE_DUPLICATES releases)

foreach(release IN LISTS releases)
  set(name "release ${release}")
  set(project ${CMAKE_CURRENT_SOURCE_DIR}/${release})
  set(work ${CMAKE_CURRENT_BINARY_DIR}/${release})
  set(ctest ${CMAKE_CTEST_COMMAND} --test-dir ${work}/build --output-on-failure --no-tests=error)

  add_test(NAME "${name}: its programs build"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build ${project} ${PROJECT_SOURCE_DIR} ${work} ${options})
  set_tests_properties("${name}: its programs build" PROPERTIES FIXTURES_SETUP ${release} COST 1000)

  set(uses "${name}: its programs agree (host)")
  add_test(NAME ${uses} COMMAND ${ctest} --exclude-regex device)
  if(EXISTS ${project}/device.cu)
    lazuli_add_device_test("${name}: its programs agree" ${ctest} --tests-regex device)
    list(APPEND uses "${name}: its programs agree (device)")
    set_tests_properties("${name}: its programs agree (device)" PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  endif()
  if(EXISTS ${project}/stored)
    add_test(NAME "${name}: its files are still written byte for byte"
             COMMAND sh -c [["$0/build/stored" make "$0/stored" && diff -r "$0/stored" "$1"]] ${work} ${project}/stored)
    list(APPEND uses "${name}: its files are still written byte for byte")
  endif()
  set_tests_properties(${uses} PROPERTIES FIXTURES_REQUIRED ${release})
endforeach()
