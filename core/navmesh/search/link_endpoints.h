/* The endpoints of a map's off-mesh links, listed by the polygons that hold them. */
#pragma once

#include "base/containers/sort.h"
#include "navmesh/query/polygons.h"
#include "search/links/offmesh_links.h"

/* Everything that it points to is in an arena. */
typedef struct wp_link_endpoints {
    const wp_location *ends;
    uint32_t count;
    wp_polygon_list *incident; /* of each end */
    wp_keyed_list by_polygon;  /* the items are ends */
} wp_link_endpoints;

/* `links` may be NULL. */
wp_status wp_link_endpoints_create(wp_link_endpoints *endpoints, const wp_navmesh *mesh,
                                   const wp_offmesh_links *links, wp_arena *arena);
