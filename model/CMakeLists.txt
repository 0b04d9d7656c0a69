find_package(yaml-cpp REQUIRED)
find_package(date REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED re2)

add_library(twinrack_model STATIC)
twinrack_sources(twinrack_model ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(twinrack_model
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Boost::headers
  PRIVATE yaml-cpp date::date ZLIB::ZLIB)
# Not its compiler flags, which name an older standard.
target_link_libraries(twinrack_model PRIVATE ${re2_LINK_LIBRARIES})

# The scheduler's folders call each other for every job, so they are compiled as one.
file(GLOB_RECURSE scheduler CONFIGURE_DEPENDS scheduler/*.cpp run/*.cpp)
set_source_files_properties(${scheduler} PROPERTIES UNITY_GROUP scheduler)
# At -O2, GCC leaves the loops over sets of nodes unvectorised.
target_compile_options(twinrack_model PRIVATE -ftree-vectorize)
