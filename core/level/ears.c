/* A face is seen along the axis that shows most of it. Then a corner whose triangle holds no other
 * is cut off, until the rest is convex. (Meisters, "Polygons Have Ears", 1975.) */
#include "level/ears.h"

#include <string.h>

#include "base/build.h"

typedef struct face {
    const wp_model *model;
    uint32_t *corners;
    size_t count;
    size_t axis;
    double orientation; /* 1 if it is counter-clockwise as seen along `axis`, or else -1 */
} face;

static wp_point projected(const face *f, size_t corner)
{
    wp_position position = f->model->vertices.items[f->corners[corner % f->count]];
    return f->axis == 0
               ? position.point
               : (wp_point){f->axis == 1 ? position.point.x : position.point.y, position.height};
}

static double turn(const face *f, size_t a, size_t b, size_t c)
{
    return f->orientation * wp_twice_area(projected(f, a), projected(f, b), projected(f, c));
}

static void choose_view(face *f)
{
    double most = 0;
    for (face view = *f; view.axis < 3; view.axis++) {
        double area = 0;
        for (size_t i = 2; i < f->count; i++) {
            area += turn(&view, 0, i - 1, i);
        }
        if (fabs(area) > most) {
            most = fabs(area);
            f->axis = view.axis;
            f->orientation = area > 0 ? 1 : -1;
        }
    }
}

/* Whether a fan from its first corner covers just the face. */
static bool is_fan(const face *f)
{
    for (size_t i = 2; i < f->count; i++) {
        if (turn(f, 0, i - 1, i) < 0) {
            return false;
        }
    }
    return true;
}

/* Whether the corner after `first` is an ear. */
static bool is_ear(const face *f, size_t first)
{
    bool is_clear = turn(f, first, first + 1, first + 2) >= 0;
    for (size_t i = first + 3; is_clear && i < first + f->count; i++) {
        wp_point point = projected(f, i);
        is_clear = turn(f, first, first + 1, i) < 0 || turn(f, first + 1, first + 2, i) < 0 ||
                   turn(f, first + 2, first, i) < 0 ||
                   wp_points_equal(point, projected(f, first)) ||
                   wp_points_equal(point, projected(f, first + 1)) ||
                   wp_points_equal(point, projected(f, first + 2));
    }
    return is_clear;
}

static wp_status add_triangle(wp_model *model, const face *f, size_t a, size_t b, size_t c)
{
    WP_TRY_ALLOC(WP_RESERVE(&model->corners, 3));
    model->corners.items[model->corners.count++] = f->corners[a % f->count];
    model->corners.items[model->corners.count++] = f->corners[b % f->count];
    model->corners.items[model->corners.count++] = f->corners[c % f->count];
    return WP_OK;
}

wp_status wp_model_add_face(wp_model *model, uint32_t *corners, size_t count, size_t *budget,
                            size_t *fanned_count)
{
    face f = {model, corners, count, .orientation = 1};
    choose_view(&f);
    for (size_t first = 0, misses = 0; !is_fan(&f); first = (first + 1) % f.count) {
        if (misses++ == f.count || wp_spend(budget, f.count) != WP_OK) {
            ++*fanned_count;
            break;
        }
        if (is_ear(&f, first)) {
            WP_TRY(add_triangle(model, &f, first, first + 1, first + 2));
            size_t ear = (first + 1) % f.count;
            memmove(corners + ear, corners + ear + 1, (--f.count - ear) * sizeof *corners);
            misses = 0;
        }
    }
    for (size_t i = 2; i < f.count; i++) {
        WP_TRY(add_triangle(model, &f, 0, i - 1, i));
    }
    return WP_OK;
}
