find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid)

twinrack_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(twinrack_simgrid STATIC ${sources})
target_link_libraries(twinrack_simgrid PUBLIC twinrack_model PRIVATE PkgConfig::SimGrid)
