#include "search/space.h"

#include <stdlib.h>

#include "base/containers/sort.h"

static void destroy_space(void *object)
{
    wp_space *space = object;
    wp_space_release(atomic_load(&space->exact));
    wp_space_release(space->open_ground);
    wp_space_release(space->once_out);
    space->methods->destroy(space);
}

void *wp_space_create(size_t bytes, const wp_space_methods *methods)
{
    wp_space *space = wp_ref_create(bytes, destroy_space);
    if (space) {
        space->methods = methods;
        space->ground = space;
    }
    return space;
}

const wp_space *wp_space_best_known(const wp_space *space)
{
    const wp_space *exact =
        space->has_stale_components ? atomic_load(&((wp_space *)space)->exact) : NULL;
    return exact ? exact : space;
}

wp_status wp_space_exact(const wp_space *space, const wp_space **exact)
{
    if (wp_space_best_known(space)->has_stale_components) {
        wp_space *made = NULL;
        WP_TRY(space->methods->make_exact(space, &made));
        if (!made->open_ground) {
            made->open_ground = wp_ref_retain(space->open_ground);
        }
        made->once_out = wp_ref_retain(space->once_out);
        /* Of threads that race here, the first wins; none waits for another. */
        wp_space *none = NULL;
        if (!atomic_compare_exchange_strong(&((wp_space *)space)->exact, &none, made)) {
            wp_space_release(made);
        }
    }
    *exact = wp_space_best_known(space);
    return WP_OK;
}

wp_footprint wp_space_footprint(const wp_space *space)
{
    wp_footprint footprint = space->footprint;
    wp_footprint_add(&footprint, wp_ref_footprint(space));
    return footprint;
}

bool wp_snap(const wp_space *space, wp_position position, double distance, wp_location *location)
{
    if (location->ground == WP_GROUND_WALKABLE || distance == 0) {
        return false;
    }
    const wp_space_methods *methods = space->methods;
    distance += wp_allowance(space, position.point);
    wp_nearest nearest = {.distance = distance, .names_node = isinf(distance)};
    wp_find_nearest(space, position, WP_ANY_COMPONENT, &nearest);
    if (nearest.count == 0 ||
        (methods->keep_in_sight &&
         !methods->keep_in_sight(space, position, distance, &nearest.ties[0]))) {
        return false;
    }
    *location = nearest.ties[0];
    return true;
}

bool wp_sampling_takes(const wp_sampling *sampling, uint32_t component)
{
    return sampling->component == WP_ANY_COMPONENT || sampling->component == component ||
           (sampling->linked_count > 0 &&
            bsearch(&component, sampling->linked, sampling->linked_count, sizeof component,
                    wp_compare_indices));
}
