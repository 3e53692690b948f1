add_executable(lazuli_demo demo.cu)
target_link_libraries(lazuli_demo PRIVATE lazuli::lazuli lazuli_warnings)
add_custom_target(run_demo COMMAND lazuli_demo WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)
