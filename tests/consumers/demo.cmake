# The demo, header-only and with lazuli::compiled. check.sh asks for the second once it has seen that
# the first does not build the library.
add_executable(demo ../demo.cu)
target_link_libraries(demo PRIVATE lazuli::lazuli)
add_executable(demo_compiled EXCLUDE_FROM_ALL ../demo.cu)
target_link_libraries(demo_compiled PRIVATE lazuli::compiled)

enable_testing()
add_test(demo demo)
