# Adds every C file under a folder to a target.
function(waypost_add_sources target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    target_sources(${target} PRIVATE ${sources})
endfunction()

# Builds a file into a target, as the bytes `name` and their count `name_length`.
function(waypost_embed target name file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <stddef.h>
const unsigned char ${name}[] = {${bytes}};
const size_t ${name}_length = sizeof ${name};
")
    target_sources(${target} PRIVATE ${source})
endfunction()
