# Not a test: `TWINRACK_TEST_DATA=DIR build/test-bin/twinrack_bench` prints timings.
add_executable(twinrack_bench twinrack_bench.cpp)
add_dependencies(twinrack_bench twinrack)
target_link_libraries(twinrack_bench PRIVATE twinrack_test_support)
set_target_properties(twinrack_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
