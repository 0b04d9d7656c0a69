find_package(CLI11 REQUIRED)

twinrack_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(twinrack ${sources})
target_link_libraries(twinrack PRIVATE twinrack_simgrid CLI11::CLI11)
target_compile_definitions(twinrack PRIVATE TWINRACK_VERSION="${PROJECT_VERSION}")
