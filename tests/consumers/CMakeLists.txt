foreach(way installed archive subdirectory fetched mixed)
  add_test(NAME "a consumer project: ${way}"
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${way} ${PROJECT_SOURCE_DIR})
  set_tests_properties("a consumer project: ${way}" PROPERTIES
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CUDACXX=${CMAKE_CUDA_COMPILER}")
endforeach()
