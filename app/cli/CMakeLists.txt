find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

add_executable(twinrack main.cpp)
twinrack_sources(twinrack ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(twinrack PRIVATE twinrack_simgrid CLI11::CLI11 PkgConfig::libedit)
target_compile_definitions(twinrack PRIVATE TWINRACK_VERSION="${PROJECT_VERSION}")
