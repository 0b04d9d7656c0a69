# The kernels as smpirun loads them. They have no globals, so all ranks share one copy.
add_library(twinrack_smpi_kernel MODULE ${TWINRACK_KERNEL_SOURCES} smpi_hooks.cpp smpi_collectives.cpp
            ${PROJECT_SOURCE_DIR}/model/cluster/hardware.cpp)
pkg_get_variable(simgrid_headers simgrid includedir)
target_include_directories(twinrack_smpi_kernel SYSTEM PRIVATE ${simgrid_headers}/smpi)
# A rank's threads are modelled, so only OpenMP's vector pragmas count.
target_compile_options(twinrack_smpi_kernel PRIVATE -fopenmp-simd -Wno-unknown-pragmas)
target_link_libraries(twinrack_smpi_kernel PRIVATE PkgConfig::SimGrid PkgConfig::OpenBLAS)
# SimGrid's program loads it and switches stacks, which AddressSanitizer cannot follow. It checks the native build.
target_compile_options(twinrack_smpi_kernel PRIVATE -fno-sanitize=address)
target_link_options(twinrack_smpi_kernel PRIVATE -fno-sanitize=address)
# So that the kernels call our collectives, although SimGrid's are loaded first.
target_link_options(twinrack_smpi_kernel PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(twinrack_smpi_kernel PROPERTIES
  PREFIX "" OUTPUT_NAME kernel-smpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/twinrack
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# With entries of their own in compile_commands.json, clang-tidy finds SMPI's headers for them.
set_source_files_properties(smpi_hooks.cpp smpi_collectives.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
