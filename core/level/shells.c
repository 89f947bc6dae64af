#include "level/shells.h"

#include "base/containers/union_find.h"

/* A loop of open edges is a seam, and no hole, if its area is under this share of the square of its
 * length. A T-junction leaves such a loop. */
#define SEAM_SHARE 1e-4

/* A loop is level if it climbs by no more than this share of its length. */
#define LEVEL_SHARE 1e-4

/* A half-edge that no opposite one of its shell matches. */
typedef struct open_edge {
    uint32_t half_edge;
    uint32_t shell;
} open_edge;

/* Open edges that hang together. */
typedef struct loop {
    wp_position twice_area; /* as seen along each axis */
    double length;
    double climb; /* the heights that its edges gain or lose, together */
} loop;

typedef struct rim_search {
    wp_shells *shells;
    const wp_soup *soup;
    int32_t *balances; /* by shell, for the current edge */
    WP_ARRAY(open_edge) open_edges;
    uint32_t *loop_sets; /* by vertex */
    loop *loops;
} rim_search;

void wp_shells_free(wp_shells *shells)
{
    WP_ARRAY_FREE(&shells->items);
    WP_ARRAY_FREE(&shells->caps);
    wp_free(shells->of_face);
    *shells = (wp_shells){0};
}

static size_t join_faces(wp_shells *shells, const wp_soup *soup, wp_shell_rule rule)
{
    const wp_keyed *half_edges = soup->half_edges.items;
    wp_union_find_init(shells->of_face, shells->face_count);
    for (size_t first = 0, end = 0; first < soup->half_edges.count; first = end) {
        end = wp_soup_edge_run_end(soup, first);
        bool is_fork = end - first > 2;
        shells->has_forks |= is_fork;
        for (size_t i = first + 1; i < end && (!is_fork || rule == WP_FORKS_JOIN); i++) {
            wp_union_find_unite(shells->of_face, half_edges[first].item / 3,
                                half_edges[i].item / 3);
        }
    }
    return wp_union_find_number(shells->of_face, shells->face_count);
}

/* Each face adds the prism between it and a level plane, which lies at the first face's height. */
static void measure(wp_shells *shells, const wp_soup *soup)
{
    double base = soup->vertices.items[soup->corners.items[0]].height;
    for (size_t i = 0; i < shells->face_count; i++) {
        wp_face face = wp_soup_face(soup, i);
        wp_shell *shell = &shells->items.items[shells->of_face[i]];
        double height = 0;
        for (size_t j = 0; j < 3; j++) {
            shell->extent = wp_volume_with(shell->extent, face.corners[j]);
            height += (face.corners[j].height - base) / 3;
        }
        shell->plan_area += face.normal.height / 2;
        shell->volume += face.normal.height / 2 * height;
    }
}

static wp_status find_open_edges(rim_search *s, size_t first, size_t end)
{
    const wp_keyed *half_edges = s->soup->half_edges.items;
    for (size_t i = first; i < end; i++) {
        uint32_t half_edge = half_edges[i].item;
        s->balances[s->shells->of_face[half_edge / 3]] += wp_soup_edge_sign(s->soup, half_edge);
    }
    for (size_t i = first; i < end; i++) {
        open_edge edge = {half_edges[i].item, s->shells->of_face[half_edges[i].item / 3]};
        int sign = wp_soup_edge_sign(s->soup, edge.half_edge);
        if (s->balances[edge.shell] * sign > 0) {
            s->balances[edge.shell] -= sign;
            WP_TRY_ALLOC(WP_PUSH(&s->open_edges, edge));
        }
    }
    return WP_OK;
}

static uint32_t loop_of(rim_search *s, const open_edge *edge)
{
    return wp_union_find_root(s->loop_sets, s->soup->corners.items[edge->half_edge]);
}

static void measure_loops(rim_search *s)
{
    const wp_soup *soup = s->soup;
    wp_union_find_init(s->loop_sets, soup->vertices.count);
    for (size_t i = 0; i < s->open_edges.count; i++) {
        uint32_t half_edge = s->open_edges.items[i].half_edge;
        wp_union_find_unite(s->loop_sets, soup->corners.items[half_edge],
                            wp_soup_edge_end(soup, half_edge));
    }
    for (size_t i = 0; i < s->open_edges.count; i++) {
        uint32_t half_edge = s->open_edges.items[i].half_edge;
        uint32_t root = loop_of(s, &s->open_edges.items[i]);
        wp_position from = soup->vertices.items[soup->corners.items[half_edge]];
        wp_position to = soup->vertices.items[wp_soup_edge_end(soup, half_edge)];
        wp_position normal = wp_triangle_normal(soup->vertices.items[root], from, to);
        loop *sum = &s->loops[root];
        sum->twice_area.point.x += normal.point.x;
        sum->twice_area.point.y += normal.point.y;
        sum->twice_area.height += normal.height;
        sum->climb += fabs(from.height - to.height);
        sum->length += wp_position_distance(from, to);
    }
}

static wp_status classify_open_edge(rim_search *s, const open_edge *edge)
{
    uint32_t root = loop_of(s, edge);
    const loop *around = &s->loops[root];
    double area = wp_position_distance((wp_position){0}, around->twice_area) / 2;
    if (area <= SEAM_SHARE * around->length * around->length) {
        return WP_OK;
    }
    wp_shell *shell = &s->shells->items.items[edge->shell];
    shell->is_closed = false;
    uint32_t from = s->soup->corners.items[edge->half_edge];
    bool lacks_bottom =
        around->twice_area.height > 0 && around->climb <= LEVEL_SHARE * around->length;
    if (lacks_bottom) {
        wp_shell_cap cap = {{root, wp_soup_edge_end(s->soup, edge->half_edge), from}, edge->shell};
        WP_TRY_ALLOC(WP_PUSH(&s->shells->caps, cap));
    } else {
        shell->rim = wp_max(shell->rim, s->soup->vertices.items[from].height);
    }
    return WP_OK;
}

static wp_status find_rims(rim_search *s)
{
    const wp_soup *soup = s->soup;
    WP_TRY_ALLOC(s->balances && s->loop_sets && s->loops);
    for (size_t first = 0, end = 0; first < soup->half_edges.count; first = end) {
        end = wp_soup_edge_run_end(soup, first);
        WP_TRY(find_open_edges(s, first, end));
    }
    measure_loops(s);
    for (size_t i = 0; i < s->open_edges.count; i++) {
        WP_TRY(classify_open_edge(s, &s->open_edges.items[i]));
    }
    return WP_OK;
}

wp_status wp_shells_find(wp_shells *shells, const wp_soup *soup, wp_shell_rule rule)
{
    size_t face_count = soup->model_face_count;
    *shells =
        (wp_shells){.of_face = wp_allocate(face_count, sizeof(uint32_t)), .face_count = face_count};
    WP_TRY_ALLOC(shells->of_face);
    size_t count = join_faces(shells, soup, rule);
    while (shells->items.count < count) {
        WP_TRY_ALLOC(WP_PUSH(&shells->items, (wp_shell){WP_EMPTY_VOLUME, true, -INFINITY}));
    }
    measure(shells, soup);
    rim_search s = {shells, soup, wp_allocate_zeroed(count, sizeof(int32_t)),
                    .loop_sets = wp_allocate(soup->vertices.count, sizeof(uint32_t)),
                    .loops = wp_allocate_zeroed(soup->vertices.count, sizeof(loop))};
    wp_status status = find_rims(&s);
    wp_free(s.balances);
    WP_ARRAY_FREE(&s.open_edges);
    wp_free(s.loop_sets);
    wp_free(s.loops);
    return status;
}
