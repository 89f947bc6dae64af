#include "search/path.h"

#include <math.h>

wp_path_options wp_default_path_options(void)
{
    return (wp_path_options){
        .movement = {.diagonal = WP_DIAGONAL_NO_CORNERS, .diagonal_cost = WP_SQRT2},
        .algorithm = WP_ALGORITHM_AUTO,
        .heuristic = WP_HEURISTIC_TIGHTEST,
        .weight = 1,
        .direction = WP_FORWARD,
        .max_cost = INFINITY,
        .max_expansions = UINT64_MAX,
        .walk = {.max_steps = WP_DEFAULT_MAX_STEPS,
                 .escape = WP_DEFAULT_ESCAPE,
                 .attraction = WP_DEFAULT_ATTRACTION,
                 .rejection = WP_DEFAULT_REJECTION,
                 .tilt = WP_DEFAULT_TILT,
                 .step = WP_DEFAULT_STEP},
    };
}

void wp_path_clear(wp_path *path, wp_detail detail)
{
    path->detail = detail;
    path->points.count = path->links.count = 0;
    path->length = path->cost = 0;
}

wp_status wp_path_append(wp_path *path, const wp_path *piece)
{
    WP_TRY_ALLOC(WP_RESERVE(&path->points, piece->points.count) &&
                 (piece->links.count == 0 || WP_RESERVE(&path->links, piece->links.count)));
    bool ends_in_link =
        path->links.count > 0 && WP_LAST(&path->links).point + 1 == path->points.count;
    if (path->points.count > 0 && piece->points.count > 0 && !ends_in_link) {
        path->points.count--; /* the piece repeats this point */
    }
    for (size_t i = 0; i < piece->links.count; i++) {
        wp_link_taken link = piece->links.items[i];
        path->links.items[path->links.count++] =
            (wp_link_taken){link.id, link.point + path->points.count};
    }
    for (size_t i = 0; i < piece->points.count; i++) {
        path->points.items[path->points.count++] = piece->points.items[i];
    }
    path->length += piece->length;
    path->cost += piece->cost;
    return WP_OK;
}

wp_status wp_path_take_link(wp_path *path, const char *id, double length, double cost)
{
    path->length += length;
    path->cost += cost;
    return WP_PUSH(&path->links, (wp_link_taken){id, path->points.count - 1}) ? WP_OK
                                                                              : WP_NO_MEMORY;
}

void wp_path_free(wp_path *path)
{
    WP_ARRAY_FREE(&path->points);
    WP_ARRAY_FREE(&path->links);
}
