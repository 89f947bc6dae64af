cmake_minimum_required(VERSION 3.18)
project(waypost VERSION 1.0.0 LANGUAGES C)

option(WAYPOST_TESTS "Build the tests" OFF)
option(WAYPOST_BENCH "Build the benchmarks" OFF)
option(WAYPOST_COVERAGE "Count the lines that run, for gcov" OFF)
option(WAYPOST_WERROR "Treat warnings as errors" OFF)
set(WAYPOST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE WP_VERSION="${PROJECT_VERSION}"
                        WP_CHECKS=$<BOOL:${WAYPOST_TESTS}>)
add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    # Tables leave out the members that are zero, and messages are cut to fit on purpose.
    -Wno-missing-field-initializers $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    # A fused multiply-add rounds differently, and paths must be the same on every machine.
    -ffp-contract=off
    -fno-math-errno
    # Packing pairs of coordinates into vectors stalls the searches on their own stores.
    -fno-tree-slp-vectorize
    -fstack-protector-strong)
if(WAYPOST_WERROR)
    add_compile_options(-Werror)
endif()
if(WAYPOST_SANITIZE)
    add_compile_options(-fsanitize=${WAYPOST_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WAYPOST_SANITIZE})
endif()
if(WAYPOST_COVERAGE)
    # Threads lose counts unless those are atomic, which the core's inner loops cannot afford.
    set(is_core "$<IN_LIST:$<TARGET_PROPERTY:NAME>,waypost_core;test_core>")
    add_compile_options(--coverage -Og "$<$<NOT:${is_core}>:-fprofile-update=atomic>")
    add_link_options(--coverage)
endif()

find_package(PkgConfig REQUIRED)
include(cmake/sources.cmake)

# Each room sees only its own headers and those of the rooms below: server -> api -> core.
add_subdirectory(core)
add_subdirectory(api)
add_subdirectory(server)
add_subdirectory(packaging)
if(WAYPOST_TESTS OR WAYPOST_BENCH)
    enable_language(CXX) # for Recast and Detour, which the tests and benchmarks compare with
    enable_testing()
    add_subdirectory(tests)
endif()
