cmake_minimum_required(VERSION 3.25)
project(twinrack VERSION 0.1.0 LANGUAGES CXX)

option(TWINRACK_GUI "Build twinrack-gui" ON)
option(TWINRACK_FUZZ "Build only the model and its fuzzer" OFF)
include(CTest)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# No fused multiply-add: a run gives the same bytes on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# Sets of nodes are counted all day. Every x86-64 processor since 2008 has the instruction.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-mpopcnt)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# Every source file below FOLDER, headers included so that Qt's moc sees them. The files of one folder are compiled as
# one: that takes a third of the time, and inlines across them. So names in their unnamed namespaces must differ.
function(twinrack_sources target folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  target_sources(${target} PRIVATE ${files})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(file IN LISTS files)
    get_filename_component(parent ${file} DIRECTORY)
    get_filename_component(group ${parent} NAME)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Programs look for bundled files in ../share/twinrack, as they would when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/twinrack)
foreach(folder platforms scenes)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/twinrack/${folder} SYMBOLIC)
endforeach()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost REQUIRED)

add_subdirectory(model)
if(TWINRACK_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()
add_subdirectory(simgrid)
add_subdirectory(app/cli)
if(TWINRACK_GUI)
  add_subdirectory(app/gui)
endif()
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
