#include "index/mesh_labels.h"

#include "base/sort.h"
#include "index/allowance.h"
#include "index/hub_labels.h"

/* A bearing grows with the angle from a corner's first wall, and never faster than that does in
 * radians. Opposite ways differ by exactly a half turn. */
#define HALF_TURN 2.0F
#define BEARING_ERROR 1e-5F

/* Hub labels take lengths that differ in their last bits as equal, so they may hold a way that is
 * slack by a hair in place of the taut one. A bend rules a way out only if cutting it would save
 * this share of the longest way. With `room` to cut in, a bend of `a` radians saves room a² / 4. */
#define SURE_SAVING 1e-11

typedef struct wp_bend {
    wp_spot at;
    float wall[2]; /* the way along the first */
    float room;    /* no other wall is nearer; 0 at the tip of a wall with no thickness */
    uint32_t first_way;
} wp_bend;

typedef struct wp_taut_way {
    double length;
    uint32_t hub;
    float bearing;
} wp_taut_way;

typedef struct wp_taut_link {
    uint32_t corner; /* that the way starts from */
    uint32_t rest;   /* the way on from the next corner; WP_NONE if that is the hub */
} wp_taut_link;

WP_INLINE float bearing_of(const wp_bend *bend, wp_spot way, bool is_past_half)
{
    float along = bend->wall[0] * (float)way.x + bend->wall[1] * (float)way.y;
    float across = bend->wall[0] * (float)way.y - bend->wall[1] * (float)way.x;
    float short_of_half = 1 + along / (fabsf(along) + fabsf(across));
    return HALF_TURN + (is_past_half ? short_of_half : -short_of_half);
}

/* How far the bearings of a path's two legs must be apart, if neither is shorter than `room`. */
WP_INLINE float least_spread(const wp_taut_labels *labels, float room)
{
    return HALF_TURN - BEARING_ERROR - sqrtf(labels->doubt / room);
}

static double room_at(const wp_mesh *mesh, const wp_corner *corner)
{
    double room = wp_cross(corner->first_wall, corner->last_wall) == 0 ? 0 : INFINITY;
    wp_point origin = {0, 0};
    for (uint32_t own = corner->first_side; own != WP_NONE;
         own = wp_fan_next(mesh, own, corner->first_side)) {
        for (const wp_side *side = wp_side_at(mesh, wp_side_at(mesh, own)->next); side->next != own;
             side = wp_side_at(mesh, side->next)) {
            wp_point a = wp_spot_point(wp_way(corner->at, side->at));
            wp_point b = wp_spot_point(wp_way(corner->at, wp_side_end(mesh, side)));
            wp_point nearest = wp_between(a, b, wp_nearest_share(a, b, origin));
            room = wp_min(room, wp_distance(origin, nearest));
        }
    }
    return room;
}

/* What becomes of an entry of the hub labels, until it is the number of a way. */
#define AT_HUB WP_NONE
#define SLACK (WP_NONE - 1)
#define TAUT (WP_NONE - 2)
#define UNJUDGED (WP_NONE - 3)

typedef struct cutting {
    const wp_mesh *mesh;
    const wp_hub_label *whole;
    wp_taut_labels *labels;
    uint32_t *firsts; /* by corner: where its entries begin in `fates` */
    uint32_t *fates;
    uint32_t *corner_of_rank;
    wp_keyed *order; /* for one label */
} cutting;

/* One entry of one corner's label. */
typedef struct foothold {
    uint32_t corner;
    uint32_t place;
} foothold;

static uint32_t *fate_of(const cutting *work, foothold at)
{
    return &work->fates[work->firsts[at.corner] + at.place];
}

static foothold onward(const cutting *work, foothold at)
{
    const wp_hub_entry *entry = &work->whole[at.corner].entries[at.place];
    return (foothold){entry->next, entry->next_place};
}

static float bearing_between(const cutting *work, uint32_t from, uint32_t to)
{
    const wp_bend *bends = work->labels->bends;
    wp_spot way = wp_way(bends[from].at, bends[to].at);
    return bearing_of(&bends[from], way,
                      wp_cross(work->mesh->corners.items[from].first_wall, way) < 0);
}

static bool is_slack_at_next(const cutting *work, foothold at)
{
    foothold next = onward(work, at);
    return *fate_of(work, next) != AT_HUB &&
           fabsf(bearing_between(work, next.corner, at.corner) -
                 bearing_between(work, next.corner, onward(work, next).corner)) <
               least_spread(work->labels, work->labels->bends[next.corner].room);
}

/* Follows the way until its fate is known, and then gives that to all the entries passed. */
static bool is_taut(const cutting *work, foothold first)
{
    foothold at = first;
    for (; *fate_of(work, at) == UNJUDGED; at = onward(work, at)) {
        if (is_slack_at_next(work, at)) {
            *fate_of(work, at) = SLACK;
            break;
        }
    }
    uint32_t fate = *fate_of(work, at) == SLACK ? SLACK : TAUT;
    for (at = first; *fate_of(work, at) == UNJUDGED; at = onward(work, at)) {
        *fate_of(work, at) = fate;
    }
    return *fate_of(work, first) == TAUT;
}

static void prepare(const cutting *work)
{
    double longest = 1;
    for (uint32_t i = 0, entry_count = 0; i < work->mesh->corners.count; i++) {
        const wp_corner *corner = &work->mesh->corners.items[i];
        work->labels->bends[i] =
            (wp_bend){.at = corner->at,
                      .wall = {(float)corner->first_wall.x, (float)corner->first_wall.y},
                      .room = (float)room_at(work->mesh, corner)};
        work->firsts[i] = entry_count;
        for (uint32_t place = 0; place < work->whole[i].count; place++) {
            const wp_hub_entry *entry = &work->whole[i].entries[place];
            work->fates[entry_count++] = entry->next == i ? AT_HUB : UNJUDGED;
            longest = wp_max(longest, entry->cost);
            if (entry->next == i) {
                work->corner_of_rank[entry->hub] = i;
            }
        }
    }
    work->labels->doubt = (float)(4 * SURE_SAVING * longest);
}

static void store_ways(const cutting *work, uint32_t corner)
{
    const wp_hub_label *label = &work->whole[corner];
    size_t count = 0;
    for (uint32_t place = 0; place < label->count; place++) {
        if (*fate_of(work, (foothold){corner, place}) == TAUT) {
            float bearing = bearing_between(work, corner, label->entries[place].next);
            work->order[count++] = (wp_keyed){wp_key_of(bearing), place};
        }
    }
    wp_sort_keyed(work->order, count);
    for (uint32_t i = 0; i < count; i++) {
        foothold at = {corner, work->order[i].item};
        const wp_hub_entry *entry = &label->entries[at.place];
        uint32_t way = *fate_of(work, at) = work->labels->bends[corner].first_way + i;
        foothold next = onward(work, at);
        work->labels->ways[way] = (wp_taut_way){entry->cost, work->corner_of_rank[entry->hub],
                                                bearing_between(work, corner, next.corner)};
        work->labels->links[way] = (wp_taut_link){corner, work->firsts[next.corner] + next.place};
    }
}

static wp_status cut(const cutting *work, wp_index_budget *budget)
{
    wp_taut_labels *labels = work->labels;
    size_t corner_count = work->mesh->corners.count;
    WP_NEED(labels->bends && work->firsts && work->fates && work->corner_of_rank && work->order);
    prepare(work);
    uint32_t way_count = 0;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        WP_TRY(wp_allow_work(budget, 8 * (uint64_t)work->whole[corner].count));
        labels->bends[corner].first_way = way_count;
        for (uint32_t place = 0; place < work->whole[corner].count; place++) {
            way_count += is_taut(work, (foothold){corner, place});
        }
    }
    labels->bends[corner_count].first_way = way_count;
    WP_TRY(wp_allow_bytes(budget, way_count, sizeof(wp_taut_way) + sizeof(wp_taut_link)));
    labels->ways = wp_allocate(way_count, sizeof(wp_taut_way));
    labels->links = wp_allocate(way_count, sizeof(wp_taut_link));
    WP_NEED(labels->ways && labels->links);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        WP_TRY(wp_cancel_poll(budget->cancel));
        store_ways(work, corner);
    }
    for (uint32_t way = 0; way < way_count; way++) {
        labels->links[way].rest = work->fates[labels->links[way].rest];
    }
    return WP_OK;
}

wp_status wp_taut_labels_build(wp_taut_labels *labels, const wp_hubs *hubs, const wp_mesh *mesh,
                               wp_index_budget *budget)
{
    size_t count = mesh->corners.count;
    const wp_hub_label *whole = hubs->labels[WP_FORWARD];
    size_t entry_count = 0;
    for (size_t i = 0; i < count; i++) {
        entry_count += whole[i].count;
    }
    WP_TRY(entry_count < UNJUDGED ? wp_allow_bytes(budget, entry_count, sizeof(uint32_t))
                                  : WP_OVER_BUDGET);
    WP_TRY(wp_allow_bytes(budget, count + 1,
                          sizeof(wp_bend) + 2 * sizeof(uint32_t) + sizeof(wp_keyed)));
    labels->bends = wp_allocate(count + 1, sizeof(wp_bend));
    cutting work = {mesh,
                    whole,
                    labels,
                    .firsts = wp_allocate(count, sizeof(uint32_t)),
                    .fates = wp_allocate(entry_count, sizeof(uint32_t)),
                    .corner_of_rank = wp_allocate(count, sizeof(uint32_t)),
                    .order = wp_allocate(count, sizeof(wp_keyed))};
    wp_status status = cut(&work, budget);
    wp_free(work.firsts);
    wp_free(work.fates);
    wp_free(work.corner_of_rank);
    wp_free(work.order);
    return status;
}

void wp_taut_labels_free(wp_taut_labels *labels)
{
    wp_free(labels->bends);
    wp_free(labels->ways);
    wp_free(labels->links);
}

size_t wp_taut_reach_limit(const wp_taut_labels *labels, const wp_wedges *wedges)
{
    size_t limit = wedges->count;
    for (size_t i = 0; i < wedges->count; i++) {
        const wp_bend *bend = &labels->bends[wedges->items[i] / 2];
        limit += bend[1].first_way - bend->first_way;
        __builtin_prefetch(labels->ways + bend[1 - wedges->items[i] % 2].first_way);
    }
    return limit;
}

WP_WIDE size_t wp_taut_reach(const wp_taut_labels *labels, wp_spot spot, const wp_wedges *wedges,
                             wp_reach *reaches)
{
    const wp_taut_way *ways = labels->ways;
    wp_reach *next = reaches;
    for (size_t i = 0; i < wedges->count; i++) {
        wp_wedge wedge = wedges->items[i];
        const wp_bend *bend = &labels->bends[wedge / 2];
        wp_spot way = wp_way(bend->at, spot);
        double length = wp_way_length(way);
        float bearing = length > 0 ? bearing_of(bend, way, wedge % 2) : 0;
        float spread = least_spread(labels, (float)wp_min(bend->room, length));
        *next++ = (wp_reach){length, wedge / 2, WP_NONE};
        uint32_t low = bend->first_way;
        uint32_t high = bend[1].first_way;
        for (; bearing >= spread && low < high && ways[low].bearing <= bearing - spread; low++) {
            *next++ = (wp_reach){length + ways[low].length, ways[low].hub, low};
        }
        while (bearing + spread <= 2 * HALF_TURN && low < high &&
               ways[--high].bearing >= bearing + spread) {
            *next++ = (wp_reach){length + ways[high].length, ways[high].hub, high};
        }
    }
    return (size_t)(next - reaches);
}

wp_status wp_taut_unfold(const wp_taut_labels *labels, const wp_reach *reach, wp_search *search)
{
    for (uint32_t way = reach->way; way != WP_NONE; way = labels->links[way].rest) {
        WP_NEED(WP_PUSH(&search->chain, labels->links[way].corner));
    }
    return WP_OK;
}
