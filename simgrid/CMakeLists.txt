find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid)

# Loaded at run time. It takes the model's functions from the program that loads it.
add_library(twinrack_engine MODULE)
twinrack_sources(twinrack_engine ${CMAKE_CURRENT_SOURCE_DIR}/engine)
target_link_libraries(twinrack_engine PRIVATE PkgConfig::SimGrid fmt::fmt)
set_target_properties(twinrack_engine PROPERTIES
  PREFIX "" OUTPUT_NAME engine LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/twinrack CXX_VISIBILITY_PRESET hidden)

add_library(twinrack_simgrid STATIC simulation.cpp simulation.hpp)
target_link_libraries(twinrack_simgrid PUBLIC twinrack_model PRIVATE ${CMAKE_DL_LIBS})
target_link_options(twinrack_simgrid INTERFACE -rdynamic)
add_dependencies(twinrack_simgrid twinrack_engine)

pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
target_link_libraries(twinrack_simgrid PRIVATE PkgConfig::hwloc)
add_subdirectory(kernels)
twinrack_sources(twinrack_simgrid ${CMAKE_CURRENT_SOURCE_DIR}/launch)
# Boost.Process is slow to compile, and seldom needs to be.
set_source_files_properties(launch/process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(twinrack_simgrid twinrack_kernel)

add_subdirectory(smpi)
add_dependencies(twinrack_simgrid twinrack_smpi_kernel)

add_subdirectory(gpu_probe)
if(TARGET twinrack_gpu_probe)
  add_dependencies(twinrack_simgrid twinrack_gpu_probe)
endif()
