pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv>=1.40)

add_executable(waypost)
waypost_add_sources(waypost ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(waypost PRIVATE .)
target_link_libraries(waypost PRIVATE waypost_api PkgConfig::MICROHTTPD PkgConfig::UV)
