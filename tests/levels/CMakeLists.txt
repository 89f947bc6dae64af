find_path(DETOUR_INCLUDE DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)

add_library(detour_set STATIC detour_set.cpp recast.cpp baked_set.c)
target_include_directories(detour_set PUBLIC .)
target_include_directories(detour_set SYSTEM PRIVATE ${DETOUR_INCLUDE})
target_link_libraries(detour_set PUBLIC waypost_core PRIVATE ${DETOUR_LIBRARY} ${RECAST_LIBRARY})

add_executable(level_peer peer.c)
target_link_libraries(level_peer PRIVATE detour_set waypost_api)
