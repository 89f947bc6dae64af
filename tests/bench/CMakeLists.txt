pkg_check_modules(TCOD REQUIRED IMPORTED_TARGET libtcod)

add_executable(bench_grid grid.c subject.c)
target_link_libraries(bench_grid PRIVATE waypost_api PkgConfig::TCOD)
