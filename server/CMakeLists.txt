pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv>=1.40)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.31)
pkg_check_modules(POSTGRES REQUIRED IMPORTED_TARGET libpq>=14)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib>=1.2.9)
find_package(Threads REQUIRED)

# The stores are a library so that they can be tested without the daemon.
add_library(waypost_store STATIC log.c)
waypost_add_sources(waypost_store ${CMAKE_CURRENT_SOURCE_DIR}/store)
target_include_directories(waypost_store PUBLIC .)
target_link_libraries(waypost_store PUBLIC waypost_api PkgConfig::UV PkgConfig::SQLITE
                                           PkgConfig::POSTGRES PkgConfig::ZLIB Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS *.c http/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/log.c)
add_executable(waypost ${sources})
waypost_embed_site(waypost wp_viewer_files viewer.h ${CMAKE_CURRENT_SOURCE_DIR}/viewer)
target_link_libraries(waypost PRIVATE waypost_store PkgConfig::MICROHTTPD)
