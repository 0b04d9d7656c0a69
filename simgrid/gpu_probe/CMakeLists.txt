# Builds on its own, with no Qt or SimGrid: cmake -S simgrid/gpu_probe -B probe && cmake --build probe
cmake_minimum_required(VERSION 3.18)
project(twinrack_gpu_probe LANGUAGES NONE)

# nvcc is called directly, so that a toolkit which rejects this machine's C++ compiler cannot stop the configuration.
find_program(TWINRACK_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT TWINRACK_NVCC)
  if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    message(FATAL_ERROR "nvcc was not found: put it on the PATH, or give -DTWINRACK_NVCC=FILE")
  endif()
  return()
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(folder ${CMAKE_BINARY_DIR})
  set(on_failure)
else()
  set(folder ${CMAKE_BINARY_DIR}/lib/twinrack)
  set(on_failure || ${CMAKE_COMMAND} -E echo "The GPU probe is left out: twinrack works without it")
endif()
file(MAKE_DIRECTORY ${folder})

# nvcc's default includes portable code, which the driver compiles for any later GPU.
add_custom_command(OUTPUT ${folder}/gpu-probe
  COMMAND ${TWINRACK_NVCC} -std=c++17 -O2 ${PROJECT_SOURCE_DIR}/gpu_probe.cu -lcublas -o ${folder}/gpu-probe ${on_failure}
  DEPENDS gpu_probe.cu
  COMMENT "Building the GPU probe")
add_custom_target(twinrack_gpu_probe ALL DEPENDS ${folder}/gpu-probe)
