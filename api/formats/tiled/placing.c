#include "formats/tiled/placing.h"

static const wp_affine identity = {{1, 0}, {0, 1}, {0, 0}};

static wp_affine translation(wp_point origin)
{
    return (wp_affine){identity.across, identity.down, origin};
}

wp_affine wp_affine_compose(wp_affine outer, wp_affine inner)
{
    wp_affine linear = {outer.across, outer.down};
    return (wp_affine){wp_affine_apply(&linear, inner.across), wp_affine_apply(&linear, inner.down),
                       wp_affine_apply(&outer, inner.origin)};
}

/* Clockwise, since y runs down. */
static wp_affine rotation(double degrees)
{
    double angle = fmod(degrees, 360) * M_PI / 180;
    wp_point way = {cos(angle), sin(angle)};
    way = fmod(degrees, 90) == 0 ? (wp_point){rint(way.x), rint(way.y)} : way;
    return (wp_affine){way, {-way.y, way.x}};
}

/* Along both axes of an isometric grid, a cell is as many pixels as a tile is high. */
static wp_affine isometric(wp_point tile_size)
{
    double spread = tile_size.x / tile_size.y / 2;
    return (wp_affine){{spread, 0.5}, {-spread, 0.5}};
}

/* The projection from map pixels to the screen. The screen's origin is left out, since it cancels
 * in every use here. */
static wp_affine projection_of(const wp_tiled *map)
{
    wp_point size = map->tile_size;
    if (map->orientation == WP_TILED_OBLIQUE) {
        return (wp_affine){{1, map->skew.y / size.x}, {map->skew.x / size.y, 1}};
    }
    return map->orientation == WP_TILED_ISOMETRIC ? isometric(size) : identity;
}

static double determinant_of(wp_affine affine)
{
    return wp_twice_area((wp_point){0, 0}, affine.across, affine.down);
}

static wp_affine from_screen(const wp_tiled *map)
{
    wp_affine to = projection_of(map);
    double area = determinant_of(to);
    return (wp_affine){{to.down.y / area, -to.across.y / area},
                       {-to.down.x / area, to.across.x / area}};
}

static bool has_shifted_lines(const wp_tiled *map)
{
    return map->orientation == WP_TILED_STAGGERED || map->orientation == WP_TILED_HEXAGONAL;
}

/* Swaps x and y if the map's columns are shifted, so that one formula serves shifted rows and
 * columns. */
static wp_point as_rows(const wp_tiled *map, wp_point point)
{
    return map->shifts_columns ? (wp_point){point.y, point.x} : point;
}

/* Half the width of a hex or a diamond in a row, and the height of its tip. The editor rounds both
 * down to whole pixels. */
static wp_point half_and_tip(const wp_tiled *map)
{
    wp_point size = as_rows(map, map->tile_size);
    return (wp_point){trunc(size.x / 2), trunc((size.y - map->hex_side) / 2)};
}

bool wp_tiled_has_area(const wp_tiled *map)
{
    wp_point size = wp_tiled_frame(map, (wp_cell){0, 0}, (wp_point){0, 0}).cell_size;
    return fabs(determinant_of(projection_of(map))) > 1e-6 && wp_min(size.x, size.y) > 0 &&
           wp_max(size.x / size.y, size.y / size.x) <= 1000;
}

wp_frame wp_tiled_frame(const wp_tiled *map, wp_cell first, wp_point offset)
{
    wp_frame frame = {.cell_size = map->tile_size};
    if (map->orientation == WP_TILED_ISOMETRIC) {
        frame.cell_size.x = map->tile_size.y;
    } else if (has_shifted_lines(map)) {
        wp_point half = half_and_tip(map);
        bool is_even = map->shifts_even != ((map->shifts_columns ? first.x : first.y) & 1);
        frame.cell_size = as_rows(map, (wp_point){2 * half.x, half.y + map->hex_side});
        frame.origin = as_rows(map, (wp_point){0, half.y / 2});
        frame.topology =
            (map->orientation == WP_TILED_STAGGERED ? WP_STAGGERED_ODD_R : WP_HEX_ODD_R) +
            2 * map->shifts_columns + is_even;
    }
    wp_affine back = from_screen(map);
    offset = wp_affine_apply(&back, offset);
    frame.origin = (wp_point){frame.origin.x + offset.x + first.x * frame.cell_size.x,
                              frame.origin.y + offset.y + first.y * frame.cell_size.y};
    return frame;
}

wp_cell_outline wp_tiled_cell_outline(const wp_tiled *map)
{
    wp_point half = half_and_tip(map);
    double side = map->hex_side / 2;
    const wp_point corners[] = {{0, -side - half.y}, {half.x, -side}, {half.x, side},
                                {0, side + half.y},  {-half.x, side}, {-half.x, -side}};
    wp_cell_outline outline = {0};
    for (size_t i = 0; has_shifted_lines(map) && i < WP_COUNT(corners); i++) {
        if (i == 0 || !wp_points_equal(corners[i], corners[i - 1])) {
            outline.corners[outline.count++] = as_rows(map, corners[i]);
        }
    }
    return outline;
}

/* The transform to map pixels from the screen around the point `at` of a layer, rotated about that
 * point. */
static wp_affine around(const wp_tiled *map, const wp_tiled_layer *layer, wp_point at,
                        double degrees)
{
    wp_affine back = from_screen(map);
    back.origin = at;
    return wp_affine_compose(back,
                             wp_affine_compose(translation(layer->offset), rotation(degrees)));
}

wp_affine wp_tiled_place_object(const wp_tiled *map, const wp_tiled_layer *layer,
                                const wp_tiled_object *object)
{
    return wp_affine_compose(around(map, layer, object->at, object->degrees), projection_of(map));
}

wp_point wp_tiled_picture_size(const wp_tiled *map, wp_tiled_picture picture)
{
    wp_point size = map->tile_size;
    if (picture.tile) {
        size = picture.tile->size;
    } else if (picture.tileset) {
        size = picture.tileset->tile_size;
    }
    return wp_min(size.x, size.y) >= 1 ? size : map->tile_size;
}

/* Draws a picture in the box of `size` whose top left corner is `corner`. It is scaled, flipped and
 * turned about its middle; with its axes swapped, it keeps its bottom left corner. */
static wp_affine fit(const wp_tiled *map, wp_tiled_picture picture, wp_point corner, wp_point size)
{
    wp_tileset tileset = picture.tileset ? *picture.tileset : (wp_tileset){0};
    wp_point image_size = wp_tiled_picture_size(map, picture);
    wp_point scale = {size.x / image_size.x, size.y / image_size.y};
    if (tileset.keeps_aspect) {
        scale.x = scale.y = wp_min(scale.x, scale.y);
    }
    uint32_t gid = picture.gid;
    wp_affine drawn = {
        {scale.x, 0}, {0, scale.y}, {-image_size.x / 2 * scale.x, -image_size.y / 2 * scale.y}};
    wp_affine flips = {{gid & WP_TILED_FLIPS_ACROSS ? -1 : 1, 0},
                       {0, gid & WP_TILED_FLIPS_DOWN ? -1 : 1}};
    wp_point middle = {corner.x + size.x / 2 + tileset.offset.x * scale.x,
                       corner.y + size.y / 2 + tileset.offset.y * scale.y};
    if (map->orientation == WP_TILED_HEXAGONAL) {
        int degrees = (gid & WP_TILED_SWAPS_AXES ? 60 : 0) + (gid & WP_TILED_TURNS_TWICE ? 120 : 0);
        flips = wp_affine_compose(rotation(degrees), flips);
    } else if (gid & WP_TILED_SWAPS_AXES) {
        flips = (wp_affine){flips.down, flips.across};
        middle = (wp_point){middle.x + (size.y - size.x) / 2, middle.y + (size.y - size.x) / 2};
    }
    flips.origin = middle;
    return wp_affine_compose(flips, drawn);
}

wp_affine wp_tiled_place_picture(const wp_tiled *map, const wp_tiled_layer *layer,
                                 const wp_tiled_object *object)
{
    wp_tiled_picture picture = object->picture;
    wp_point image_size = wp_tiled_picture_size(map, picture);
    wp_point size = {object->size.x != 0 ? object->size.x : image_size.x,
                     object->size.y != 0 ? object->size.y : image_size.y};
    wp_point anchor = picture.tileset ? picture.tileset->anchor : wp_tiled_default_anchor(map);
    return wp_affine_compose(
        around(map, layer, object->at, object->degrees),
        fit(map, picture, (wp_point){-anchor.x * size.x, -anchor.y * size.y}, size));
}

/* A tile stands on the bottom left corner of the box around its cell, on the screen. */
wp_affine wp_tiled_place_tile(const wp_tiled_cursor *cursor)
{
    const wp_tiled *map = cursor->map;
    wp_frame frame = wp_tiled_frame(map, (wp_cell){0, 0}, (wp_point){0, 0});
    wp_point foot = {-map->tile_size.x / 2, map->tile_size.y / 2};
    if (has_shifted_lines(map)) {
        wp_point half = half_and_tip(map);
        foot = as_rows(map, (wp_point){half.x, half.y + map->hex_side / 2});
        foot.x = -foot.x;
    } else if (map->orientation == WP_TILED_OBLIQUE) {
        wp_affine projection = projection_of(map);
        foot = wp_affine_apply(&projection, foot);
    }
    wp_point size = cursor->picture.tileset->fills_cell
                        ? map->tile_size
                        : wp_tiled_picture_size(map, cursor->picture);
    return wp_affine_compose(around(map, cursor->layer, wp_cell_centre(&frame, cursor->cell), 0),
                             fit(map, cursor->picture, (wp_point){foot.x, foot.y - size.y}, size));
}

/* An isometric tileset's shapes are drawn on one cell, at the bottom left of the picture. */
wp_affine wp_tiled_place_shape(wp_tiled_picture picture, const wp_tiled_object *shape)
{
    wp_point grid = picture.tileset->isometric_grid;
    bool is_isometric = wp_min(grid.x, grid.y) >= 1;
    wp_affine projection = is_isometric ? isometric(grid) : identity;
    wp_affine placed = wp_affine_compose(rotation(shape->degrees), projection);
    if (is_isometric) {
        projection.origin = (wp_point){grid.x / 2, picture.tile->size.y - grid.y};
    }
    placed.origin = wp_affine_apply(&projection, shape->at);
    return placed;
}
