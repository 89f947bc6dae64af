#include "search/links/offmesh_links.h"

#include <stdlib.h>

#include "base/containers/sort.h"

/* A link's end while they are being sorted. */
typedef struct located_end {
    wp_location location;
    uint32_t number; /* twice the link's, and one more for its second end */
} located_end;

static int compare_ends(const void *first, const void *second)
{
    const wp_location *a = first;
    const wp_location *b = second;
    if (a->index != b->index) {
        return wp_compare_indices(&a->index, &b->index);
    }
    if (a->fixed_point.x != b->fixed_point.x) {
        return a->fixed_point.x < b->fixed_point.x ? -1 : 1;
    }
    return (a->fixed_point.y > b->fixed_point.y) - (a->fixed_point.y < b->fixed_point.y);
}

static void destroy_links(void *object)
{
    wp_offmesh_links *offmesh_links = object;
    wp_space_release(offmesh_links->space);
    wp_ref_release(offmesh_links->links);
}

/* Where the ends are: where the links say, to within `snap`; or, if `earlier` is set, where they
 * were placed there. */
typedef struct source {
    const void *links;
    size_t link_count;
    double snap;
    const wp_offmesh_links *earlier;
} source;

static wp_location locate_end(const wp_space *space, const source *from, uint32_t number)
{
    const wp_link_plan *link = (const wp_link_plan *)from->links + number / 2;
    wp_position position = link->ends[number % 2];
    if (from->earlier) {
        uint32_t end = from->earlier->link_ends[number];
        if (end == WP_NO_END) {
            return (wp_location){.ground = WP_GROUND_BLOCKED};
        }
        position = wp_position_of(&from->earlier->ends[end]);
    }
    wp_location location = wp_locate(space, position, WP_ANY_COMPONENT);
    wp_snap(space, position, from->snap, &location);
    return location;
}

static void place_ends(wp_offmesh_links *offmesh_links, const source *from, located_end *ends)
{
    uint32_t *numbers = offmesh_links->link_ends;
    size_t count = 0;
    for (uint32_t i = 0; i < 2 * offmesh_links->link_count; i++) {
        numbers[i] = WP_NO_END;
        ends[count] = (located_end){locate_end(offmesh_links->space, from, i), i};
        count += ends[count].location.ground == WP_GROUND_WALKABLE;
    }
    qsort(ends, count, sizeof *ends, compare_ends);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_ends(&ends[i - 1], &ends[i]) != 0) {
            offmesh_links->ends[offmesh_links->end_count++] = ends[i].location;
        }
        numbers[ends[i].number] = (uint32_t)offmesh_links->end_count - 1;
    }
}

/* A ladder has a length, though none in plan view. */
static double length_between(const wp_space *space, const wp_location *a, const wp_location *b)
{
    return space->is_level ? wp_position_distance(wp_position_of(a), wp_position_of(b))
                           : wp_space_distance(space, a->point, b->point);
}

/* The first pass counts each end's off-mesh links, and the second puts them in place. */
static void list_offmesh_links(wp_offmesh_links *offmesh_links, wp_direction direction)
{
    const uint32_t *numbers = offmesh_links->link_ends;
    const wp_link_plan *links = offmesh_links->links;
    uint32_t *firsts = offmesh_links->firsts[direction];
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < 2 * offmesh_links->link_count; i++) {
            wp_offmesh_link offmesh_link = {&links[i / 2], numbers[i], numbers[i ^ 1]};
            if (offmesh_link.from == WP_NO_END || offmesh_link.to == WP_NO_END ||
                offmesh_link.from == offmesh_link.to ||
                (i % 2 == 1 && offmesh_link.link->is_directed)) {
                continue;
            }
            uint32_t end = direction == WP_FORWARD ? offmesh_link.from : offmesh_link.to;
            if (pass == 0) {
                firsts[end + 2]++;
                continue;
            }
            offmesh_link.length =
                length_between(offmesh_links->space, &offmesh_links->ends[offmesh_link.from],
                               &offmesh_links->ends[offmesh_link.to]);
            offmesh_links->lists[direction][firsts[end + 1]++] = offmesh_link;
        }
        for (size_t end = 0; pass == 0 && end < offmesh_links->end_count; end++) {
            firsts[end + 2] += firsts[end + 1];
        }
    }
    offmesh_links->count = firsts[offmesh_links->end_count];
}

static wp_status create(const wp_offmesh_links **created, const wp_space *space, const source *from)
{
    size_t most = 2 * from->link_count;
    located_end *ends = wp_allocate(most, sizeof(located_end));
    size_t bytes = sizeof(wp_offmesh_links) +
                   most * (sizeof(wp_location) + 2 * sizeof(wp_offmesh_link)) +
                   3 * (most + 2) * sizeof(uint32_t);
    wp_offmesh_links *offmesh_links = ends ? wp_ref_create(bytes, destroy_links) : NULL;
    if (offmesh_links) {
        *offmesh_links = (wp_offmesh_links){.space = wp_space_retain(space),
                                            .ends = (wp_location *)(offmesh_links + 1),
                                            .links = wp_ref_retain(from->links),
                                            .link_count = from->link_count};
        offmesh_links->lists[0] = (wp_offmesh_link *)(offmesh_links->ends + most);
        offmesh_links->lists[1] = offmesh_links->lists[0] + most;
        offmesh_links->firsts[0] = (uint32_t *)(offmesh_links->lists[1] + most);
        offmesh_links->firsts[1] = offmesh_links->firsts[0] + most + 2;
        offmesh_links->link_ends = offmesh_links->firsts[1] + most + 2;
        place_ends(offmesh_links, from, ends);
        list_offmesh_links(offmesh_links, WP_FORWARD);
        list_offmesh_links(offmesh_links, WP_BACKWARD);
        *created = offmesh_links;
    }
    wp_free(ends);
    return offmesh_links ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_offmesh_links_create(const wp_offmesh_links **offmesh_links, const wp_space *space,
                                  const void *links, size_t link_count, double snap)
{
    return create(offmesh_links, space, &(source){links, link_count, snap});
}

wp_status wp_offmesh_links_on(const wp_offmesh_links **result,
                              const wp_offmesh_links *offmesh_links, const wp_space *space)
{
    if (offmesh_links && offmesh_links->space != space) {
        WP_TRY(
            create(result, space,
                   &(source){offmesh_links->links, offmesh_links->link_count, 0, offmesh_links}));
    } else {
        *result = wp_ref_retain(offmesh_links);
    }
    if (*result && (*result)->count == 0) {
        wp_ref_release(*result);
        *result = NULL;
    }
    return WP_OK;
}

uint32_t wp_offmesh_links_first_end(const wp_offmesh_links *offmesh_links, uint32_t index)
{
    const wp_location *ends = offmesh_links->ends;
    size_t place = 0;
    WP_LOWER_BOUND(place, offmesh_links->end_count, ends[place].index < index);
    bool is_found = place < offmesh_links->end_count && ends[place].index == index;
    return is_found ? (uint32_t)place : WP_NO_END;
}

double wp_offmesh_link_cost(const wp_offmesh_link *offmesh_link, const wp_prices *prices)
{
    const wp_link_plan *link = offmesh_link->link;
    double price = link->terrain == WP_NO_TERRAIN ? 1 : prices->of_terrain[link->terrain];
    if (isinf(price)) {
        return price;
    }
    return isnan(link->cost) ? offmesh_link->length * price : link->cost;
}

/* `hops` are pairs of components as keys, in order. The item marks one that has been taken. */
static wp_status follow_hops(wp_keyed_list *hops, wp_indices *components)
{
    for (size_t next = 0; next < components->count; next++) {
        uint64_t from = components->items[next];
        size_t low = wp_keyed_first(hops, from << 32);
        for (wp_keyed *hop = hops->items + low;
             low < hops->count && hop->key >> 32 == from && hop->item == 0; hop++, low++) {
            hop->item = 1;
            WP_TRY_ALLOC(WP_PUSH(components, (uint32_t)hop->key));
        }
    }
    qsort(components->items, components->count, sizeof(uint32_t), wp_compare_indices);
    size_t kept = 1;
    for (size_t i = 1; i < components->count; i++) {
        if (components->items[i] != components->items[kept - 1]) {
            components->items[kept++] = components->items[i];
        }
    }
    components->count = kept;
    return WP_OK;
}

wp_status wp_offmesh_links_spread(const wp_offmesh_links *offmesh_links, const wp_prices *prices,
                                  uint32_t component, wp_indices *components)
{
    wp_keyed_list hops = {0};
    components->count = 0;
    WP_TRY_ALLOC(WP_PUSH(components, component) && WP_RESERVE(&hops, offmesh_links->count));
    for (size_t i = 0; i < offmesh_links->count; i++) {
        const wp_offmesh_link *offmesh_link = &offmesh_links->lists[WP_FORWARD][i];
        uint64_t from = offmesh_links->ends[offmesh_link->from].component;
        uint64_t to = offmesh_links->ends[offmesh_link->to].component;
        if (from != to && isfinite(wp_offmesh_link_cost(offmesh_link, prices))) {
            hops.items[hops.count++] = (wp_keyed){from << 32 | to, 0};
        }
    }
    hops.count = wp_sort_unique(hops.items, hops.count);
    wp_status status = follow_hops(&hops, components);
    WP_ARRAY_FREE(&hops);
    return status;
}
