#include "formats/tiled/shapes.h"

#include "formats/reading/unique_ids.h"
#include "formats/tiled/objects.h"

wp_status wp_tiled_draw_tile_shape(wp_tiled_pen *pen, wp_tiled_picture picture, size_t index,
                                   const wp_affine *placed)
{
    const wp_tiled_object *shape = &picture.tile->shapes[index];
    wp_affine whole = wp_affine_compose(*placed, wp_tiled_place_shape(picture, shape));
    return wp_tiled_draw(pen, shape, &whole);
}

bool wp_tiled_keep_ring(wp_import *import, wp_tiled_shapes *shapes, wp_shapes *list, const char *id)
{
    wp_ring ring;
    wp_shape shape = wp_tiled_pen_shape(&shapes->pen, &ring);
    if (shapes->pen.ring.count == 0) {
        return wp_import_check_vertex_count(import, ++shapes->vertex_count);
    }
    shapes->pen.ring.count = 0;
    if (shape.kind == WP_SHAPE_POLYGON &&
        !wp_make_polygon(import, ring.points, ring.count, &shape)) {
        return false;
    }
    shape.id = id;
    return wp_add_shape(import, list, shape, &shapes->vertex_count);
}

/* An id must name one shape, so if the object has an id its tile's shapes are joined into one. */
static bool add_tile_shapes(wp_import *import, wp_tiled_shapes *shapes, wp_shapes *list,
                            wp_tiled_picture picture, wp_affine placed, const char *id)
{
    for (size_t i = 0; i < picture.tile->shape_count; i++) {
        bool goes_on = id && i + 1 < picture.tile->shape_count;
        if (!wp_check(import->problem,
                      wp_tiled_draw_tile_shape(&shapes->pen, picture, i, &placed)) ||
            !(goes_on ? wp_import_check_vertex_count(import, ++shapes->vertex_count +
                                                                 shapes->pen.ring.count)
                      : wp_tiled_keep_ring(import, shapes, list, id))) {
            return false;
        }
    }
    return true;
}

/* Adds an object. One that shows a tile takes that tile's shapes or, if there are none, the
 * rectangle of its picture. */
static bool add_object(const wp_tiled *map, const wp_tiled_layer *layer,
                       const wp_tiled_object *object, wp_tiled_shapes *shapes, wp_shapes *list)
{
    wp_import *import = map->import;
    wp_text name = wp_start_of_name(object->name, WP_MAX_NAME_BYTES);
    const char *id = NULL;
    if (name.length > 0 && !(id = wp_keep_text(&import->description.arena, name, map->problem))) {
        return false;
    }
    bool shows_tile = object->picture.gid != 0;
    wp_affine placed =
        (shows_tile ? wp_tiled_place_picture : wp_tiled_place_object)(map, layer, object);
    if (wp_tiled_has_shapes(object->picture) && list != &shapes->walkable) {
        return add_tile_shapes(import, shapes, list, object->picture, placed, id);
    }
    wp_tiled_object picture = {WP_TILED_RECTANGLE,
                               .size = wp_tiled_picture_size(map, object->picture)};
    return wp_check(map->problem,
                    wp_tiled_draw(&shapes->pen, shows_tile ? &picture : object, &placed)) &&
           wp_tiled_keep_ring(import, shapes, list, id);
}

bool wp_tiled_add_objects(const wp_tiled *map, const wp_tiled_rules *rules, wp_tiled_shapes *shapes)
{
    wp_shapes *obstacles = &map->import->description.obstacles;
    for (size_t i = 0; i < map->layers.count; i++) {
        const wp_tiled_layer *layer = &map->layers.items[i];
        for (size_t j = 0; j < layer->object_count; j++) {
            const wp_tiled_object *object = &layer->objects[j];
            wp_layer_role role = wp_tiled_role_of(rules, layer, object);
            if (role != WP_LAYER_PLAIN && (object->picture.gid != 0 || wp_tiled_is_shape(object)) &&
                !add_object(map, layer, object, shapes,
                            role == WP_LAYER_BLOCKS ? obstacles : &shapes->walkable)) {
                return false;
            }
        }
    }
    wp_name_list shared = {0};
    bool ok = wp_make_ids_unique(map->import, &shared);
    if (shared.count > 0) {
        wp_import_warn(map->import,
                       "objects share a name, so the later ones are NAME#2 and so on: %s",
                       shared.text);
    }
    return ok;
}

void wp_tiled_shapes_free(wp_tiled_shapes *shapes)
{
    wp_tiled_pen_free(&shapes->pen);
    WP_ARRAY_FREE(&shapes->walkable);
}
