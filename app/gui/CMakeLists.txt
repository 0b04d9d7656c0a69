find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Concurrent Svg)

add_library(twinrack_window STATIC)
twinrack_sources(twinrack_window ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(twinrack_window PROPERTIES AUTOMOC ON)
target_compile_definitions(twinrack_window PUBLIC QT_NO_KEYWORDS PRIVATE TWINRACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(twinrack_window PUBLIC twinrack_model Qt6::Widgets PRIVATE Qt6::Charts Qt6::Concurrent Qt6::Svg)

add_executable(twinrack-gui main.cpp)
qt_add_resources(twinrack-gui icon PREFIX / BASE ${PROJECT_SOURCE_DIR}/packaging FILES ${PROJECT_SOURCE_DIR}/packaging/twinrack.svg)
target_link_libraries(twinrack-gui PRIVATE twinrack_window)
