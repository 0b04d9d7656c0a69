find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(date REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Boost REQUIRED)

twinrack_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(twinrack_model STATIC ${sources})
target_link_libraries(twinrack_model
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Boost::headers
  PRIVATE yaml-cpp date::date ZLIB::ZLIB)

# At -O2, GCC leaves the loops over sets of nodes unvectorised.
set_source_files_properties(scheduler/policies/backfill.cpp PROPERTIES COMPILE_OPTIONS -O3)
