# Every build compiles these, so that they are linted and replayed. Only the `fuzz` preset links them with libFuzzer.
add_library(twinrack_fuzz_targets STATIC libfuzzer.cpp stage.cpp targets.cpp)
target_link_libraries(twinrack_fuzz_targets PUBLIC twinrack_model)

if(TWINRACK_FUZZ)
  add_executable(twinrack_fuzz libfuzzer.cpp)
  target_link_libraries(twinrack_fuzz PRIVATE twinrack_fuzz_targets)
  target_link_options(twinrack_fuzz PRIVATE -fsanitize=fuzzer)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  file(CREATE_LINK twinrack_fuzz ${PROJECT_BINARY_DIR}/bin/twinrack SYMBOLIC)
endif()
