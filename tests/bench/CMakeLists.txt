# Not a test: `TWINRACK_TEST_DATA=DIR build/test-bin/twinrack_bench` prints timings.
add_executable(twinrack_bench twinrack_bench.cpp)
add_dependencies(twinrack_bench twinrack)
target_link_libraries(twinrack_bench PRIVATE twinrack_test_support)
set_target_properties(twinrack_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

add_executable(sweep_bench sweep_bench.cpp)
add_dependencies(sweep_bench twinrack)
target_link_libraries(sweep_bench PRIVATE twinrack_test_support)
set_target_properties(sweep_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

# Built only when asked for, as it runs only on the processor that built it.
find_package(OpenMP REQUIRED)
add_executable(kernel_bench EXCLUDE_FROM_ALL kernel_bench.cpp)
target_compile_options(kernel_bench PRIVATE -O3 -march=native -ffp-contract=fast)
target_link_libraries(kernel_bench PRIVATE twinrack_simgrid OpenMP::OpenMP_CXX PkgConfig::OpenBLAS)
set_target_properties(kernel_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

add_executable(diagnosis_bench EXCLUDE_FROM_ALL diagnosis_bench.cpp)
target_link_libraries(diagnosis_bench PRIVATE twinrack_test_support)
set_target_properties(diagnosis_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

if(TWINRACK_GUI)
  add_executable(window_bench EXCLUDE_FROM_ALL window_bench.cpp)
  add_dependencies(window_bench twinrack twinrack-gui)
  target_link_libraries(window_bench PRIVATE twinrack_test_support twinrack_window)
  set_target_properties(window_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

  add_executable(scale_bench EXCLUDE_FROM_ALL scale_bench.cpp)
  add_dependencies(scale_bench twinrack twinrack-gui)
  target_link_libraries(scale_bench PRIVATE twinrack_test_support)
  set_target_properties(scale_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
endif()

add_executable(shell_bench EXCLUDE_FROM_ALL shell_bench.cpp)
add_dependencies(shell_bench twinrack)
target_link_libraries(shell_bench PRIVATE twinrack_model)
set_target_properties(shell_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

add_executable(sacct_bench EXCLUDE_FROM_ALL sacct_bench.cpp)
add_dependencies(sacct_bench twinrack)
target_link_libraries(sacct_bench PRIVATE twinrack_model)
set_target_properties(sacct_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
