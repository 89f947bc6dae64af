/* Each straight stretch is followed across its polygons and their detail triangles, which gives its
 * profile: a height at each fold. A fold is dropped while one slope from the last point that was
 * kept still passes within the tolerance of all since. (Sklansky and Gonzalez, "Fast Polygonal
 * Approximation of Digitized Curves", 1980.) */
#include "navmesh/search/path_heights.h"

#include "base/assert.h"
#include "navmesh/query/floors.h"
#include "navmesh/query/ray.h"

typedef struct station {
    double share; /* of the stretch */
    uint32_t polygon;
    double height;
} station;

typedef struct height_profile {
    wp_ray ray;
    const wp_navmesh *mesh;
    wp_path *path;
    bool with_crossings;
    wp_point ends[2]; /* of the stretch, in the map's units */
    double least_run; /* the tolerance, as a share of the stretch */
    station kept;
    station latest;
    wp_band slopes; /* those from `kept` that fit every station up to `latest` */
    wp_keyed_list folds;
    bool lacks_memory;
} height_profile;

static void keep_latest(height_profile *d)
{
    const wp_navmesh *mesh = d->mesh;
    wp_path *path = d->path;
    wp_point near = wp_between(wp_fixed_to_point(d->ray.from.at), wp_fixed_to_point(d->ray.to),
                               d->latest.share);
    wp_point point =
        d->latest.share == 0 || d->latest.share == 1
            ? d->ends[d->latest.share == 1]
            : wp_lattice_point(&mesh->lattice, wp_navmesh_settle(mesh, d->latest.polygon, near).at);
    if (!d->lacks_memory && (!wp_points_equal(point, WP_LAST(&path->points).point) ||
                             d->latest.height != wp_path_end(path).height)) {
        d->lacks_memory = !WP_PUSH(&path->points, (wp_position){point, d->latest.height});
    }
    d->kept = d->latest;
    d->slopes = (wp_band){-INFINITY, INFINITY};
}

static void go_to(height_profile *d, station next)
{
    double tolerance = d->mesh->detail_mesh->tolerance;
    if (next.share == d->latest.share) {
        if (fabs(next.height - d->latest.height) > tolerance) {
            keep_latest(d);
            d->latest = next;
            keep_latest(d);
        }
        return;
    }
    double slope = (next.height - d->kept.height) / (next.share - d->kept.share);
    if (slope < d->slopes.low || slope > d->slopes.high) {
        keep_latest(d);
    }
    double run = next.share - d->kept.share;
    double rise = next.height - d->kept.height;
    d->slopes = (wp_band){wp_max(d->slopes.low, (rise - tolerance) / run),
                          wp_min(d->slopes.high, (rise + tolerance) / run)};
    d->latest = next;
}

static void go_on_surface(height_profile *d, uint32_t origin, double share)
{
    wp_point point = share == 1 ? d->ends[1] : wp_between(d->ends[0], d->ends[1], share);
    go_to(d, (station){share, d->ray.polygon,
                       wp_detail_mesh_height(d->mesh->detail_mesh, origin, point)});
}

static void cross_polygon(wp_ray *ray, double fraction)
{
    height_profile *d = WP_CONTAINER(ray, height_profile, ray);
    uint32_t origin = wp_polygon_at(d->mesh, ray->polygon)->origin;
    wp_band inside = {ray->fraction + d->least_run, fraction - d->least_run};
    d->lacks_memory |= wp_detail_mesh_find_folds(d->mesh->detail_mesh, origin, d->ends[0],
                                                 d->ends[1], inside, &d->folds) != WP_OK;
    go_on_surface(d, origin, ray->fraction);
    for (size_t i = 0; i < d->folds.count; i++) {
        go_on_surface(d, origin, wp_value_of(d->folds.items[i].key));
    }
    go_on_surface(d, origin, fraction);
    if (d->with_crossings) {
        keep_latest(d);
    }
}

/* `end` is the location that the stretch leads to, or NULL. */
static void follow_stretch(height_profile *d, wp_poly_point to, const wp_location *end)
{
    const wp_navmesh *mesh = d->mesh;
    wp_ray_aim(&d->ray, to);
    d->ends[0] = WP_LAST(&d->path->points).point;
    d->ends[1] = end ? end->point : wp_lattice_point(&mesh->lattice, to.at);
    d->least_run = mesh->detail_mesh->tolerance / wp_distance(d->ends[0], d->ends[1]);
    d->kept = d->latest = (station){0, d->ray.from.polygon, wp_path_end(d->path).height};
    d->slopes = (wp_band){-INFINITY, INFINITY};
    if (!wp_navmesh_cast(mesh, &d->ray)) {
        /* A bend on a change of price is rounded, and the line to it may graze a wall. */
        wp_position beyond = {d->ends[1], d->latest.height};
        wp_nearest nearest = {.distance = INFINITY};
        wp_floors_nearest(&mesh->space, beyond, WP_ANY_COMPONENT, &nearest);
        d->ray.to = nearest.ties[0].fixed_point;
        d->ray.polygon = nearest.ties[0].index;
        go_to(d, (station){1, d->ray.polygon, nearest.ties[0].height});
    }
    if (end) {
        go_to(d, (station){1, end->index, end->height});
    }
    keep_latest(d);
    d->ray.from = (wp_poly_point){d->ray.to, d->ray.polygon};
}

wp_status wp_navmesh_add_path_heights(const wp_navmesh *mesh, const wp_poly_points *turns,
                                      const wp_location *from, const wp_location *to,
                                      bool with_crossings, wp_path *path)
{
    WP_ASSERT(mesh->detail_mesh && path->points.count == 0);
    WP_TRY_ALLOC(WP_PUSH(&path->points, wp_position_of(from)));
    height_profile d = {
        {.from = wp_poly_point_of(from), .pass = cross_polygon}, mesh, path, with_crossings};
    for (size_t i = 1; i < turns->count && !d.lacks_memory; i++) {
        bool is_end =
            to && i + 1 == turns->count && wp_fixed_equal(turns->items[i].at, to->fixed_point);
        follow_stretch(&d, turns->items[i], is_end ? to : NULL);
    }
    WP_ARRAY_FREE(&d.folds);
    return d.lacks_memory ? WP_NO_MEMORY : WP_OK;
}
