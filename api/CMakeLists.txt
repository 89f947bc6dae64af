pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.12)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng>=1.6)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET zlib libzstd libarchive expat yaml-0.1)

# The engine knows no JSON and no HTTP. Its include path is a folder that holds a link to engine/,
# and none of the rest of api/. Headers there that fail to compile hide those of the two libraries.
set(engine_includes ${CMAKE_CURRENT_BINARY_DIR}/engine_includes)
foreach(header jansson.h microhttpd.h)
    file(CONFIGURE OUTPUT ${engine_includes}/${header}
         CONTENT "#error \"api/engine may not include ${header}\"\n")
endforeach()
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/engine ${engine_includes}/engine SYMBOLIC)

add_library(waypost_engine STATIC)
waypost_add_sources(waypost_engine ${CMAKE_CURRENT_SOURCE_DIR}/engine)
target_include_directories(waypost_engine PRIVATE ${engine_includes})
target_link_libraries(waypost_engine PUBLIC waypost_core PRIVATE PkgConfig::ZLIB)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^engine/")
add_library(waypost_api STATIC ${sources})
waypost_embed(waypost_api wp_schemas_json ${CMAKE_CURRENT_SOURCE_DIR}/openapi/schemas.json)
target_include_directories(waypost_api PUBLIC .)
target_link_libraries(waypost_api PUBLIC waypost_engine PkgConfig::JANSSON PRIVATE PkgConfig::PNG
    PkgConfig::FORMATS)
