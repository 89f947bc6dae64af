#include "routes/queries/matrix_lookup.h"

enum {
    BLOCK_SIDE = 128
};

/* The sources, or the targets, that are walkable. */
typedef struct side {
    wp_location *locations;
    size_t *places; /* among all of them */
    size_t count;
    size_t whole_count;
    size_t first; /* of the next block */
} side;

struct wp_matrix_lookup {
    const wp_index *index;
    side sources;
    side targets;
    double block[BLOCK_SIDE * BLOCK_SIDE];
};

static const wp_index *find_index(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    wp_path_options options = {0};
    query->agent.movement.offmesh_links = query->linked_space.offmesh_links;
    if (!given->avoid.json && !given->zones.json) {
        wp_indexes_choose(&query->job->index_ref, &query->agent, query->linked_space.space,
                          &options);
    }
    const wp_index *index = options.is_stricter ? NULL : options.index;
    return index && index->methods->costs ? index : NULL;
}

/* False if a point is where areas touch: it then belongs to whichever serves each pair. */
static bool locate(side *found, wp_query *query, const wp_space *space, const wp_point_list *places)
{
    size_t count = places->count;
    *found = (side){wp_arena_allocate(&query->arena, count, sizeof(wp_location)),
                    wp_arena_allocate(&query->arena, count, sizeof(size_t)), .whole_count = count};
    if (!found->locations || !found->places) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        wp_location location = wp_query_locate(query, space, places->points[i]);
        if (location.ground != WP_GROUND_WALKABLE) {
            continue;
        }
        if (space->methods->is_ambiguous && space->methods->is_ambiguous(space, &location)) {
            return false;
        }
        found->locations[found->count] = location;
        found->places[found->count++] = i;
    }
    return true;
}

wp_matrix_lookup *wp_matrix_lookup_create(wp_query *query, const wp_point_list sides[2])
{
    const wp_index *index = find_index(query);
    wp_matrix_lookup *lookup = index ? wp_arena_allocate(&query->arena, 1, sizeof *lookup) : NULL;
    if (!lookup || !locate(&lookup->sources, query, index->space, &sides[0]) ||
        !locate(&lookup->targets, query, index->space, &sides[1])) {
        return NULL;
    }
    lookup->index = index;
    return lookup;
}

static size_t block_count(const side *of)
{
    return of->count - of->first < BLOCK_SIDE ? of->count - of->first : BLOCK_SIDE;
}

static wp_status fill_block(wp_matrix_lookup *lookup, double ceiling, double *costs)
{
    side *sources = &lookup->sources;
    side *targets = &lookup->targets;
    size_t rows = block_count(sources);
    size_t columns = block_count(targets);
    WP_TRY(lookup->index->methods->costs(lookup->index, sources->locations + sources->first, rows,
                                         targets->locations + targets->first, columns,
                                         lookup->block));
    for (size_t i = 0; i < rows * columns; i++) {
        costs[sources->places[sources->first + i / columns] * targets->whole_count +
              targets->places[targets->first + i % columns]] =
            lookup->block[i] <= ceiling ? lookup->block[i] : INFINITY;
    }
    targets->first = (targets->first + columns) % targets->count;
    sources->first += targets->first == 0 ? rows : 0;
    return WP_OK;
}

wp_progress wp_matrix_lookup_fill(wp_matrix_lookup *lookup, wp_query *query, const wp_slice *slice,
                                  double *costs)
{
    const side *sources = &lookup->sources;
    const side *targets = &lookup->targets;
    const wp_argument *max_cost = &query->arguments->max_cost;
    double ceiling = max_cost->json ? wp_cost_ceiling(max_cost->number) : INFINITY;
    bool has_begun = sources->first + targets->first > 0;
    for (size_t i = 0; !has_begun && i < sources->whole_count * targets->whole_count; i++) {
        costs[i] = INFINITY;
    }
    wp_progress progress = WP_ANSWERED;
    while (progress == WP_ANSWERED && sources->first < sources->count && targets->count > 0) {
        progress = wp_check(query->problem, fill_block(lookup, ceiling, costs))
                       ? wp_query_mind_time(query, slice)
                       : WP_FAILED;
    }
    return progress;
}
