set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)

# A build of the kernels adds its own definitions of the hooks in kernel.hpp to these.
set(sources main triad matmul jacobi cg sort montecarlo pingpong allreduce checkpoint)
list(TRANSFORM sources REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.cpp")
set(TWINRACK_KERNEL_SOURCES ${sources} PARENT_SCOPE)

add_executable(twinrack_kernel ${sources} native_hooks.cpp)
target_link_libraries(twinrack_kernel PRIVATE MPI::MPI_CXX OpenMP::OpenMP_CXX PkgConfig::OpenBLAS PkgConfig::hwloc)
set_target_properties(twinrack_kernel PROPERTIES
  OUTPUT_NAME kernel RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/twinrack UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Its entry in compile_commands.json shows clang-tidy where MPI's headers are, for the whole folder.
set_source_files_properties(native_hooks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
