pkg_check_modules(GEOS REQUIRED IMPORTED_TARGET geos>=3.10)

add_library(waypost_core STATIC)
waypost_add_sources(waypost_core ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(waypost_core PUBLIC .)
target_link_libraries(waypost_core PUBLIC m PRIVATE PkgConfig::GEOS)
