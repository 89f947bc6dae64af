/* Shells: sets of faces that hang together by their edges. A closed one is a solid if its faces
 * look out, and a room if they look in. */
#pragma once

#include "level/soup.h"

typedef struct wp_shell {
    wp_volume extent;
    bool is_closed;
    /* The height of its highest open edge that has no cap, or -INFINITY. Above that height it has
     * an inside. */
    double rim;
    double volume;    /* if it is closed; negative if its faces look in */
    double plan_area; /* of the faces that look up, less that of those that look down */
} wp_shell;

/* A triangle that stands in for a missing, level bottom, so a block without one is solid too. */
typedef struct wp_shell_cap {
    uint32_t vertices[3];
    uint32_t shell;
} wp_shell_cap;

/* A zeroed one is empty. */
typedef struct wp_shells {
    WP_ARRAY(wp_shell) items;
    WP_ARRAY(wp_shell_cap) caps;
    uint32_t *of_face; /* for the model's own faces */
    size_t face_count;
    bool has_forks; /* some edge has more than two faces */
} wp_shells;

/* How to take an edge with more than two faces. Cubes that stand side by side are closed only if
 * it joins them, and a cube with a fence on its edge only if it does not. */
typedef enum wp_shell_rule {
    WP_FORKS_JOIN,
    WP_FORKS_PART,
} wp_shell_rule;

/* Free the shells even after a failure. */
wp_status wp_shells_find(wp_shells *shells, const wp_soup *soup, wp_shell_rule rule);

void wp_shells_free(wp_shells *shells);
